/* Tells different mistakes from repeats of one. */
#include "report/identity.h"

#include "base/hash.h"
#include "report/wrappers.h"

#include <string.h>

enum { DEEP_RECURSION = 8 };

uint64_t hash_string(const char *string, uint64_t seed)
{
    return string ? hash_bytes(string, strlen(string), seed) : hash_number(0, seed);
}

uint64_t hash_number(uint64_t number, uint64_t seed)
{
    return hash_bytes(&number, sizeof number, seed);
}

/* An optimiser may copy a line to many addresses, so the address counts only where there is no line. */
static uint64_t hash_place(const struct location *place, uint64_t seed)
{
    if (!place->file && !place->line)
        return hash_string(place->module, hash_number(place->offset, seed));
    return hash_string(place->file, hash_number((uint64_t)place->line << 32 | place->column, seed));
}

static uint64_t hash_function(const struct location *frame)
{
    return frame->function ? hash_string(frame->function, hash_string(frame->file ? frame->file : frame->module, 0))
                           : hash_place(frame, 0);
}

void callers_find(struct callers *callers, const struct diagnostic *diagnostic)
{
    *callers = (struct callers){0};
    if (position_in_stack(diagnostic) == diagnostic->depth)
        return;
    uint64_t functions[MAX_STACK_DEPTH] = {hash_function(diagnostic->stack)};
    size_t repeated = 0;
    bool ends_in_recursion = false;
    for (size_t i = 1; i < diagnostic->depth && i < MAX_STACK_DEPTH; i++) {
        uint64_t function = hash_function(&diagnostic->stack[i]);
        size_t earlier = 0;
        while (earlier <= callers->count && functions[earlier] != function)
            earlier++;
        ends_in_recursion = earlier <= callers->count;
        if (ends_in_recursion) {
            repeated++;
            continue;
        }
        callers->frames[callers->count++] = &diagnostic->stack[i];
        functions[callers->count] = function;
        callers->before_recursion += !repeated;
    }
    callers->is_recursive = repeated > 0;
    bool is_deep = repeated >= DEEP_RECURSION, has_only_inner_callers = callers->count == callers->before_recursion;
    callers->is_cut =
        ends_in_recursion ? is_deep || has_only_inner_callers : is_deep && diagnostic->depth >= MAX_STACK_DEPTH;
    if (callers->is_cut)
        callers->count = callers->before_recursion;
}

uint64_t diagnostic_identity(const struct diagnostic *diagnostic, const struct callers *callers, size_t caller_count)
{
    uint64_t hash = hash_number(diagnostic->has_argument ? diagnostic->argument + UINT64_C(1) : 0, 0);
    /* Two mistakes inside one wrapper stay two. */
    bool is_on_host = position_in_stack(diagnostic) < diagnostic->depth;
    hash = hash_place(is_on_host ? diagnostic->stack : &diagnostic->location,
                      hash_string(diagnostic->kernel, hash_string(diagnostic->rule, hash)));
    for (size_t i = 0; i < caller_count; i++)
        hash = hash_place(callers->frames[i], hash);
    return hash;
}
