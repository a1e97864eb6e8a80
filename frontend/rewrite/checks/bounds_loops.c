/* Interval arithmetic at run time, in longs, on the indices in a nest of loops. */
#include "rewrite/checks/bounds_loops.h"

#include "parse/tokens.h"
#include "rewrite/lvalues.h"
#include "rewrite/tree/barriers.h"
#include "rewrite/tree/intervals.h"

#include <string.h>

/* Bytes of a loop's checked text. A longer one takes too long to compile twice. */
enum { LONGEST_COPIED_LOOP = 8192, MOST_STEPS = 64 };

struct loop {
    const struct node *node;
    const char *proven;
    struct text proof; /* statements that clear `proven` */
    LIST(const struct variable *) assigned;
    struct loop *outer;
    int steps;
};

/* Names of longs; the same one if the value does not change in the loop. */
struct range {
    const char *least, *most;
};

static bool is_inside(const struct loop *loop, const struct variable *variable)
{
    return variable->at >= loop->node->start && variable->at < loop->node->end;
}

/* One without an initialiser might be read before it is set. */
static bool is_fixed_variable(const struct loop *loop, const struct variable *variable)
{
    if (variable->is_addressed || variable->space != SPACE_PRIVATE || is_inside(loop, variable))
        return false;
    for (size_t i = 0; i < loop->assigned.count; i++)
        if (loop->assigned.items[i] == variable)
            return false;
    return variable->parameter >= 0 || !clang_Cursor_isNull(clang_Cursor_getVarDeclInitializer(variable->cursor));
}

static bool is_fixed_part(const struct loop *loop, const struct node *node)
{
    struct interval divisor;
    switch (node->kind) {
    case NODE_VARIABLE:
        return node->shape == SHAPE_INTEGER && is_fixed_variable(loop, node->variable);
    case NODE_CALL:
        return !node->callee &&
               (starts_with(node->name, "get_") || !strcmp(node->name, "min") || !strcmp(node->name, "max"));
    case NODE_BINARY:
        return !strchr("/%", node->symbol[0]) || (interval_of(node->last, &divisor) && divisor.least > 0);
    case NODE_OTHER:
        return is_literal(node);
    default:
        return node->kind == NODE_PARENTHESES || node->kind == NODE_CONVERSION || node->kind == NODE_CAST ||
               node->kind == NODE_CONDITIONAL || has_symbol(node, NODE_UNARY, "-");
    }
}

/* As in `sizeof x`, which has no node for the variable. In front of the loop the name is unknown, or another's. */
static bool names_inner_variable(const struct rewriter *rewriter, const struct loop *loop, const struct node *node)
{
    const char *text = rewriter->program.text;
    for (const struct variable *variable = rewriter->function->variables; variable; variable = variable->next)
        if (is_inside(loop, variable) && has_token(text + node->start, text + node->end, variable->name))
            return true;
    return false;
}

/* Whether it has the same value throughout the loop, and may be evaluated before it with no check. */
static bool is_fixed(const struct rewriter *rewriter, const struct loop *loop, const struct node *node)
{
    for (const struct node *part = node; part; part = next_node(part, node))
        if (!is_fixed_part(loop, part))
            return false;
    return !names_inner_variable(rewriter, loop, node);
}

static const char *define(struct rewriter *rewriter, struct loop *loop, const char *value)
{
    const char *name = new_name(rewriter, "end");
    text_printf(&loop->proof, "long %s = %s; ", name, value);
    return name;
}

/* Arithmetic that wraps is right modulo 2^32, so a value whose true range fits its type is exact. */
static void demand_exact(struct loop *loop, struct range range, CXType type)
{
    text_printf(&loop->proof, "%s &= %s >= %s & %s <= INT_MAX; ", loop->proven, range.least,
                is_unsigned(type) ? "0" : "INT_MIN", range.most);
}

static bool find_range(struct rewriter *rewriter, struct loop *loop, const struct node *node, struct range *range);

static bool range_of_variable(struct rewriter *rewriter, struct loop *loop, const struct node *node,
                              struct range *range)
{
    const struct variable *variable = node->variable;
    const struct node *declaration = variable->declaration;
    if (!is_inside(loop, variable) || variable->is_addressed || !declaration->first)
        return false;
    if (!variable->assignment_count)
        return find_range(rewriter, loop, declaration->first, range);

    struct counted_loop counted;
    struct range first, limit;
    if (!is_counted_loop(declaration->parent->parent, &counted) || counted.counter != variable ||
        node->start < counted.body->start || !find_range(rewriter, loop, counted.first, &first) ||
        !find_range(rewriter, loop, counted.limit, &limit))
        return false;
    demand_exact(loop, first, variable->type);
    demand_exact(loop, limit, counted.limit->type);
    range->least = first.least;
    range->most = define(rewriter, loop, format("%s - %d", limit.most, !counted.includes_limit));
    text_printf(&loop->proof, "%s &= %s <= %s; ", loop->proven, range->least, range->most);
    if (counted.step > 1 && first.least == first.most)
        text_printf(&loop->proof, "%s -= (unsigned)(%s - %s) %% %uu; ", range->most, range->most, range->least,
                    (unsigned)counted.step);
    return true;
}

static bool range_of_binary(struct rewriter *rewriter, struct loop *loop, const struct node *node, struct range *range)
{
    struct range a, b;
    char symbol = node->symbol[0];
    if (node->symbol[1] || !strchr("+-*", symbol) || !find_range(rewriter, loop, node->first, &a) ||
        !find_range(rewriter, loop, node->last, &b))
        return false;
    if (symbol == '*') {
        demand_exact(loop, a, node->type);
        demand_exact(loop, b, node->type);
        text_printf(&loop->proof, "%s &= (%s | %s) >= 0; ", loop->proven, a.least, b.least);
    }
    range->least = define(rewriter, loop, format("%s %c %s", a.least, symbol, symbol == '-' ? b.most : b.least));
    range->most = define(rewriter, loop, format("%s %c %s", a.most, symbol, symbol == '-' ? b.least : b.most));
    return true;
}

static bool find_range(struct rewriter *rewriter, struct loop *loop, const struct node *node, struct range *range)
{
    if (node->shape != SHAPE_INTEGER || ++loop->steps > MOST_STEPS)
        return false;
    /* The text of a conversion is its operand's. */
    bool is_converted =
        node->kind == NODE_CONVERSION && (node->first->kind == NODE_CONVERSION || !is_load(unwrapped(node->first)));
    if (!is_converted && is_fixed(rewriter, loop, node)) {
        range->least = range->most = define(rewriter, loop, format("(%s)", text_of_node(rewriter, node)));
        return true;
    }
    if (size_of(node->type) < sizeof(int32_t))
        return false;
    if (node->kind == NODE_VARIABLE)
        return range_of_variable(rewriter, loop, node, range);
    if (node->kind == NODE_BINARY)
        return range_of_binary(rewriter, loop, node, range);
    if ((node->kind != NODE_PARENTHESES && node->kind != NODE_CONVERSION && node->kind != NODE_CAST) ||
        !find_range(rewriter, loop, node->first, range))
        return false;
    if (size_of(node->type) > sizeof(int32_t) && size_of(node->first->type) == sizeof(int32_t))
        demand_exact(loop, *range, node->first->type);
    return true;
}

/* Tries the outermost loop first. `pointer` must not change in it. */
static struct loop *bound_index(struct rewriter *rewriter, struct loop *loop, const struct node *index,
                                const struct variable *pointer, struct range *range)
{
    if (!loop)
        return NULL;
    struct loop *outer = bound_index(rewriter, loop->outer, index, pointer, range);
    if (outer || (pointer && !is_fixed_variable(loop, pointer)))
        return outer;
    size_t length = loop->proof.length;
    loop->steps = 0;
    if (find_range(rewriter, loop, index, range))
        return loop;
    loop->proof.length = length;
    return NULL;
}

const char *prove_index(struct rewriter *rewriter, const struct dimension *dimension)
{
    struct range range;
    struct loop *loop = bound_index(rewriter, rewriter->pass_state[TWIN_CHECK_BOUNDS], dimension->index, NULL, &range);
    if (!loop)
        return "";
    text_printf(&loop->proof, "%s &= %s >= 0 & %s < %lld;\n", loop->proven, range.least, range.most, dimension->length);
    return format("%s || ", loop->proven);
}

const char *prove_element(struct rewriter *rewriter, const struct access *access)
{
    const struct node *root = access->lvalue ? root_of(access->node) : NULL, *pointer = unconverted(access->pointer);
    if (!root || root->kind != NODE_SUBSCRIPT || pointer->kind != NODE_VARIABLE || !pointer->variable->bounds ||
        has_flexible_part(access->node))
        return "";
    struct range range;
    struct loop *loop =
        bound_index(rewriter, rewriter->pass_state[TWIN_CHECK_BOUNDS], index_of(root), pointer->variable, &range);
    if (!loop)
        return "";
    demand_exact(loop, range, index_of(root)->type);
    text_printf(&loop->proof, "%s &= FOCAL_HAS_ELEMENTS(%s, %s, %s, %s, %d);\n", loop->proven,
                pointer->variable->bounds, pointer->variable->name, range.least, range.most,
                access->action != TWIN_READS);
    return format("%s || ", loop->proven);
}

/* Work-items may take different copies, so none may wait for another there. Labels cannot be there twice. The proof
 * could not use types and constants that are declared inside. */
static bool may_be_copied(const struct rewriter *rewriter, const struct node *loop)
{
    const char *start = rewriter->program.text + loop->start, *end = rewriter->program.text + loop->end;
    if (has_token(start, end, "typedef") || has_token(start, end, "enum") || may_wait(loop))
        return false;
    for (const struct node *node = loop; node; node = next_node(node, loop)) {
        enum CXCursorKind kind = node->cursor.kind;
        if (kind == CXCursor_LabelStmt || kind == CXCursor_CaseStmt || kind == CXCursor_DefaultStmt)
            return false;
    }
    return true;
}

/* The range of most statements leaves out their semicolon. */
static bool lacks_semicolon(const struct node *statement)
{
    while (statement->kind != NODE_BLOCK && clang_isStatement(statement->cursor.kind) && statement->last &&
           statement->last->end == statement->end)
        statement = statement->last;
    return statement->kind != NODE_BLOCK && statement->cursor.kind != CXCursor_NullStmt;
}

/* A loop with a hint is taken with the hint. */
static bool is_whole_loop(const struct rewriter *rewriter, const struct node *node)
{
    struct counted_loop counted;
    if (node->cursor.kind != CXCursor_UnexposedStmt)
        return node->parent->cursor.kind != CXCursor_UnexposedStmt && is_counted_loop(node, &counted);
    return strchr("#_", rewriter->program.text[node->start]) && node->last && is_counted_loop(node->last, &counted);
}

static void put_copies(struct rewriter *rewriter, const struct loop *loop, const struct text *code)
{
    const char *semicolon = lacks_semicolon(loop->node) ? ";" : "";
    put(rewriter, "%s{ bool %s = %d;\n", *semicolon ? "do " : "", loop->proven, code->length <= LONGEST_COPIED_LOOP);
    if (code->length <= LONGEST_COPIED_LOOP)
        put(rewriter, "%.*sif (%s) { const bool %s = 1;\n%s%s\n} else ", (int)loop->proof.length, loop->proof.bytes,
            loop->proven, loop->proven, code->bytes, semicolon);
    put(rewriter, "{ const bool %s = 0;\n%s%s\n} }%s", loop->proven, code->bytes, semicolon,
        *semicolon ? " while (0)" : "");
}

bool emit_loop_twice(struct rewriter *rewriter, struct node *node)
{
    if (!is_wanted(rewriter, TWIN_CHECK_BOUNDS) || !is_whole_loop(rewriter, node) || !may_be_copied(rewriter, node))
        return false;
    struct loop loop = {
        .node = node, .proven = new_name(rewriter, "proven"), .outer = rewriter->pass_state[TWIN_CHECK_BOUNDS]};
    for (const struct node *part = node; part; part = next_node(part, node))
        if ((part->kind == NODE_ASSIGNMENT || part->kind == NODE_INCREMENT) &&
            unwrapped(part->first)->kind == NODE_VARIABLE)
            APPEND(loop.assigned, unwrapped(part->first)->variable);

    struct text code = {0}, *out = rewriter->out;
    rewriter->pass_state[TWIN_CHECK_BOUNDS] = &loop;
    rewriter->out = &code;
    emit_inner(rewriter, node);
    rewriter->out = out;
    rewriter->pass_state[TWIN_CHECK_BOUNDS] = loop.outer;

    if (loop.proof.length)
        put_copies(rewriter, &loop, &code);
    else
        put(rewriter, "%s", code.bytes);
    text_free(&code);
    return true;
}
