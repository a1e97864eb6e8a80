/* Follows calls from the kernels, and leaves out the branches that a constant condition turns off. */
#include "facts/warnings/warnings.h"

#include <string.h>

struct pending {
    CXCursor cursor;
    bool is_used; /* its value, if it is an expression */
};

/* Its own stack, since a generated expression may be very deep. */
struct search {
    const struct unit *unit;
    struct live_code live;
    bool *is_entered; /* at the offset of a function's name */
    LIST(struct pending) pending;
};

static void mark(struct search *search, CXCursor cursor, bool is_live)
{
    struct span span = span_of(search->unit, cursor);
    memset(search->live.has_offset + span.start, is_live, span.end - span.start);
}

static void enter_function(struct search *search, CXCursor function)
{
    bool *is_entered = &search->is_entered[offset_of(search->unit, clang_getCursorLocation(function))];
    if (*is_entered)
        return;
    *is_entered = true;
    mark(search, function, true);
    APPEND(search->pending, (struct pending){function, false});
}

static void note_call(struct search *search, struct pending call)
{
    CXCursor callee = clang_getCursorReferenced(call.cursor);
    if (callee.kind != CXCursor_FunctionDecl)
        return;
    CXCursor definition = clang_getCursorDefinition(callee);
    if (is_builtin(search->unit, callee)) {
        APPEND(search->live.tests, call.cursor);
    } else if (!clang_Cursor_isNull(definition)) {
        APPEND(search->live.calls, (struct live_call){call.cursor, definition, call.is_used});
        enter_function(search, definition);
    }
}

/* SIZE_MAX if all may run. */
static size_t dead_child(const struct unit *unit, CXCursor cursor, const cursor_list *children)
{
    bool is_choice = cursor.kind == CXCursor_IfStmt || cursor.kind == CXCursor_ConditionalOperator;
    const char *sign = cursor.kind == CXCursor_BinaryOperator ? operator_of(unit, cursor) : "";
    bool is_or = strcmp(sign, "||") == 0, is_and = strcmp(sign, "&&") == 0;
    int64_t condition;
    if (!(is_choice || is_or || is_and) || !children->count || !integer_value(children->items[0], &condition))
        return SIZE_MAX;
    return (condition != 0) == is_or ? 1 : 2;
}

static bool uses_child(struct pending parent, size_t index, size_t count)
{
    switch (parent.cursor.kind) {
    case CXCursor_IfStmt:
    case CXCursor_WhileStmt:
    case CXCursor_SwitchStmt:
        return index == 0;
    case CXCursor_DoStmt:
        return index + 1 == count;
    case CXCursor_ReturnStmt:
        return true;
    case CXCursor_ParenExpr:
        return parent.is_used;
    case CXCursor_CStyleCastExpr:
        return type_of(parent.cursor).kind != CXType_Void;
    default:
        return !clang_isStatement(parent.cursor.kind);
    }
}

static void visit(struct search *search, struct pending at)
{
    if (at.cursor.kind == CXCursor_CallExpr)
        note_call(search, at);
    else if (at.cursor.kind == CXCursor_BinaryOperator)
        APPEND(search->live.tests, at.cursor);
    cursor_list children = children_of(at.cursor);
    size_t dead = dead_child(search->unit, at.cursor, &children);
    for (size_t i = children.count; i-- > 0;) {
        /* The operand of `a ?: b` comes three times. */
        if (i && clang_equalCursors(children.items[i], children.items[0]))
            continue;
        if (i == dead)
            mark(search, children.items[i], false);
        else
            APPEND(search->pending, (struct pending){children.items[i], uses_child(at, i, children.count)});
    }
    free(children.items);
}

struct live_code find_live_code(const struct unit *unit)
{
    struct search search = {
        .unit = unit, .live.has_offset = NEW(bool, unit->length + 1), .is_entered = NEW(bool, unit->length + 1)};
    cursor_list declarations = declarations_of(unit);
    for (size_t i = 0; i < declarations.count; i++) {
        if (is_kernel(declarations.items[i]))
            enter_function(&search, declarations.items[i]);
        while (search.pending.count)
            visit(&search, search.pending.items[--search.pending.count]);
    }
    return search.live;
}
