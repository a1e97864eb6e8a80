/* Reads and writes the lines of suppression files. */
#include "report/config/suppressions.h"

#include "base/allocate.h"
#include "base/ascii.h"
#include "report/config/quoting.h"
#include "report/config/text_file.h"
#include "report/identity.h"
#include "report/output/text_format.h"
#include "report/wrappers.h"

#include <errno.h>
#include <string.h>

#define BLANKS " \t\f\v"

static const char *const keys[] = {
    [BY_RULE] = "rule",   [BY_KERNEL] = "kernel", [BY_ARGUMENT] = "argument", [BY_FUNCTION] = "function",
    [BY_FILE] = "file",   [BY_MODULE] = "module", [BY_API] = "api",           [BY_SOURCE] = "source",
    [BY_STACK] = "stack", [BY_CALLER] = "caller",
};

/* What is wrong with a line, and the word that shows it. */
struct fault {
    const char *problem, *word;
};

static char *skip_blanks(char *text)
{
    return text + strspn(text, BLANKS);
}

/* Ends the value at `*cursor` and moves past it. */
static struct fault cut_value(char **cursor, const char *key)
{
    char *value = *cursor;
    if (is_quote(*value)) {
        *cursor = unquote(value);
        if (!*cursor)
            return (struct fault){"no closing quote after", key};
    } else if (*value != '#') {
        *cursor += strcspn(value, BLANKS);
        if (**cursor)
            *(*cursor)++ = '\0';
    }
    return *value && *cursor != value ? (struct fault){0} : (struct fault){"no value after", key};
}

static struct fault add_caller(struct suppression *suppression, const char *glob)
{
    const char **callers = (const char **)reserve((void *)suppression->callers, &suppression->caller_capacity,
                                                  suppression->caller_count + 1, sizeof glob);
    if (!callers)
        return (struct fault){"no memory for", glob};
    suppression->callers = callers;
    callers[suppression->caller_count++] = glob;
    return (struct fault){0};
}

static struct fault parse_condition(struct suppression *suppression, char **cursor)
{
    const char *key = keys[BY_RULE];
    char *key_end = *cursor + strcspn(*cursor, "=:" BLANKS);
    char *sign = skip_blanks(key_end);
    bool has_key = *sign == '=' || *sign == ':';
    if (has_key) {
        key = *cursor;
        *cursor = skip_blanks(sign + 1);
        *key_end = '\0';
    }
    const char *value = *cursor;
    struct fault fault = cut_value(cursor, key);
    if (fault.problem)
        return fault;

    size_t condition = 0;
    while (condition < LENGTH(keys) && !equal_ignoring_case(key, keys[condition]))
        condition++;
    if (condition == LENGTH(keys))
        return (struct fault){
            "expected rule, kernel, argument, function, file, module, api, source, caller or stack, but found", key};
    if (condition == BY_CALLER)
        return add_caller(suppression, value);
    if (suppression->values[condition])
        return has_key ? (struct fault){"a second condition on", key}
                       : (struct fault){"expected key=value, with quotes around spaces, but found", value};
    if (condition == BY_RULE && !rule_find(value) && !any_rule_matches(value))
        return (struct fault){"no rule matches", value};
    suppression->values[condition] = value;
    return (struct fault){0};
}

static struct fault parse_conditions(struct suppression *suppression)
{
    struct fault fault = {0};
    for (char *cursor = suppression->line; !fault.problem && *(cursor = skip_blanks(cursor)) && *cursor != '#';)
        fault = parse_condition(suppression, &cursor);
    return fault;
}

static bool append(struct suppressions *list, const struct suppression *suppression)
{
    struct suppression *items = reserve(list->items, &list->capacity, list->count + 1, sizeof *items);
    if (items) {
        list->items = items;
        items[list->count++] = *suppression;
        list->needs_source |= suppression->values[BY_SOURCE] != NULL;
    }
    return items;
}

static void suppression_free(struct suppression *suppression)
{
    free(suppression->line);
    free((void *)suppression->callers);
}

static bool parse_lines(struct suppressions *list, char *text, const char *path, problem_printer *print_problem)
{
    enum { MAX_MESSAGES = 20 };
    size_t faults = 0;
    for (size_t number = 1; text; number++) {
        const char *line = skip_blanks(strsep(&text, "\n"));
        if (!*line || *line == '#')
            continue;
        struct suppression suppression = {.line = duplicate(line, strlen(line) + 1)};
        if (!suppression.line)
            return false;
        struct fault fault = parse_conditions(&suppression);
        if (fault.problem && faults++ < MAX_MESSAGES)
            print_problem("%s:%zu: bad suppression: %s '%s'", path, number, fault.problem, fault.word);
        if (fault.problem || !append(list, &suppression))
            suppression_free(&suppression);
    }
    if (faults > MAX_MESSAGES)
        print_problem("%s: %zu more bad lines", path, faults - MAX_MESSAGES);
    return !faults;
}

bool suppressions_load(struct suppressions *list, const char *path, problem_printer *print_problem)
{
    struct text text = {0};
    int error = text_file_read(&text, path, (size_t)MAX_SUPPRESSION_FILE_MIB << 20);
    if (error == EFBIG)
        print_problem("cannot use suppression file '%s': it is over the limit of %d MiB", path,
                      MAX_SUPPRESSION_FILE_MIB);
    else if (error == EILSEQ)
        print_problem("cannot use suppression file '%s': it is not text; save it as UTF-8", path);
    else if (error)
        print_problem("cannot read suppression file '%s': %s", path, strerror(error));
    bool valid = !error && parse_lines(list, text.bytes, path, print_problem);
    text_free(&text);
    suppressions_index(list);
    return valid;
}

void suppressions_free(struct suppressions *list)
{
    for (size_t i = 0; i < list->count; i++)
        suppression_free(&list->items[i]);
    free(list->index);
    free(list->items);
    *list = (struct suppressions){0};
}

/* Only printable ASCII is written: a glob then means the same in every locale, and survives every editor. */
static void format_condition(struct text *line, enum condition condition, const char *name)
{
    struct text glob = {0};
    bool in_gap = false;
    for (const char *byte = name; *byte; byte++) {
        bool is_odd = *byte < ' ' || *byte > '~';
        if (!is_odd)
            text_printf(&glob, "%s%c", strchr("*?[\\", *byte) ? "\\" : "", *byte);
        else if (!in_gap)
            text_append(&glob, "*", 1);
        in_gap = is_odd;
    }
    text_printf(line, "%s%s=", condition == BY_RULE ? "" : " ", keys[condition]);
    append_quoted(line, *name ? text_string(&glob) : "*", "#");
    text_free(&glob);
}

/* Plain text, not a glob. What is not printable ASCII does not count in it, and becomes one space. */
static void format_source(struct text *line, const char *source)
{
    struct text plain = {0};
    bool in_gap = false;
    for (const char *byte = source; *byte; byte++) {
        bool counts = *byte > ' ' && *byte <= '~';
        if (counts)
            text_printf(&plain, "%s%c", in_gap && plain.length ? " " : "", *byte);
        in_gap = !counts;
    }
    if (plain.length) {
        text_printf(line, " %s=", keys[BY_SOURCE]);
        append_quoted(line, plain.bytes, "#");
    }
    text_free(&plain);
}

void suppression_format(struct text *line, const struct diagnostic *diagnostic, const char *folder)
{
    const struct location *location = &diagnostic->location;
    format_condition(line, BY_RULE, diagnostic->rule);
    if (diagnostic->kernel)
        format_condition(line, BY_KERNEL, diagnostic->kernel);
    if (diagnostic->has_argument)
        text_printf(line, " %s=%u", keys[BY_ARGUMENT], diagnostic->argument);
    if (location->function)
        format_condition(line, BY_FUNCTION, location->function);
    if (location->file) {
        const char *relative = path_within(location->file, folder);
        format_condition(line, BY_FILE, *relative == '/' ? strrchr(relative, '/') + 1 : relative);
    } else if (location->module) {
        format_condition(line, BY_MODULE, location->module);
    }
    struct callers callers;
    size_t position = position_in_stack(diagnostic);
    struct diagnostic view = position < diagnostic->depth ? diagnostic_from_frame(diagnostic, position) : *diagnostic;
    callers_find(&callers, &view);
    for (size_t i = 0; i < callers.count; i++)
        format_condition(line, BY_CALLER, caller_name(callers.frames[i]));
    if (diagnostic->source)
        format_source(line, diagnostic->source);
    else if (diagnostic->api)
        format_condition(line, BY_API, diagnostic->api);
}
