#include "report/config/suppressions.h"

#include "base/allocate.h"
#include "report/config/quoting.h"
#include "report/config/text_file.h"
#include "report/output/text_format.h"

#include <errno.h>
#include <fnmatch.h>
#include <string.h>

#define BLANKS " \t\f\v"

enum condition { BY_RULE, BY_FUNCTION, BY_FILE, BY_MODULE, BY_KERNEL, BY_STACK, CONDITION_COUNT };

static const char *const keys[CONDITION_COUNT] = {"rule", "function", "file", "module", "kernel", "stack"};

struct suppression {
    char *line;                         /* owns the globs */
    const char *globs[CONDITION_COUNT]; /* NULL for no condition */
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
    while (condition < CONDITION_COUNT && strcasecmp(key, keys[condition]) != 0)
        condition++;
    if (condition == CONDITION_COUNT)
        return (struct fault){"expected rule, function, file, module, kernel or stack, but found", key};
    if (suppression->globs[condition])
        return has_key ? (struct fault){"a second condition on", key}
                       : (struct fault){"expected key=value, with quotes around spaces, but found", value};
    if (condition == BY_RULE && !any_rule_matches(value))
        return (struct fault){"no rule matches", value};
    suppression->globs[condition] = value;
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
    }
    return items;
}

bool suppressions_parse(struct suppressions *list, char *text, const char *path, complaint *complain)
{
    enum { MAX_COMPLAINTS = 20 };
    size_t faults = 0;
    for (size_t number = 1; text; number++) {
        const char *line = skip_blanks(strsep(&text, "\n"));
        if (!*line || *line == '#')
            continue;
        struct suppression suppression = {.line = duplicate(line, strlen(line) + 1)};
        if (!suppression.line)
            return false;
        struct fault fault = parse_conditions(&suppression);
        if (fault.problem && faults++ < MAX_COMPLAINTS)
            complain("%s:%zu: bad suppression: %s '%s'", path, number, fault.problem, fault.word);
        if (fault.problem || !append(list, &suppression))
            free(suppression.line);
    }
    if (faults > MAX_COMPLAINTS)
        complain("%s: %zu more bad lines", path, faults - MAX_COMPLAINTS);
    return !faults;
}

bool suppressions_load(struct suppressions *list, const char *path, complaint *complain)
{
    struct text text = {0};
    int error = text_file_read(&text, path, MAX_SUPPRESSION_FILE_SIZE);
    if (error == EFBIG)
        complain("cannot use suppression file '%s': it is over the limit of 1 MiB", path);
    else if (error == EILSEQ)
        complain("cannot use suppression file '%s': it is not text; save it as UTF-8", path);
    else if (error)
        complain("cannot read suppression file '%s': %s", path, strerror(error));
    bool valid = !error && suppressions_parse(list, text.bytes, path, complain);
    text_free(&text);
    return valid;
}

void suppressions_free(struct suppressions *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i].line);
    free(list->items);
    *list = (struct suppressions){0};
}

static bool name_matches(const char *glob, const char *name)
{
    return !glob || (name && fnmatch(glob, name, FNM_CASEFOLD) == 0);
}

/* A C++ function need not be given with its parameters. */
static bool function_matches(const char *glob, const char *function)
{
    if (name_matches(glob, function))
        return true;
    char bare[256] = "";
    size_t length = function ? strcspn(function, "(") : sizeof bare;
    return length < sizeof bare && name_matches(glob, memcpy(bare, function, length));
}

/* A relative glob may match from any folder on, so that one file serves every checkout. */
static bool path_matches(const char *glob, const char *path)
{
    if (glob && strncmp(glob, "./", 2) == 0)
        glob += 2;
    while (!name_matches(glob, path)) {
        path = path ? strchr(path, '/') : NULL;
        if (!path)
            return false;
        path++;
    }
    return true;
}

static bool stack_matches(const char *glob, const struct diagnostic *diagnostic)
{
    for (size_t i = 0; glob && i < diagnostic->depth; i++) {
        const struct location *frame = &diagnostic->stack[i];
        if (function_matches(glob, frame->function) || path_matches(glob, frame->file) ||
            name_matches(glob, frame->module))
            return true;
    }
    return !glob;
}

bool suppressions_match(const struct suppressions *list, const struct diagnostic *diagnostic)
{
    const struct location *location = &diagnostic->location;
    for (size_t i = 0; i < list->count; i++) {
        const char *const *globs = list->items[i].globs;
        if ((!globs[BY_RULE] || rule_matches(globs[BY_RULE], diagnostic->rule)) &&
            name_matches(globs[BY_KERNEL], diagnostic->kernel) && name_matches(globs[BY_MODULE], location->module) &&
            function_matches(globs[BY_FUNCTION], location->function) && path_matches(globs[BY_FILE], location->file) &&
            stack_matches(globs[BY_STACK], diagnostic))
            return true;
    }
    return false;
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

/* The kernel is left out: a finding stands for its repeats with other kernels, which would then come to light. */
void suppression_format(struct text *line, const struct diagnostic *diagnostic, const char *folder)
{
    const struct location *location = &diagnostic->location;
    format_condition(line, BY_RULE, diagnostic->rule);
    if (location->function)
        format_condition(line, BY_FUNCTION, location->function);
    if (location->file) {
        const char *relative = path_within(location->file, folder);
        format_condition(line, BY_FILE, *relative == '/' ? strrchr(relative, '/') + 1 : relative);
    } else if (location->module) {
        format_condition(line, BY_MODULE, location->module);
    }
}
