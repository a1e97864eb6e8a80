/* Picks from clang's warnings, and drops the forms of each that correct kernels have. */
#include "facts/warnings/warnings.h"

#include "parse/tokens.h"

#include <string.h>

struct warning {
    const struct unit *unit;
    const struct live_code *live;
    const char *message;
    unsigned offset;
};

struct first_use {
    CXCursor variable, use;
};

static enum CXChildVisitResult find_first_use(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    struct first_use *search = data;
    if (cursor.kind != CXCursor_DeclRefExpr || !clang_equalCursors(clang_getCursorReferenced(cursor), search->variable))
        return CXChildVisit_Recurse;
    search->use = cursor;
    return CXChildVisit_Break;
}

/* As `result` in `result = multiply(result, a, b)`, where the function only assigns to its parameter. */
static bool ignores_parameter(const struct unit *unit, CXCursor function, unsigned index)
{
    struct first_use search = {clang_Cursor_getArgument(function, index), clang_getNullCursor()};
    clang_visitChildren(function, find_first_use, &search);
    if (clang_Cursor_isNull(search.use))
        return true;
    struct token token = token_at(unit->text + span_of(unit, search.use).end);
    while (token_is(token, "."))
        token = token_after(token_after(token));
    return token_is(token, "=");
}

static bool uses_value(const struct warning *warning)
{
    for (size_t i = 0; i < warning->live->calls.count; i++) {
        const struct live_call *call = &warning->live->calls.items[i];
        for (unsigned j = 0; (int)j < clang_Cursor_getNumArguments(call->call); j++) {
            CXCursor argument = strip(clang_Cursor_getArgument(call->call, j));
            if (argument.kind == CXCursor_DeclRefExpr && span_of(warning->unit, argument).start == warning->offset)
                return !ignores_parameter(warning->unit, call->function, j);
        }
    }
    return true;
}

static bool has_any(const char *text, const char *const *pieces)
{
    while (*pieces && !strstr(text, *pieces))
        pieces++;
    return *pieces != NULL;
}

/* Others are about style, or about integers that are passed alike, such as an int for %hhd or a long for %lld. */
static bool misreads_arguments(const struct warning *warning)
{
    static const char *const narrow[] = {"char' but", "short' but", NULL}, *const wide[] = {"long long' but", NULL};
    static const char *const no_integer[] = {"*", "float", "double", "half", "vector", NULL};
    const char *given = strstr(warning->message, "the argument has");
    if (!given)
        return starts_with(warning->message, "incomplete format");
    /* Most drivers take %v4f for %v4hlf. */
    if (strstr(warning->message, "type 'double __attribute__") && strstr(given, "'float' values"))
        return false;
    return has_any(given, no_integer) || !has_any(warning->message, strstr(given, "long") ? wide : narrow);
}

static bool always(const struct warning *warning)
{
    (void)warning;
    return true;
}

/* The conditions of the ifs with which a statement ends, in order. Returns false if it ends with a switch or a loop. */
static bool find_last_conditions(CXCursor statement, cursor_list *conditions)
{
    while (statement.kind == CXCursor_IfStmt) {
        APPEND(*conditions, strip(child_at(statement, 0)));
        statement = child_at(statement, 2);
    }
    if (statement.kind != CXCursor_CompoundStmt)
        return statement.kind != CXCursor_SwitchStmt && statement.kind != CXCursor_ForStmt &&
               statement.kind != CXCursor_WhileStmt && statement.kind != CXCursor_DoStmt;
    cursor_list children = children_of(statement);
    size_t first = children.count ? children.count - 1 : 0;
    while (first && children.items[first].kind == CXCursor_IfStmt && children.items[first - 1].kind == CXCursor_IfStmt)
        first--;
    bool is_plain = true;
    for (size_t i = first; i < children.count; i++)
        is_plain = find_last_conditions(children.items[i], conditions);
    return is_plain;
}

enum { BELOW = 1, EQUAL = 2, ABOVE = 4 };

/* For which order of its operands a comparison holds; 0 if it is something else. */
static unsigned orders_of(const struct unit *unit, CXCursor condition)
{
    const char *sign = condition.kind == CXCursor_BinaryOperator ? operator_of(unit, condition) : "";
    static const char *const signs[] = {"", "<", "==", "<=", ">", "!=", ">="};
    for (unsigned orders = 0; orders < LENGTH(signs); orders++) {
        if (strcmp(sign, signs[orders]) == 0)
            return orders;
    }
    return 0;
}

/* Several conditions may cover all that can occur, unless they compare the same two things and leave out an order. */
static bool leaves_a_case_out(const struct unit *unit, const cursor_list *conditions)
{
    unsigned covered = 0;
    for (size_t i = 0; conditions->count > 1 && i < conditions->count; i++) {
        CXCursor condition = conditions->items[i];
        if (!orders_of(unit, condition))
            return false;
        covered |= orders_of(unit, condition);
        for (size_t side = 0; side < 2; side++) {
            if (strcmp(text_of(unit, child_at(condition, side)), text_of(unit, child_at(conditions->items[0], side))) !=
                0)
                return false;
        }
    }
    return covered != (BELOW | EQUAL | ABOVE);
}

/* Clang points at the closing brace. It is legal to fall off the end if the caller does not use the result. */
static bool loses_result(const struct warning *warning)
{
    for (size_t i = 0; strstr(warning->message, "does not return a value") && i < warning->live->calls.count; i++) {
        const struct live_call *call = &warning->live->calls.items[i];
        if (!call->result_is_used || span_of(warning->unit, call->function).end != warning->offset + 1)
            continue;
        cursor_list conditions = {0};
        return !strstr(warning->message, "in all control paths") ||
               (find_last_conditions(last_child(call->function), &conditions) &&
                leaves_a_case_out(warning->unit, &conditions));
    }
    return false;
}

static const struct {
    const char *flag, *kind;
    bool (*is_bug)(const struct warning *warning);
} choices[] = {
    {"-Wuninitialized", "-Wuninitialized", uses_value}, {"-Wformat", "-Wformat", misreads_arguments},
    {"-Wformat-insufficient-args", "-Wformat", always}, {"-Wformat-extra-args", "-Wformat", always},
    {"-Wformat-invalid-specifier", "-Wformat", always}, {"-Wreturn-type", "-Wreturn-type", loses_result},
};

void write_clang_warnings(struct text *out, const struct unit *unit, const struct live_code *live)
{
    unsigned counts[LENGTH(choices)] = {0};
    for (unsigned i = 0; i < clang_getNumDiagnostics(unit->tree); i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(unit->tree, i);
        const char *flag = take_string(clang_getDiagnosticOption(diagnostic, NULL));
        struct warning warning = {unit, live, take_string(clang_getDiagnosticSpelling(diagnostic)),
                                  offset_of(unit, clang_getDiagnosticLocation(diagnostic))};
        for (size_t j = 0; j < LENGTH(choices) && live->has_offset[warning.offset]; j++) {
            if (strcmp(flag, choices[j].flag) != 0 || counts[j] == MOST_WARNINGS || !choices[j].is_bug(&warning))
                continue;
            counts[j]++;
            write_diagnostic(out, false, choices[j].kind, warning.message,
                             locate_span(unit, (struct span){warning.offset, warning.offset}));
        }
    }
}
