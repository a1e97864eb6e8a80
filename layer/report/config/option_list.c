/* The syntax of FOCAL_OPTIONS. */
#include "base/allocate.h"
#include "report/config/options.h"
#include "report/config/quoting.h"

#include <string.h>

#define BLANKS " \t"
#define SEPARATORS ":\r\n"

/* As in ASAN_OPTIONS, blanks and commas separate too, but only before another key: paths and lists have them. */
static bool starts_next_option(const char *text)
{
    size_t gap = strspn(text, BLANKS ",");
    size_t key = strspn(text + gap, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_");
    return gap && key && text[gap + key] == '=';
}

/* Ends the piece at `start` before `end`, without trailing blanks. Returns what follows the delimiter at `end`. */
static char *cut(const char *start, char *end)
{
    char *rest = *end ? end + 1 : end;
    while (end > start && strchr(BLANKS, end[-1]))
        end--;
    *end = '\0';
    return rest;
}

static char *cut_value(char *value)
{
    if (is_quote(*value))
        return unquote(value);
    char *end = value;
    while (*end && !strchr(SEPARATORS, *end) && !starts_next_option(end))
        end += strchr(BLANKS ",", *end) ? strspn(end, BLANKS ",") : 1;
    return cut(value, end);
}

/* Returns the rest of the list, or NULL if that cannot be told. */
static char *parse_option(struct options *target, char *key, bool *is_valid, problem_printer *print_problem)
{
    char *end = key + strcspn(key, "=" SEPARATORS);
    bool has_value = *end == '=';
    char *rest = cut(key, end);
    char *value = has_value ? rest + strspn(rest, BLANKS) : NULL;
    if (value)
        rest = cut_value(value);
    if (!rest)
        print_problem("the value of option '%s' has no closing quote", key);
    *is_valid &= rest && options_set(target, key, value, print_problem);
    return rest;
}

bool options_parse(struct options *target, const char *text, problem_printer *print_problem)
{
    char *copy = text ? duplicate(text, strlen(text) + 1) : NULL;
    bool is_valid = true;
    for (char *rest = copy; rest && *(rest += strspn(rest, SEPARATORS BLANKS ","));)
        rest = parse_option(target, rest, &is_valid, print_problem);
    free(copy);
    return is_valid;
}

void options_append(struct text *list, const char *key, const char *value)
{
    text_printf(list, "%s%s=", list->length ? ":" : "", key);
    append_quoted(list, value, ":,");
}
