#include "source/source_text.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>

#define IMAGE_QUERY "get_image_"

/* `text` does not start in the middle of a word. */
static const char *find_word(const char *text, const char *word)
{
    for (const char *at = strstr(text, word); at; at = strstr(at + 1, word)) {
        if ((at == text || !is_word_character(at[-1])) && !is_word_character(at[strlen(word)]))
            return at;
    }
    return NULL;
}

const char *find_function_body(const char *source, const char *name)
{
    for (const char *at = find_word(source, name); at; at = find_word(at, name)) {
        at += strlen(name);
        const char *body = at + strcspn(at, "{;");
        if (at[strspn(at, " \t\r\n")] == '(' && *body == '{')
            return body;
    }
    return NULL;
}

static const char *closing_brace(const char *at)
{
    for (size_t depth = 1; depth && *at;) {
        at += 1 + strcspn(at + 1, "{}");
        depth = *at == '{' ? depth + 1 : depth - 1;
    }
    return at;
}

/* Whether `at`, which is inside a function's body, follows "get_image_width(" or the like. */
static bool is_in_image_query(const char *at)
{
    while (isspace((unsigned char)at[-1]) || at[-1] == '(')
        at--;
    while (is_word_character(at[-1]))
        at--;
    return strncmp(at, IMAGE_QUERY, strlen(IMAGE_QUERY)) == 0;
}

/* Whether it is the "p" of "(p == " or "(p != ". */
static bool is_only_compared(const char *at, size_t length)
{
    const char *next = at + length + strspn(at + length, " \t");
    return at[-1] == '(' && (*next == '=' || *next == '!') && next[1] == '=';
}

/* Whether it is the "p" of "(ulong)p;" or "(ulong)&p[". */
static bool is_made_a_number(const char *at, size_t length)
{
    bool is_address = at[-1] == '&';
    const char *cast_end = at - is_address - 1;
    return *cast_end == ')' && is_word_character(cast_end[-1]) && at[length] == (is_address ? '[' : ';');
}

static bool leaves_contents(const char *at, size_t length)
{
    return is_in_image_query(at) || is_only_compared(at, length) || is_made_a_number(at, length);
}

bool ignores_contents(const char *source, const char *options, const char *function, const char *parameter)
{
    const char *body = find_function_body(source, function);
    if (!body || find_function_body(body, function))
        return false;
    const char *end = closing_brace(body), *use = find_word(body, parameter);
    /* A macro may use what the body does not name. */
    if (!use || use > end)
        return !strstr(source, "define") && !strstr(source, "include") && !(options && strstr(options, parameter));
    while (use && use < end && leaves_contents(use, strlen(parameter)))
        use = find_word(use + strlen(parameter), parameter);
    return !use || use > end;
}
