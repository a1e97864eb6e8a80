/* Lists a program's functions and variables, and prepares its text for copying. */
#include "parse/tokens.h"
#include "rewrite/tree/tree.h"

#include <ctype.h>
#include <string.h>

union declared {
    struct variable *variable;
    struct function *function;
};

const char *end_of_parentheses(const char *text)
{
    int depth = 0;
    struct token token = token_at(text);
    for (; token.length; token = token_after(token)) {
        depth += token_is(token, "(");
        if (token_is(token, ")") && --depth <= 0)
            break;
    }
    return token.start + token.length;
}

/* The twin's own names begin with `prefix`. The program's that do so get another first letter, so offsets hold. */
static void rename_clashes(char *text, const char *prefix)
{
    if (!strstr(text, prefix))
        return;
    char *other = format("%s", prefix);
    while (tolower((unsigned char)*other) < 'z' && strstr(text, other))
        ++*other;
    for (struct token token = token_at(text); token.length; token = token_after(token))
        if (starts_with(token.start, prefix))
            text[token.start - text] = *other;
}

/* The count of `#pragma unroll` may be a macro, which the preprocessor has left as a name that means nothing now. */
static void blank_unrolling_by_name(char *text)
{
    for (char *line = text; (line = strstr(line, "#pragma unroll")); line++) {
        struct token token = token_at(line + strlen("#pragma unroll"));
        while (token.length && !token.starts_line && !token_is_identifier(token))
            token = token_after(token);
        if (token.length && !token.starts_line && (line == text || line[-1] != '"'))
            memset(line, ' ', strcspn(line, "\n"));
    }
}

/* NULL if it is declared in one of clang's headers. */
static union declared *slot_of(const struct program *program, CXCursor declaration)
{
    unsigned offset = offset_of(program->unit, clang_getCursorLocation(declaration));
    return offset && offset < program->unit->length ? &program->declared[offset] : NULL;
}

struct variable *add_variable(struct program *program, struct function *function, CXCursor declaration)
{
    union declared *slot = slot_of(program, clang_getCanonicalCursor(declaration));
    if (slot && slot->variable)
        return slot->variable;
    struct variable *variable = NEW(struct variable, 1);
    unsigned at = offset_of(program->unit, clang_getCursorLocation(declaration));
    *variable = (struct variable){
        .name = copy_text(program->text + at, strlen(name_of(declaration))),
        .cursor = declaration,
        .type = clang_getCursorType(declaration),
        .at = at,
        .number = program->variable_count++,
        .parameter = -1,
        .function = function,
    };
    variable->shape = shape_of(variable->type);
    if (declaration.kind == CXCursor_ParmDecl) {
        variable->shape = variable->shape == SHAPE_ARRAY ? SHAPE_POINTER : variable->shape;
    } else {
        variable->space = space_of(variable->type);
        variable->is_static = !function || variable->space == SPACE_GLOBAL || variable->space == SPACE_CONSTANT;
    }
    if (function) {
        *function->last_variable = variable;
        function->last_variable = &variable->next;
    }
    if (slot && *variable->name)
        slot->variable = variable;
    return variable;
}

struct variable *variable_of(const struct program *program, CXCursor declaration)
{
    bool is_variable = declaration.kind == CXCursor_VarDecl || declaration.kind == CXCursor_ParmDecl;
    union declared *slot = is_variable ? slot_of(program, clang_getCanonicalCursor(declaration)) : NULL;
    return slot ? slot->variable : NULL;
}

struct function *function_of(struct program *program, CXCursor declaration)
{
    CXCursor definition = clang_getCursorDefinition(declaration);
    bool is_defined = !clang_Cursor_isNull(definition);
    CXCursor cursor = is_defined ? definition : clang_getCanonicalCursor(declaration);
    union declared *slot = is_builtin(program->unit, declaration) ? NULL : slot_of(program, cursor);
    if (!slot || slot->function)
        return slot ? slot->function : NULL;
    struct function *function = slot->function = NEW(struct function, 1);
    *function = (struct function){
        .name = name_of(cursor),
        .cursor = cursor,
        .is_defined = is_defined,
        .is_kernel = is_kernel(cursor),
        .returns_pointer = shape_of(clang_getCursorResultType(cursor)) == SHAPE_POINTER,
        .last_variable = &function->variables,
        .next = program->functions,
    };
    return program->functions = function;
}

/* A cursor's range may leave out the attributes and qualifiers that come first. */
static unsigned start_of_declaration(const char *text, unsigned at)
{
    unsigned line = at;
    for (; at > 0 && !strchr(";}#", text[at - 1]); at--)
        if (text[at - 1] == '\n')
            line = at;
    return (unsigned)(token_at(text + (at > 0 && text[at - 1] == '#' ? line : at)).start - text);
}

static void read_function(struct program *program, CXCursor cursor)
{
    const char *text = program->text;
    struct function_text found = {
        .function = function_of(program, cursor),
        .start = start_of_declaration(text, span_of(program->unit, cursor).start),
        .name = offset_of(program->unit, clang_getCursorLocation(cursor)),
    };
    if (!found.function)
        return;
    found.parameters_end = (unsigned)(end_of_parentheses(strchrnul(text + found.name, '(')) - text) - 1;
    if (clang_isCursorDefinition(cursor)) {
        struct span body = span_of(program->unit, last_child(cursor));
        found.body = body.start;
        found.end = body.end;
    } else {
        found.body = found.end = (unsigned)(strchrnul(text + found.parameters_end, ';') - text);
    }
    APPEND(program->function_texts, found);
}

struct program read_program(const struct unit *unit)
{
    char *text = copy_text(unit->text, unit->length);
    rename_clashes(text, "focal");
    rename_clashes(text, "FOCAL");
    blank_unrolling_by_name(text);
    struct program program = {.unit = unit, .text = text, .declared = NEW(union declared, unit->length + 1)};
    cursor_list declarations = declarations_of(unit);
    for (size_t i = 0; i < declarations.count; i++) {
        if (declarations.items[i].kind == CXCursor_FunctionDecl)
            read_function(&program, declarations.items[i]);
        else if (declarations.items[i].kind == CXCursor_VarDecl)
            add_variable(&program, NULL, declarations.items[i]);
    }
    return program;
}
