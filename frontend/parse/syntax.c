/* Cursors and their text. */
#include "parse/syntax.h"

#include "parse/tokens.h"

#include <string.h>

const char *take_string(CXString string)
{
    const char *text = clang_getCString(string), *copy = text ? copy_text(text, strlen(text)) : "";
    clang_disposeString(string);
    return copy;
}

const char *name_of(CXCursor cursor)
{
    return take_string(clang_getCursorSpelling(cursor));
}

static enum CXChildVisitResult collect(CXCursor cursor, CXCursor parent, CXClientData list)
{
    (void)parent;
    APPEND(*(cursor_list *)list, cursor);
    return CXChildVisit_Continue;
}

cursor_list children_of(CXCursor cursor)
{
    cursor_list children = {0};
    clang_visitChildren(cursor, collect, &children);
    return children;
}

struct search {
    size_t wanted, seen;
    CXCursor last;
};

static enum CXChildVisitResult count_to_child(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    struct search *search = data;
    search->last = cursor;
    return search->seen++ == search->wanted ? CXChildVisit_Break : CXChildVisit_Continue;
}

static struct search search_children(CXCursor cursor, size_t wanted)
{
    struct search search = {.wanted = wanted, .last = clang_getNullCursor()};
    clang_visitChildren(cursor, count_to_child, &search);
    return search;
}

CXCursor child_at(CXCursor cursor, size_t index)
{
    struct search search = search_children(cursor, index);
    return search.seen > index ? search.last : clang_getNullCursor();
}

CXCursor last_child(CXCursor cursor)
{
    return search_children(cursor, SIZE_MAX).last;
}

static bool is_in_text(const struct unit *unit, CXSourceLocation location, unsigned *offset)
{
    CXFile file;
    clang_getFileLocation(location, &file, NULL, NULL, offset);
    return file && clang_File_isEqual(file, unit->file);
}

cursor_list declarations_of(const struct unit *unit)
{
    cursor_list all = children_of(clang_getTranslationUnitCursor(unit->tree)), own = {0};
    for (size_t i = 0; i < all.count; i++) {
        if (is_in_text(unit, clang_getCursorLocation(all.items[i]), NULL))
            APPEND(own, all.items[i]);
    }
    free(all.items);
    return own;
}

/* `kernel` is an attribute that libclang does not name. */
bool is_kernel(CXCursor cursor)
{
    if (cursor.kind != CXCursor_FunctionDecl || !clang_isCursorDefinition(cursor) || !clang_Cursor_hasAttrs(cursor))
        return false;
    CXTranslationUnit tree = clang_Cursor_getTranslationUnit(cursor);
    cursor_list children = children_of(cursor);
    bool found = false;
    for (size_t i = 0; !found && i < children.count; i++) {
        if (children.items[i].kind != CXCursor_UnexposedAttr)
            continue;
        CXFile file;
        unsigned offset;
        clang_getFileLocation(clang_getCursorLocation(children.items[i]), &file, NULL, NULL, &offset);
        const char *text = file ? clang_getFileContents(tree, file, NULL) : NULL;
        /* Also the macros kernel_exec and __kernel_exec. */
        found = text && starts_with(text + offset + strspn(text + offset, "_"), "kernel");
    }
    free(children.items);
    return found;
}

/* Clang declares a built-in function at the place of its first use, with no extent beyond the name. */
bool is_builtin(const struct unit *unit, CXCursor function)
{
    CXCursor first = clang_getCanonicalCursor(function);
    unsigned offset;
    if (!clang_Cursor_isNull(clang_getCursorDefinition(function)))
        return !is_in_text(unit, clang_getCursorLocation(clang_getCursorDefinition(function)), NULL);
    return !is_in_text(unit, clang_getCursorLocation(first), &offset) || span_of(unit, first).start == offset;
}

unsigned offset_of(const struct unit *unit, CXSourceLocation location)
{
    unsigned offset;
    return is_in_text(unit, location, &offset) ? offset : 0;
}

struct span span_of(const struct unit *unit, CXCursor cursor)
{
    CXSourceRange range = clang_getCursorExtent(cursor);
    unsigned start = offset_of(unit, clang_getRangeStart(range)), end = offset_of(unit, clang_getRangeEnd(range));
    return (struct span){start, end < start ? start : end};
}

const char *text_of(const struct unit *unit, CXCursor cursor)
{
    struct span span = span_of(unit, cursor);
    return copy_text(unit->text + span.start, span.end - span.start);
}

bool is_postfix(const struct unit *unit, CXCursor unary)
{
    struct span whole = span_of(unit, unary), operand = span_of(unit, child_at(unary, 0));
    return whole.start == operand.start && whole.end > operand.end;
}

const char *operator_of(const struct unit *unit, CXCursor cursor)
{
    static const char *const operators[] = {
        "+",  "-",  "*", "/", "%",  "=",  "<", ">",  "<=", ">=", "==", "!=", "&&", "||", "&",  "|",   "^",
        "<<", ">>", "!", "~", "++", "--", ",", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="};
    struct span whole = span_of(unit, cursor), first = span_of(unit, child_at(cursor, 0));
    bool is_prefix = cursor.kind == CXCursor_UnaryOperator && whole.start < first.start;
    struct token token = token_at(unit->text + (is_prefix ? whole.start : first.end));
    /* The extent of `(float4)(1)` lacks its last bracket. */
    while (token_is(token, ")"))
        token = token_after(token);
    for (size_t i = 0; token.start < unit->text + whole.end && i < LENGTH(operators); i++) {
        if (token_is(token, operators[i]))
            return operators[i];
    }
    return "";
}

bool is_implicit_cast(CXCursor cursor)
{
    if (cursor.kind != CXCursor_UnexposedExpr)
        return false;
    struct search search = search_children(cursor, 1);
    return search.seen == 1 && clang_equalRanges(clang_getCursorExtent(cursor), clang_getCursorExtent(search.last));
}

CXCursor strip(CXCursor cursor)
{
    while (cursor.kind == CXCursor_ParenExpr || is_implicit_cast(cursor))
        cursor = child_at(cursor, 0);
    return cursor;
}

bool integer_value(CXCursor cursor, int64_t *value)
{
    CXEvalResult result = clang_Cursor_Evaluate(cursor);
    bool is_integer = result && clang_EvalResult_getKind(result) == CXEval_Int;
    if (is_integer)
        *value = clang_EvalResult_isUnsignedInt(result) ? (int64_t)clang_EvalResult_getAsUnsigned(result)
                                                        : clang_EvalResult_getAsLongLong(result);
    if (result)
        clang_EvalResult_dispose(result);
    return is_integer;
}
