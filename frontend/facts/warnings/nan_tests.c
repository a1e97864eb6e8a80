/* Finds tests for NaN and infinity, which a compiler removes once an option has promised that there are none. A test of
 * the bits is the usual way round that, and is left alone. */
#include "facts/warnings/warnings.h"

#include <string.h>

static bool is_floating(CXCursor expression)
{
    CXType type = type_of(expression);
    enum CXTypeKind kind = type.kind == CXType_ExtVector ? clang_getElementType(type).kind : type.kind;
    return kind == CXType_Float || kind == CXType_Double || kind == CXType_Half;
}

static enum CXChildVisitResult find_effect(CXCursor cursor, CXCursor parent, CXClientData found)
{
    (void)parent;
    *(bool *)found |= cursor.kind == CXCursor_CallExpr && !clang_Cursor_isNull(clang_getCursorDefinition(cursor));
    *(bool *)found |= cursor.kind == CXCursor_CompoundAssignOperator;
    return CXChildVisit_Recurse;
}

/* As in `x != x`, but not `next() != next()` or `*p++ != *p++`. */
static bool compares_with_itself(const struct unit *unit, CXCursor test, CXCursor left, CXCursor right)
{
    const char *text = text_of(unit, strip(left));
    if (!*text || strcmp(text, text_of(unit, strip(right))) != 0 || strstr(text, "++") || strstr(text, "--"))
        return false;
    bool has_effect = false;
    clang_visitChildren(test, find_effect, &has_effect);
    return !has_effect && strip(left).kind != CXCursor_FloatingLiteral;
}

static bool is_nan(const struct unit *unit, CXCursor operand)
{
    const char *text = text_of(unit, strip(operand));
    return strcmp(text, "NAN") == 0 || starts_with(text, "nan(");
}

static bool compares_for_nan(const struct unit *unit, CXCursor test, CXCursor left, CXCursor right)
{
    return is_floating(left) &&
           (compares_with_itself(unit, test, left, right) || is_nan(unit, left) || is_nan(unit, right));
}

/* "NaN", "infinity" or NULL. */
static const char *tested_value(const struct unit *unit, CXCursor test)
{
    if (test.kind == CXCursor_BinaryOperator) {
        const char *sign = operator_of(unit, test);
        bool is_equality = strcmp(sign, "==") == 0 || strcmp(sign, "!=") == 0;
        return is_equality && compares_for_nan(unit, test, child_at(test, 0), child_at(test, 1)) ? "NaN" : NULL;
    }
    static const struct {
        const char *function, *value;
        bool compares;
    } functions[] = {{"isnan", "NaN", false},       {"isfinite", "NaN", false},   {"isordered", "NaN", false},
                     {"isunordered", "NaN", false}, {"isinf", "infinity", false}, {"isequal", "NaN", true},
                     {"isnotequal", "NaN", true}};
    const char *name = name_of(test);
    name += starts_with(name, "__builtin_") ? strlen("__builtin_") : 0;
    for (size_t i = 0; i < LENGTH(functions); i++) {
        if (strcmp(name, functions[i].function) == 0 &&
            (!functions[i].compares ||
             compares_for_nan(unit, test, clang_Cursor_getArgument(test, 0), clang_Cursor_getArgument(test, 1))))
            return functions[i].value;
    }
    return NULL;
}

void write_nan_tests(struct text *out, const struct unit *unit, const struct live_code *live, const char *option)
{
    for (size_t i = 0, count = 0; i < live->tests.count && count < MOST_WARNINGS; i++) {
        const char *value = tested_value(unit, live->tests.items[i]);
        if (!value)
            continue;
        count++;
        struct source_location location = locate(unit, live->tests.items[i]);
        const char *message =
            format("'%s' tests for %s, but %s promises the compiler that there is none", location.text, value, option);
        write_diagnostic(out, false, "-Wnan-infinity-disabled", message, location);
    }
}
