/* Looks through a kernel's functions for writes, atomics and fences. */
#include "rewrite/checks/race_traits.h"

#include "rewrite/builtins.h"
#include "rewrite/lvalues.h"
#include "rewrite/tree/control.h"
#include "rewrite/tree/intervals.h"

#include <string.h>

enum { LARGEST_UNIT = 16, GLOBAL_MEM_FENCE = 2 };

static unsigned unit_of_type(CXType type)
{
    size_t bytes = size_of(type) | (size_t)clang_Type_getAlignOf(type) | LARGEST_UNIT;
    return (unsigned)(bytes & -bytes);
}

static unsigned unit_of_write(const struct operation *operation, const struct access *access)
{
    if (operation->node->kind == NODE_CALL)
        return strstr(operation->node->name, "_half") ? 2 : unit_of_type(element_of(access->pointer->type));
    bool is_components = access->node->kind == NODE_SWIZZLE && access->node->shape == SHAPE_VECTOR;
    return unit_of_type(is_components ? element_of(access->node->type) : access->node->type);
}

static void narrow(unsigned *unit, unsigned bytes)
{
    *unit = *unit && *unit < bytes ? *unit : bytes;
}

static void note_writes(struct race_traits *traits, const struct operation *operation)
{
    for (const struct access *access = operation->accesses; access < operation->accesses + operation->access_count;
         access++) {
        if (access->action != TWIN_READS && (access->space == SPACE_GLOBAL || access->space == SPACE_GENERIC))
            narrow(&traits->global_unit, unit_of_write(operation, access));
        if (access->action != TWIN_READS && (access->space == SPACE_LOCAL || access->space == SPACE_GENERIC))
            narrow(&traits->local_unit, unit_of_write(operation, access));
    }
}

bool is_swap_or_load(const struct operation *operation)
{
    const char *name = operation->node->name;
    return operation->kind == OPERATION_ATOMIC &&
           (strstr(name, "xchg") || strstr(name, "exchange") || strstr(name, "_load") || strstr(name, "_flag_"));
}

/* Those of OpenCL C 2.0 bring their own fences. */
static bool is_fence(const struct operation *operation)
{
    const char *name = operation->node->name;
    return strstr(name, "_fence") || starts_with(name, "atomic_fetch_") || starts_with(name, "atomic_store");
}

static void note_builtin(struct race_traits *traits, const struct function *function, const struct operation *operation)
{
    const char *name = operation->node->name;
    struct interval flags = {0};
    traits->has_copies |= operation->kind == OPERATION_COPY;
    traits->has_atomics |= operation->kind == OPERATION_ATOMIC;
    traits->has_fences |= is_fence(operation);
    traits->has_sub_group_barrier |= strstr(name, "sub_group_barrier") != NULL;
    traits->has_global_barrier |=
        operation->kind == OPERATION_BARRIER &&
        (!interval_of(operation->node->first, &flags) || flags.least != flags.most || (flags.least & GLOBAL_MEM_FENCE));
    traits->swaps_atomically[function->number] |= is_swap_or_load(operation);
    traits->updates_extremes[function->number] |=
        operation->kind == OPERATION_ATOMIC &&
        (strstr(name, "_min") || strstr(name, "_max") || strstr(name, "_or") || strstr(name, "_and"));
}

static bool read_any_operation(struct operation *operation, struct node *node)
{
    if (node->kind == NODE_CALL) {
        if (!node->callee)
            read_builtin(operation, node);
        return !node->callee;
    }
    bool writes = node->kind == NODE_ASSIGNMENT || node->kind == NODE_INCREMENT;
    *operation =
        (struct operation){.kind = writes ? OPERATION_UPDATE : OPERATION_LOAD, .node = node, .access_count = 1};
    return writes ? read_lvalue(operation->accesses, node->first, TWIN_WRITES)
                  : is_load(node) && read_lvalue(operation->accesses, node, TWIN_READS);
}

static void note_node(struct race_traits *traits, const struct function *function, struct node *node,
                      bool is_second_round)
{
    struct operation operation;
    traits->has_assembly |= node->kind == NODE_ASSEMBLY;
    if (!read_any_operation(&operation, node))
        return;
    if (is_second_round) {
        traits->acquires_globally |= may_acquire(traits, &operation) && operation.accesses[0].space != SPACE_LOCAL;
        return;
    }
    note_writes(traits, &operation);
    if (node->kind == NODE_CALL)
        note_builtin(traits, function, &operation);
}

struct race_traits find_race_traits(const struct rewriter *rewriter)
{
    size_t count = rewriter->reached.count;
    struct race_traits traits = {.swaps_atomically = NEW(bool, count), .updates_extremes = NEW(bool, count)};
    /* What acquires depends on whether there is a fence anywhere. */
    for (int round = 0; round < 2; round++) {
        for (size_t i = 0; i < count; i++) {
            const struct function *function = rewriter->reached.items[i];
            for (struct node *node = function->body; node; node = next_node(node, function->body))
                note_node(&traits, function, node, round == 1);
        }
    }
    return traits;
}

static bool is_result_used(const struct node *call)
{
    const struct node *operand = NULL, *user = user_of(call, &operand);
    if (user->kind == NODE_CAST)
        return user->shape != SHAPE_NONE;
    bool is_branch = (is_statement(user, CXCursor_IfStmt) && operand != user->first) ||
                     (is_loop(user) && operand == body_of_loop(user));
    return user->kind != NODE_BLOCK && !is_branch;
}

static bool is_in_loop_condition(const struct node *node)
{
    while (node->parent && !clang_isStatement(node->parent->cursor.kind))
        node = node->parent;
    return node->parent && is_loop(node->parent) && node != body_of_loop(node->parent);
}

static bool is_volatile(const struct access *access)
{
    return clang_isVolatileQualifiedType(clang_getCanonicalType(access->node->type)) ||
           (access->pointer &&
            clang_isVolatileQualifiedType(clang_getCanonicalType(element_of(access->pointer->type))));
}

/* Before OpenCL C 2.0, a flag is a volatile variable with a fence. In local memory that is mostly code that counts on
 * lockstep, unless a loop waits for it. */
static bool is_volatile_flag(const struct race_traits *traits, const struct operation *operation)
{
    const struct access *access = operation->accesses;
    bool is_plain = operation->kind == OPERATION_LOAD || operation->kind == OPERATION_STORE;
    return is_plain && (traits->has_fences || traits->has_assembly) && is_volatile(access) &&
           (access->space == SPACE_GLOBAL || (access->space != SPACE_PRIVATE && is_in_loop_condition(access->node)));
}

bool may_acquire(const struct race_traits *traits, const struct operation *operation)
{
    if (operation->kind != OPERATION_ATOMIC)
        return operation->kind == OPERATION_LOAD && is_volatile_flag(traits, operation);
    bool has_fence = traits->has_fences || traits->has_assembly ||
                     (traits->has_global_barrier && operation->accesses[0].space != SPACE_LOCAL);
    return is_result_used(operation->node) && (has_fence || is_swap_or_load(operation));
}

static bool is_in_condition(const struct program *program, const struct node *node)
{
    for (; node->parent; node = node->parent)
        if (condition_of(program, node->parent) == node)
            return true;
    return false;
}

bool counts_as_atomic(const struct rewriter *rewriter, const struct race_traits *traits,
                      const struct operation *operation)
{
    uint32_t function = rewriter->function->number;
    if (is_volatile_flag(traits, operation))
        return true;
    return operation->kind == OPERATION_LOAD &&
           (traits->swaps_atomically[function] ||
            (traits->has_atomics && operation->accesses[0].space != SPACE_LOCAL && is_volatile(operation->accesses)) ||
            (traits->updates_extremes[function] && is_in_condition(&rewriter->program, operation->node)));
}
