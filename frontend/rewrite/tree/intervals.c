/* Interval arithmetic on constants, masks, remainders, loop counters and variables that never change. */
#include "rewrite/tree/intervals.h"

#include <string.h>

/* Bounds the work on variables that are defined by others, each of them more than once. */
enum { MOST_STEPS = 200 };

static bool find(const struct node *node, struct interval *interval, int *steps);

/* Values of 64-bit types are followed only within 32 bits, which also suits devices whose size_t has no more. */
static struct interval interval_of_type(CXType type)
{
    switch (clang_getCanonicalType(type).kind) {
    case CXType_Bool:
        return (struct interval){0, 1};
    case CXType_Char_S:
    case CXType_SChar:
        return (struct interval){INT8_MIN, INT8_MAX};
    case CXType_Char_U:
    case CXType_UChar:
        return (struct interval){0, UINT8_MAX};
    case CXType_Short:
        return (struct interval){INT16_MIN, INT16_MAX};
    case CXType_UShort:
        return (struct interval){0, UINT16_MAX};
    case CXType_Int:
    case CXType_Long:
        return (struct interval){INT32_MIN, INT32_MAX};
    default:
        return (struct interval){0, INT32_MAX};
    }
}

static bool fits(struct interval interval, CXType type)
{
    struct interval all = interval_of_type(type);
    return all.least <= interval.least && interval.least <= interval.most && interval.most <= all.most;
}

static bool names(const struct node *node, const struct variable *variable)
{
    return unconverted(node)->kind == NODE_VARIABLE && unconverted(node)->variable == variable;
}

static bool is_step(const struct node *node, struct counted_loop *loop)
{
    loop->step = 1;
    if (has_symbol(node, NODE_ASSIGNMENT, "+=") && !integer_value(node->last->cursor, &loop->step))
        return false;
    return (has_symbol(node, NODE_ASSIGNMENT, "+=") || has_symbol(node, NODE_INCREMENT, "++")) &&
           names(node->first, loop->counter) && loop->step > 0 && loop->step <= INT16_MAX;
}

bool is_counted_loop(const struct node *statement, struct counted_loop *loop)
{
    if (statement->kind != NODE_FOR || child_count(statement) != 4 || statement->first->kind != NODE_DECLARATIONS)
        return false;
    const struct node *declaration = statement->first->first, *condition = nth_child(statement, 1);
    if (!declaration || !declaration->first || condition->kind != NODE_BINARY)
        return false;
    *loop = (struct counted_loop){.counter = declaration->variable,
                                  .first = declaration->first,
                                  .limit = condition->last,
                                  .body = statement->last,
                                  .includes_limit = has_symbol(condition, NODE_BINARY, "<=")};
    return (loop->includes_limit || has_symbol(condition, NODE_BINARY, "<")) && loop->counter->shape == SHAPE_INTEGER &&
           loop->limit->shape == SHAPE_INTEGER && names(condition->first, loop->counter) &&
           loop->counter->assignment_count == 1 && !loop->counter->is_addressed && is_step(condition->next, loop);
}

static bool find_for_variable(const struct node *node, struct interval *interval, int *steps)
{
    const struct variable *variable = node->variable;
    const struct node *declaration = variable->declaration;
    if (!declaration || !declaration->first)
        return integer_value(node->cursor, &interval->least) && (interval->most = interval->least, true);
    if (!variable->assignment_count)
        return !variable->is_addressed && find(declaration->first, interval, steps);

    struct counted_loop loop;
    struct interval limit;
    if (!is_counted_loop(declaration->parent->parent, &loop) || loop.counter != variable ||
        node->start < loop.body->start || !find(loop.first, interval, steps) || !find(loop.limit, &limit, steps))
        return false;
    interval->most = limit.most - !loop.includes_limit;
    return fits((struct interval){interval->least, interval->most + loop.step}, variable->type);
}

static int64_t lesser(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static int64_t greater(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

/* For operands that are known and not negative. */
static bool combine(const char *symbol, struct interval a, struct interval b, struct interval *result)
{
    if (!strcmp(symbol, "*"))
        *result = (struct interval){a.least * b.least, a.most * b.most};
    else if (!strcmp(symbol, "/") && b.least > 0)
        *result = (struct interval){a.least / b.most, a.most / b.least};
    else if (!strcmp(symbol, "%") && b.least > 0)
        *result = (struct interval){0, lesser(a.most, b.most - 1)};
    else if (!strcmp(symbol, "<<") && b.most < 32)
        *result = (struct interval){a.least << b.least, a.most << b.most};
    else if (!strcmp(symbol, ">>") && b.most < 32)
        *result = (struct interval){a.least >> b.most, a.most >> b.least};
    else
        return false;
    return true;
}

/* For operators that bound their result whatever the left operand is. */
static bool limit_by_right(const struct node *node, struct interval b, struct interval *result)
{
    if (b.least < 0)
        return false;
    if (!strcmp(node->symbol, "&"))
        *result = (struct interval){0, b.most};
    else if (!strcmp(node->symbol, "%") && b.least > 0 && is_unsigned(node->type))
        *result = (struct interval){0, b.most - 1};
    else if (!strcmp(node->symbol, ">>") && b.most < 32 && clang_getCanonicalType(node->type).kind == CXType_UInt)
        *result = (struct interval){0, UINT32_MAX >> b.least};
    else
        return false;
    return true;
}

static bool find_for_binary(const struct node *node, struct interval *interval, int *steps)
{
    struct interval a, b;
    if (!find(node->last, &b, steps))
        return false;
    if (!find(node->first, &a, steps))
        return limit_by_right(node, b, interval);
    if (!strcmp(node->symbol, "+"))
        *interval = (struct interval){a.least + b.least, a.most + b.most};
    else if (!strcmp(node->symbol, "-"))
        *interval = (struct interval){a.least - b.most, a.most - b.least};
    else
        return (a.least >= 0 && b.least >= 0 && combine(node->symbol, a, b, interval)) ||
               limit_by_right(node, b, interval);
    return true;
}

static bool find_by_kind(const struct node *node, struct interval *interval, int *steps)
{
    struct interval other;
    switch (node->kind) {
    case NODE_PARENTHESES:
    case NODE_CONVERSION:
    case NODE_CAST:
        return find(node->first, interval, steps);
    case NODE_VARIABLE:
        return find_for_variable(node, interval, steps);
    case NODE_BINARY:
        return find_for_binary(node, interval, steps);
    case NODE_CONDITIONAL:
        if (!find(node->first->next, interval, steps) || !find(node->last, &other, steps))
            return false;
        *interval = (struct interval){lesser(interval->least, other.least), greater(interval->most, other.most)};
        return true;
    default:
        return is_literal(node) && integer_value(node->cursor, &interval->least) &&
               (interval->most = interval->least, true);
    }
}

static bool find(const struct node *node, struct interval *interval, int *steps)
{
    if (node->shape != SHAPE_INTEGER || --*steps < 0)
        return false;
    if (find_by_kind(node, interval, steps) && fits(*interval, node->type))
        return true;
    *interval = interval_of_type(node->type);
    return interval->most <= UINT16_MAX;
}

bool interval_of(const struct node *expression, struct interval *interval)
{
    int steps = MOST_STEPS;
    return find(expression, interval, &steps);
}
