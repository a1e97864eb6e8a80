/* Copies a function's text, and offers each node on the way to those who may replace it. */
#include "parse/tokens.h"
#include "rewrite/functions.h"
#include "rewrite/operations.h"
#include "rewrite/pass.h"
#include "rewrite/pointers.h"
#include "rewrite/tree/barriers.h"
#include "rewrite/tree/control.h"

/* The order in which a node is offered, outermost first. Each pass has a step of its own, from FIRST_PASS on. */
enum { PASSING_BOUNDS, DERIVING_BOUNDS, FIRST_PASS };

void put(struct rewriter *rewriter, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(rewriter->out, format, arguments);
    va_end(arguments);
}

void put_text(struct rewriter *rewriter, unsigned start, unsigned end)
{
    /* A statement may begin with a pragma, and a pass may have put something in front of it. */
    if (start < end && rewriter->program.text[start] == '#')
        put(rewriter, "\n");
    text_append(rewriter->out, rewriter->program.text + start, end - start);
}

const char *text_of_node(const struct rewriter *rewriter, const struct node *node)
{
    return copy_text(rewriter->program.text + node->start, node->end - node->start);
}

const char *new_name(struct rewriter *rewriter, const char *stem)
{
    return format("focal_%s%u", stem, ++rewriter->name_count);
}

void refuse(struct rewriter *rewriter, const char *format, ...)
{
    if (rewriter->refusal)
        return;
    struct text reason = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&reason, format, arguments);
    va_end(arguments);
    rewriter->refusal = text_string(&reason);
}

const char *hoist(struct rewriter *rewriter, struct node *node)
{
    const char *name = new_name(rewriter, node->shape == SHAPE_POINTER ? "pointer" : "operand");
    put(rewriter, "FOCAL_TYPE((%s)) %s = (", text_of_node(rewriter, node), name);
    emit(rewriter, node);
    put(rewriter, "); ");
    return node->temporary = name;
}

/* A statement's range may or may not have its semicolon. One that follows is given an empty branch to end. */
static bool has_semicolon_after(const struct rewriter *rewriter, const struct node *statement)
{
    return token_is(token_at(rewriter->program.text + statement->end), ";");
}

void open_statement(struct rewriter *rewriter, const struct node *statement)
{
    put(rewriter, "%s{ ", has_semicolon_after(rewriter, statement) ? "if (1) " : "");
}

void close_statement(struct rewriter *rewriter, const struct node *statement)
{
    put(rewriter, "}%s", has_semicolon_after(rewriter, statement) ? " else" : "");
}

/* After a cast to a vector, a parenthesis opens a list of components, and ends the operand where it closes. */
static bool needs_parentheses(const struct rewriter *rewriter, const struct node *node)
{
    return node->kind == NODE_CAST && node->shape == SHAPE_VECTOR && rewriter->program.text[node->first->start] != '(';
}

static void emit_children(struct rewriter *rewriter, struct node *node)
{
    bool encloses = needs_parentheses(rewriter, node);
    unsigned at = node->start;
    FOR_EACH_NODE (child, node) {
        put_text(rewriter, at, child->start);
        put(rewriter, "%s", encloses ? "(" : "");
        emit(rewriter, child);
        put(rewriter, "%s", encloses ? ")" : "");
        at = child->end;
    }
    put_text(rewriter, at, node->end);
}

static void tell_of_declarations(struct rewriter *rewriter, const struct node *statement)
{
    FOR_EACH_NODE (declaration, statement)
        FOR_EACH_PASS (pass, rewriter)
            if ((*pass)->declared && declaration->kind == NODE_DECLARATION)
                (*pass)->declared(rewriter, declaration->variable);
}

/* Nothing may stand between a hint such as `#pragma unroll` and its loop, where the checks of barriers need room. */
static bool is_hint_in_the_way(const struct node *node)
{
    if (!is_statement(node, CXCursor_UnexposedStmt) || !node->last || !is_loop(node->last))
        return false;
    return has_barrier(node) || may_skip_barrier(node);
}

static void emit_plainly(struct rewriter *rewriter, struct node *node)
{
    if (node->kind == NODE_CALL && node->callee)
        emit_call(rewriter, node);
    else if (node->kind == NODE_RETURN && rewriter->function == rewriter->kernel)
        emit_kernel_return(rewriter, node);
    else if (node->kind == NODE_ASSEMBLY)
        put_text(rewriter, node->start, node->end);
    else if (is_hint_in_the_way(node))
        emit(rewriter, node->last);
    else if (!emit_operation(rewriter, node))
        emit_children(rewriter, node);
    if (node->kind == NODE_DECLARATIONS && node->parent->kind == NODE_BLOCK)
        tell_of_declarations(rewriter, node);
}

static bool offer(struct rewriter *rewriter, struct node *node, unsigned step)
{
    if (step == PASSING_BOUNDS)
        return emit_passing_bounds(rewriter, node);
    if (step == DERIVING_BOUNDS)
        return emit_deriving_bounds(rewriter, node);
    const struct pass *pass = rewriter->passes.items[step - FIRST_PASS];
    return pass->replace && pass->replace(rewriter, node);
}

void emit_inner(struct rewriter *rewriter, struct node *node)
{
    while (node->next_step < FIRST_PASS + rewriter->passes.count)
        if (offer(rewriter, node, node->next_step++))
            return;
    emit_plainly(rewriter, node);
}

void emit(struct rewriter *rewriter, struct node *node)
{
    node->next_step = PASSING_BOUNDS;
    emit_inner(rewriter, node);
}
