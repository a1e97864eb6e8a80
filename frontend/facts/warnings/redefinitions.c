/* Reads the preprocessor's messages about macros that are defined again:
 *
 *     FILE:4:9: warning: 'TILE' macro redefined [-Wmacro-redefined]
 *     FILE:2:9: note: previous definition is here */
#include "facts/warnings/warnings.h"

#include "parse/line_markers.h"
#include "parse/tokens.h"

#include <string.h>

struct definition {
    struct source_location location; /* its line is 0 for an option */
    const char *value;               /* NULL if it is not known */
};

/* The tokens after the name, up to the end of the line. Brackets are left out, since (8) is as good as 8. */
static const char *without_brackets(const char *value)
{
    struct text tokens = {0};
    for (struct token token = token_at(value); token.length && !token.starts_line; token = token_after(token)) {
        if (!token_is(token, "(") && !token_is(token, ")"))
            text_printf(&tokens, "%.*s ", (int)token.length, token.start);
    }
    return tokens.length ? tokens.bytes : "1 "; /* what -DNAME gives */
}

/* The driver's own macros are in the same file, with values that only stand in for theirs. */
static const char *value_of_option(const struct unit *unit, const char *name)
{
    string_list options = read_build_options(unit->request).definitions;
    for (size_t i = options.count; i-- > 0;) {
        struct token defined = token_at(options.items[i] + strlen("-D"));
        const char *rest = defined.start + defined.length;
        if (token_is(defined, name))
            return *rest == '=' ? rest + 1 : *rest ? NULL : "1";
    }
    return NULL;
}

/* `end` is just after the place in a line of the messages. */
static struct definition read_definition(const struct unit *unit, const char *end, const char *name)
{
    const char *start = end;
    while (start > unit->preprocessor_messages && start[-1] != '\n')
        start--;
    char *path = copy_text(start, (size_t)(end - start));
    unsigned numbers[2];
    for (size_t i = LENGTH(numbers); i-- > 0;) {
        char *colon = strrchr(path, ':');
        if (!colon)
            return (struct definition){0};
        numbers[i] = (unsigned)strtoul(colon + 1, NULL, 10);
        *colon = '\0';
    }
    if (strcmp(path, DEFINITIONS_FILE) == 0)
        return (struct definition){.value = value_of_option(unit, name)};
    struct definition definition = {0};
    const char *written = locate_original(unit, user_name(path), numbers[0], numbers[1], &definition.location);
    if (written && token_is(token_at(written), name))
        definition.value = written + strlen(name);
    return definition;
}

/* Whether the name occurs other than in its definitions. */
static bool is_used(const struct unit *unit, const char *name, size_t definitions)
{
    size_t count = 0;
    for (size_t i = 0; i < unit->files.count; i++) {
        struct token token = token_at(unit->files.items[i].text);
        for (; token.length && count <= definitions; token = token_after(token))
            count += token_is(token, name);
    }
    return count > definitions;
}

void write_redefinitions(struct text *out, const struct unit *unit)
{
    static const char warning[] = ": warning: '", note[] = ": note: previous definition";
    const char *at = unit->preprocessor_messages ? unit->preprocessor_messages : "";
    for (size_t count = 0; count < MOST_WARNINGS && (at = strstr(at, warning)); at++) {
        struct token token = token_at(at + strlen(warning));
        const char *previous = starts_with(token.start + token.length, "' macro redefined") ? strstr(at, note) : NULL;
        if (!previous)
            continue;
        const char *name = copy_text(token.start, token.length);
        struct definition new = read_definition(unit, at, name), old = read_definition(unit, previous, name);
        if (!new.location.line || !new.value || !old.value ||
            strcmp(without_brackets(new.value), without_brackets(old.value)) == 0)
            continue;
        count++;
        if (!is_used(unit, name, old.location.line ? 2 : 1))
            continue;
        const char *message =
            old.location.line ? format("macro '%s' is defined again, with another value", name)
                              : format("macro '%s' is defined again, which overrides -D%s=%s", name, name, old.value);
        write_diagnostic(out, false, "-Wmacro-redefined", message, new.location);
        if (old.location.line)
            write_diagnostic(out, false, "", "its earlier definition is here", old.location);
    }
}
