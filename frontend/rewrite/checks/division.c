/* Integer division by zero. The divisor is checked where it stands, and becomes 1. */
#include "rewrite/pass.h"
#include "rewrite/tree/intervals.h"

#include <limits.h>
#include <string.h>

static bool is_integer_divisor(const struct node *node)
{
    const struct node *division = node->parent;
    return (division->kind == NODE_BINARY || division->kind == NODE_ASSIGNMENT) && node == division->last &&
           strchr("/%", division->symbol[0]) && scalar_shape_of(division->type) == SHAPE_INTEGER &&
           scalar_shape_of(node->type) == SHAPE_INTEGER;
}

/* OpenCL C does not trap, and a choice between vectors evaluates both. So `select(a / b, 0, b == 0)` is the way to say
 * that the quotient is not wanted. */
static bool may_be_discarded(const struct node *node)
{
    for (; clang_isExpression(node->parent->cursor.kind); node = node->parent) {
        const struct node *user = node->parent;
        if (user->kind == NODE_CALL && !user->callee && !strcmp(user->name, "select") && node != user->last)
            return true;
        if (user->kind == NODE_CONDITIONAL && user->first->shape == SHAPE_VECTOR && node != user->first)
            return true;
    }
    return false;
}

static bool is_surely_not_zero(const struct node *node)
{
    struct interval values;
    return interval_of(node, &values) && (values.least > 0 || values.most < 0);
}

/* If the divisor is a parameter of the kernel as it was given, the host can look at it. Returns whether it is. */
static bool list_as_argument(struct rewriter *rewriter, const struct node *divisor)
{
    const struct variable *variable = divisor->kind == NODE_VARIABLE ? divisor->variable : NULL;
    if (!variable || variable->function != rewriter->kernel || variable->shape != SHAPE_INTEGER ||
        variable->assignment_count || variable->is_addressed ||
        (unsigned)variable->parameter >= sizeof rewriter->divisors * CHAR_BIT)
        return false;
    rewriter->divisors |= UINT32_C(1) << variable->parameter;
    return true;
}

static bool replace(struct rewriter *rewriter, struct node *node)
{
    if (!is_integer_divisor(node) || is_surely_not_zero(unconverted(node)) || may_be_discarded(node))
        return false;
    const char *divisor = new_name(rewriter, "divisor");
    put(rewriter, "({ FOCAL_TYPE((%s)) %s = (", text_of_node(rewriter, node), divisor);
    emit_inner(rewriter, node);
    struct site site = {.check = TWIN_CHECK_DIVISION,
                        .action = TWIN_COMPUTES,
                        .node = node->parent,
                        .name = name_of_node(rewriter, unconverted(node)),
                        .element = unconverted(node)->type,
                        .is_provable = node->shape == SHAPE_INTEGER && list_as_argument(rewriter, unconverted(node))};
    put(rewriter, "); if (FOCAL_UNLIKELY(");
    if (unconverted(node)->shape != SHAPE_VECTOR)
        put(rewriter, "FOCAL_REPLACE_ZERO(%s)", divisor);
    for (long long i = 0; unconverted(node)->shape == SHAPE_VECTOR && i < length_of(site.element); i++)
        put(rewriter, "%sFOCAL_REPLACE_ZERO(%s.s%llx)", i ? " | " : "", divisor, (unsigned long long)i);
    put(rewriter, ")) focal_divides_by_zero(%s); %s; })", add_site(rewriter, site), divisor);
    return true;
}

const struct pass division_pass = {
    .checks = TWIN_CHECK_BIT(TWIN_CHECK_DIVISION),
    .runtime = "division.cl",
    .replace = replace,
};
