/* Builds a function's tree from libclang's cursors, which hide operators, conversions and swizzles. */
#include "rewrite/tree/tree.h"

#include "parse/tokens.h"

#include <ctype.h>
#include <string.h>

struct builder {
    struct program *program;
    struct function *function;
    struct node *parent;
};

static struct node *build(const struct builder *builder, CXCursor cursor);

/* Children come in any order, and those of `a ?: b` and of macros more than once. */
static void adopt(struct node *parent, struct node *child)
{
    if (child->end < parent->start || child->start > parent->end)
        return;
    struct node **link = parent->last && parent->last->end <= child->start ? &parent->last->next : &parent->first;
    while (*link && (*link)->end <= child->start)
        link = &(*link)->next;
    if (*link && (*link)->start < child->end)
        return;
    child->parent = parent;
    child->next = *link;
    *link = child;
    if (!child->next)
        parent->last = child;
    if (child->start < parent->start)
        parent->start = child->start;
    if (child->end > parent->end)
        parent->end = child->end;
}

/* Clang puts the initialiser of a sampler at program scope, with its range, in place of an argument that names it. */
static void move_to_argument(const char *text, struct node *sampler, const struct node *previous)
{
    struct token name = token_after(token_at(text + previous->end));
    sampler->kind = NODE_OTHER;
    sampler->first = sampler->last = NULL;
    sampler->start = (unsigned)(name.start - text);
    sampler->end = (unsigned)((token_is(name, "(") ? end_of_parentheses(name.start) : name.start + name.length) - text);
}

static enum CXChildVisitResult build_child(CXCursor cursor, CXCursor parent, CXClientData data)
{
    const struct builder *builder = data;
    if (!clang_isExpression(cursor.kind) && !clang_isStatement(cursor.kind) && cursor.kind != CXCursor_VarDecl)
        return CXChildVisit_Continue;
    struct node *child = build(builder, cursor);
    if (parent.kind == CXCursor_CallExpr && child->shape == SHAPE_SAMPLER && child->start < builder->parent->start)
        move_to_argument(builder->program->text, child, builder->parent->last);
    adopt(builder->parent, child);
    return CXChildVisit_Continue;
}

static void keep_last_child(struct node *node)
{
    node->first = node->last;
}

/* A function that clang declares anew for each address space, such as to_local, has no range, and its call begins with
 * the first argument. */
static unsigned start_of_call(const char *text, unsigned at)
{
    while (at > 0 && text[--at] != '(')
        ;
    while (at > 0 && isspace((unsigned char)text[at - 1]))
        at--;
    while (at > 0 && (isalnum((unsigned char)text[at - 1]) || text[at - 1] == '_'))
        at--;
    return at;
}

/* The standard macros are still names in the text. Where one ends an expression inside another's argument, libclang
 * puts the end before it. */
static void set_range(const struct program *program, struct node *node)
{
    struct span span = span_of(program->unit, node->cursor);
    struct token next = token_at(program->text + span.end);
    node->start = span.start;
    node->end = span.end;
    if (node->cursor.kind == CXCursor_CallExpr && !span_of(program->unit, child_at(node->cursor, 0)).start)
        node->start = start_of_call(program->text, span.start);
    if (!clang_isExpression(node->cursor.kind) || next.start != program->text + span.end || !token_is_identifier(next))
        return;
    const char *end = token_is(token_after(next), "(") ? end_of_parentheses(next.start) : next.start + next.length;
    node->end = (unsigned)(end - program->text);
}

/* False if the operator is hidden in a macro. */
static bool read_symbol(const char *text, struct node *node, unsigned from, unsigned to)
{
    struct token token = token_at(text + from);
    if (token.start >= text + to || !strchr("+-*/%&|^~!<>=,", *token.start) || token.length >= sizeof node->symbol)
        return false;
    memcpy(node->symbol, token.start, token.length);
    return true;
}

static enum node_kind unary_kind(const char *text, struct node *node)
{
    if (!node->first)
        return NODE_OTHER;
    node->is_postfix = node->first->start == node->start;
    if (!(node->is_postfix ? read_symbol(text, node, node->first->end, node->end)
                           : read_symbol(text, node, node->start, node->first->start)))
        return NODE_OTHER;
    return node->symbol[1] ? NODE_INCREMENT : NODE_UNARY;
}

static enum node_kind binary_kind(const char *text, struct node *node)
{
    if (child_count(node) != 2 || !read_symbol(text, node, node->first->end, node->last->start))
        return NODE_OTHER;
    bool assigns = clang_getCursorKind(node->cursor) == CXCursor_CompoundAssignOperator || !strcmp(node->symbol, "=");
    return assigns ? NODE_ASSIGNMENT : NODE_BINARY;
}

static enum node_kind unexposed_kind(const char *text, struct node *node)
{
    if (!node->first)
        return NODE_OTHER;
    if (node->shape == SHAPE_NONE && node->parent && node->parent->kind == NODE_LIST) {
        keep_last_child(node);
        return NODE_LIST;
    }
    if (node->first != node->last || node->first->start != node->start)
        return NODE_OTHER;
    if (node->first->end == node->end)
        return NODE_CONVERSION;
    struct token next = token_at(text + node->first->end);
    return token_is(next, ".") || token_is(next, "->") ? NODE_SWIZZLE : NODE_OTHER;
}

/* The range of `(float4)(1)`, and so of whatever ends with it, lacks the last parenthesis. */
static enum node_kind cast_kind(const char *text, struct node *node)
{
    keep_last_child(node);
    if (!node->first || text[node->start] != '(')
        return NODE_OTHER;
    const char *operand = token_at(end_of_parentheses(text + node->start)).start;
    if (operand < text + node->first->start && *operand == '(')
        node->end = (unsigned)(end_of_parentheses(operand) - text);
    return NODE_CAST;
}

static enum node_kind call_kind(struct program *program, struct node *node)
{
    CXCursor callee = clang_getCursorReferenced(node->cursor);
    bool has_name = node->first && node->first->start == node->start;
    if (callee.kind != CXCursor_FunctionDecl || (has_name && node->first->end == node->end) ||
        (int)child_count(node) != clang_Cursor_getNumArguments(node->cursor) + has_name)
        return NODE_OTHER;
    node->name = name_of(callee);
    node->callee = function_of(program, callee);
    node->first = has_name ? node->first->next : node->first;
    node->last = node->first ? node->last : NULL;
    return NODE_CALL;
}

static enum node_kind kind_of(struct program *program, struct node *node)
{
    const char *text = program->text;
    switch (clang_getCursorKind(node->cursor)) {
    case CXCursor_ParenExpr:
        return node->first && text[node->start] == '(' ? NODE_PARENTHESES : NODE_OTHER;
    case CXCursor_UnexposedExpr:
        return unexposed_kind(text, node);
    case CXCursor_CStyleCastExpr:
        return cast_kind(text, node);
    case CXCursor_CompoundLiteralExpr:
        keep_last_child(node);
        return NODE_COMPOUND_LITERAL;
    case CXCursor_DeclRefExpr:
        node->variable = variable_of(program, clang_getCursorReferenced(node->cursor));
        return node->variable ? NODE_VARIABLE : NODE_OTHER;
    case CXCursor_ArraySubscriptExpr:
        return child_count(node) == 2 ? NODE_SUBSCRIPT : NODE_OTHER;
    case CXCursor_MemberRefExpr:
        return node->first ? NODE_MEMBER : NODE_OTHER;
    case CXCursor_UnaryOperator:
        return unary_kind(text, node);
    case CXCursor_BinaryOperator:
    case CXCursor_CompoundAssignOperator:
        return binary_kind(text, node);
    case CXCursor_ConditionalOperator:
        return child_count(node) == 3 ? NODE_CONDITIONAL : NODE_OTHER;
    case CXCursor_CallExpr:
        return call_kind(program, node);
    case CXCursor_InitListExpr:
        return NODE_LIST;
    case CXCursor_StringLiteral:
        return NODE_STRING;
    case CXCursor_CaseStmt:
        keep_last_child(node);
        return NODE_OTHER;
    case CXCursor_DeclStmt:
        return NODE_DECLARATIONS;
    case CXCursor_CompoundStmt:
        return NODE_BLOCK;
    case CXCursor_ForStmt:
        return NODE_FOR;
    case CXCursor_ReturnStmt:
        return NODE_RETURN;
    case CXCursor_GCCAsmStmt:
        return NODE_ASSEMBLY;
    default:
        return NODE_OTHER;
    }
}

/* libclang gives a parameter that is declared as an array the array's type, and so all that is made of it. */
static bool is_true_array(const struct node *node)
{
    switch (node->kind) {
    case NODE_VARIABLE:
        return node->variable->shape == SHAPE_ARRAY;
    case NODE_PARENTHESES:
        return node->first->shape == SHAPE_ARRAY;
    case NODE_SUBSCRIPT:
    case NODE_MEMBER:
    case NODE_STRING:
    case NODE_COMPOUND_LITERAL:
    case NODE_LIST:
        return true;
    default:
        return has_symbol(node, NODE_UNARY, "*");
    }
}

static void note_changes(struct node *node)
{
    if (node->kind == NODE_ASSEMBLY) {
        for (struct node *operand = node; operand; operand = next_node(operand, node))
            if (operand->kind == NODE_VARIABLE)
                operand->variable->is_addressed = true;
        return;
    }
    bool assigns = node->kind == NODE_ASSIGNMENT || node->kind == NODE_INCREMENT;
    struct node *target = assigns || has_symbol(node, NODE_UNARY, "&") ? unwrapped(node->first) : NULL;
    if (!target || target->kind != NODE_VARIABLE)
        return;
    target->variable->assignment_count += assigns;
    target->variable->is_addressed |= !assigns;
}

/* What the compiler must be able to evaluate, as for the size of an array, stays as it is. */
static bool must_stay_constant(const struct variable *variable, CXCursor initializer)
{
    int64_t value;
    return variable->is_static || variable->shape == SHAPE_SAMPLER ||
           (variable->shape == SHAPE_INTEGER && clang_isConstQualifiedType(clang_getCanonicalType(variable->type)) &&
            integer_value(initializer, &value));
}

static void build_declaration(const struct builder *builder, struct node *node)
{
    node->kind = NODE_DECLARATION;
    node->variable = add_variable(builder->program, builder->function, node->cursor);
    node->variable->declaration = node;
    node->start = node->end = node->variable->at;
    CXCursor initializer = clang_Cursor_getVarDeclInitializer(node->cursor);
    if (clang_Cursor_isNull(initializer) || must_stay_constant(node->variable, initializer))
        return;
    struct node *value = build(builder, initializer);
    node->start = value->start;
    node->end = value->end;
    adopt(node, value);
}

static struct node *build(const struct builder *builder, CXCursor cursor)
{
    struct node *node = NEW(struct node, 1);
    struct builder inner = {builder->program, builder->function, node};
    enum CXCursorKind kind = clang_getCursorKind(cursor);
    node->cursor = cursor;
    node->parent = builder->parent;
    if (kind == CXCursor_VarDecl) {
        build_declaration(&inner, node);
        return node;
    }
    set_range(builder->program, node);
    if (clang_isExpression(kind)) {
        node->type = clang_getCursorType(cursor);
        node->shape = shape_of(node->type);
    }
    if (kind == CXCursor_InitListExpr)
        node->kind = NODE_LIST;
    if (kind != CXCursor_UnaryExpr && kind != CXCursor_BlockExpr)
        clang_visitChildren(cursor, build_child, &inner);
    node->kind = kind_of(builder->program, node);
    if (node->shape == SHAPE_ARRAY && !is_true_array(node))
        node->shape = SHAPE_POINTER;
    note_changes(node);
    return node;
}

struct node *function_body(struct program *program, struct function *function)
{
    if (function->body)
        return function->body;
    function->parameter_count = (unsigned)clang_Cursor_getNumArguments(function->cursor);
    for (unsigned i = 0; i < function->parameter_count; i++)
        add_variable(program, function, clang_Cursor_getArgument(function->cursor, i))->parameter = (int)i;
    struct builder builder = {program, function, NULL};
    return function->body = build(&builder, last_child(function->cursor));
}
