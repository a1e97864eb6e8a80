/* Follows the options through the text as it was written. A macro or a typedef depends on an option if its definition
 * names something that does, or if it is one of several definitions under a condition that does. */
#include "facts/chosen_types.h"

#include "parse/location.h"
#include "parse/options.h"
#include "parse/tokens.h"

#include <search.h>
#include <string.h>

struct defined_name {
    struct token token;
    const char *option;
};

static void *names; /* a tree of tsearch() */

static int compare_names(const void *left, const void *right)
{
    const struct token *a = left, *b = right;
    return a->length != b->length ? (a->length < b->length ? -1 : 1) : memcmp(a->start, b->start, a->length);
}

static struct defined_name *find_name(struct token token)
{
    void *node = tfind(&token, &names, compare_names);
    return node ? *(struct defined_name **)node : NULL;
}

static const char *option_of(struct token token)
{
    const struct defined_name *name = token_is_identifier(token) ? find_name(token) : NULL;
    return name ? name->option : NULL;
}

static void define(struct token token, const char *by_value, const char *by_condition)
{
    struct defined_name *name = find_name(token);
    if (!name) {
        name = NEW(struct defined_name, 1);
        *name = (struct defined_name){token, by_value};
        must(tsearch(name, &names, compare_names));
    } else if (!name->option) {
        name->option = by_value ? by_value : by_condition;
    }
}

/* The first option that the rest of a line depends on, up to a semicolon. `last` gets the last token before that. */
static const char *option_in_line(struct token token, struct token *last)
{
    const char *option = NULL;
    for (; token.length && !token.starts_line && !token_is(token, ";"); token = token_after(token)) {
        option = option ? option : option_of(token);
        *last = token;
    }
    return option;
}

static void read_definitions(const char *text)
{
    string_list conditions = {0};
    struct token token = token_at(text), last = token;
    for (token.starts_line = true; token.length; token = token_after(token)) {
        const char **condition = conditions.count ? &conditions.items[conditions.count - 1] : NULL;
        if (token_is(token, "typedef")) {
            const char *option = option_in_line(token_after(token), &last);
            define(last, option, condition ? *condition : NULL);
        }
        if (!token.starts_line || !token_is(token, "#"))
            continue;
        struct token directive = token_after(token), first = token_after(directive);
        if (starts_with(directive.start, "if"))
            APPEND(conditions, option_in_line(first, &last));
        else if (token_is(directive, "elif") && condition && !*condition)
            *condition = option_in_line(first, &last);
        else if (token_is(directive, "endif") && condition)
            conditions.count--;
        else if (token_is(directive, "define"))
            define(first, option_in_line(token_after(first), &last), condition ? *condition : NULL);
    }
}

static void follow_options(const struct unit *unit)
{
    string_list options = read_build_options(unit->request).definitions;
    for (size_t i = options.count; i-- > 0;)
        define(token_at(options.items[i] + strlen("-D")), options.items[i], NULL);
    for (size_t i = unit->files.count; options.count && i-- > 0;)
        read_definitions(unit->files.items[i].text);
}

const char *option_behind_type(const struct unit *unit, CXCursor parameter)
{
    static bool has_followed;
    if (!has_followed)
        follow_options(unit);
    has_followed = true;
    /* The type is the last word before the star or the name. Those before it are qualifiers. */
    struct token token = token_at(names ? locate(unit, parameter).text : ""), type = token;
    for (; token_after(token).length && token_is_identifier(token); token = token_after(token))
        type = token_is(token, "const") || token_is(token, "volatile") ? type : token;
    return type.length && option_of(type) ? option_of(type) : "";
}
