/* What makes two findings the same mistake: the rule, the kernel, the argument, the place and the callers. */
#pragma once

#include "report/diagnostic.h"

/* The frames outside a finding's location, innermost first. A function is listed once, so that the depth of a recursion
 * makes no difference. A finding in kernel code has none: it is the same wherever the kernel is launched. */
struct callers {
    const struct location *frames[MAX_STACK_DEPTH];
    size_t count;
    size_t before_recursion; /* how many come before the first function that appears again; `count` if none does */
    bool is_recursive;
    bool is_cut; /* the recursion is so deep that the stack may end inside it, so the list stops where it starts */
};

void callers_find(struct callers *callers, const struct diagnostic *diagnostic);

/* A hash of all that, with the innermost `caller_count` callers. */
uint64_t diagnostic_identity(const struct diagnostic *diagnostic, const struct callers *callers, size_t caller_count);

/* Accepts NULL. Chain calls through `seed`. */
uint64_t hash_string(const char *string, uint64_t seed);
uint64_t hash_number(uint64_t number, uint64_t seed);
