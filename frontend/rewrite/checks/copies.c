/* Asynchronous copies to which the work-items of a group give different arguments. races.c finds memory that is used
 * before the wait. */
#include "rewrite/builtins.h"
#include "rewrite/pass.h"
#include "rewrite/tree/uniformity.h"

enum { SLOT_BYTES = 2 * sizeof(uint32_t), BYTES_OF_OTHER_PASSES = 32 };

static bool may_differ(const struct rewriter *rewriter, const struct node *call)
{
    if (call->kind != NODE_CALL || call->callee || !starts_with(call->name, "async_work_group_"))
        return false;
    FOR_EACH_NODE (argument, call)
        if (argument != call->last && !is_uniform(rewriter->pass_state[TWIN_CHECK_ASYNC_COPY], argument))
            return true;
    return false;
}

static bool prepare(struct rewriter *rewriter)
{
    bool is_needed = false;
    for (size_t i = 0; i < rewriter->reached.count; i++) {
        const struct node *body = rewriter->reached.items[i]->body;
        for (const struct node *node = body; node; node = next_node(node, body)) {
            if (!rewriter->pass_state[TWIN_CHECK_ASYNC_COPY] && node->kind == NODE_CALL &&
                starts_with(node->name, "async_")) {
                struct uniformity *uniformity = rewriter->pass_state[TWIN_CHECK_ASYNC_COPY] = NEW(struct uniformity, 1);
                *uniformity = find_uniformity(&rewriter->program, rewriter->reached.items, rewriter->reached.count);
            }
            is_needed |= may_differ(rewriter, node);
        }
    }
    bool fits = rewriter->wishes->spare_local_bytes >= SLOT_BYTES + BYTES_OF_OTHER_PASSES;
    if (is_needed && fits)
        text_printf(&rewriter->context_members, " volatile __local uint *copy_arguments; uint copy_count;");
    else if (is_needed)
        rewriter->omitted_checks |= TWIN_CHECK_BIT(TWIN_CHECK_ASYNC_COPY);
    return is_needed && fits;
}

static void enter(struct rewriter *rewriter)
{
    if (rewriter->function == rewriter->kernel)
        put(rewriter, "__local uint focal_copy_arguments[2]; focal->copy_arguments = focal_copy_arguments; "
                      "focal->copy_count = 0; ");
}

static bool hears(struct rewriter *rewriter, const struct operation *operation)
{
    return operation->kind == OPERATION_COPY && may_differ(rewriter, operation->node);
}

static void check(struct rewriter *rewriter, struct operation *operation)
{
    struct site site = {.check = TWIN_CHECK_ASYNC_COPY,
                        .action = TWIN_CALLS,
                        .node = operation->node,
                        .builtin = operation->node->name};
    bool is_strided = child_count(operation->node) > 4;
    put(rewriter, "focal_compare_copy(%s, %s, %s, (size_t)%s, (size_t)%s); ", add_site(rewriter, site),
        operation->accesses[0].address, operation->accesses[1].address, operation->arguments[2],
        is_strided ? operation->arguments[3] : "1");
}

const struct pass copies_pass = {
    .checks = TWIN_CHECK_BIT(TWIN_CHECK_ASYNC_COPY),
    .runtime = "copies.cl",
    .prepare = prepare,
    .enter = enter,
    .hears = hears,
    .check = check,
};
