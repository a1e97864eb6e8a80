/* The tokens of C, as far as finding one's way needs them. */
#include "parse/tokens.h"

#include "memory.h"

#include <ctype.h>
#include <string.h>

static bool is_in_name(char c)
{
    return isalnum((unsigned char)c) || c == '_' || c == '$' || (c & 0x80);
}

/* The length of a backslash with its newline, or 0. */
static size_t splice_length(const char *text)
{
    if (*text != '\\')
        return 0;
    size_t length = 1 + strspn(text + 1, " \t\r");
    return text[length] == '\n' ? length + 1 : 0;
}

static const char *skip_blanks(const char *at, bool *saw_newline)
{
    for (;;) {
        if (isspace((unsigned char)*at)) {
            *saw_newline |= *at == '\n' || *at == '\r';
            at++;
        } else if (splice_length(at)) {
            at += splice_length(at);
        } else if (at[0] == '/' && at[1] == '*') {
            const char *end = strstr(at + 2, "*/");
            at = end ? end + 2 : strchr(at, '\0');
        } else if (at[0] == '/' && at[1] == '/') {
            while (*at && *at != '\n' && *at != '\r')
                at += splice_length(at) ? splice_length(at) : 1;
        } else if (*at == '\xef' && starts_with(at, "\xef\xbb\xbf")) {
            at += 3;
        } else {
            return at;
        }
    }
}

static size_t token_length(const char *text)
{
    static const char *const operators[] = {"<<=", ">>=", "...", "->", "++", "--", "<<", ">>", "<=", ">=", "==", "!=",
                                            "&&",  "||",  "+=",  "-=", "*=", "/=", "%=", "&=", "|=", "^=", "##"};
    size_t length = 1;
    if (isdigit((unsigned char)text[*text == '.'])) {
        while (is_in_name(text[length]) || text[length] == '.' ||
               ((text[length] == '+' || text[length] == '-') && strchr("eEpP", text[length - 1])))
            length++;
    } else if (is_in_name(*text)) {
        while (is_in_name(text[length]))
            length++;
    } else if (*text == '"' || *text == '\'') {
        while (text[length] && text[length] != *text && text[length] != '\n')
            length += text[length] == '\\' && text[length + 1] ? 2 : 1;
        length += text[length] == *text;
    } else {
        for (size_t i = 0; i < LENGTH(operators); i++) {
            if (*text == *operators[i] && starts_with(text, operators[i]))
                return strlen(operators[i]);
        }
    }
    return length;
}

struct token token_at(const char *text)
{
    struct token token = {0};
    token.start = skip_blanks(text, &token.starts_line);
    token.length = *token.start ? token_length(token.start) : 0;
    return token;
}

bool token_is(struct token token, const char *spelling)
{
    return token.length == strlen(spelling) && memcmp(token.start, spelling, token.length) == 0;
}

bool token_is_identifier(struct token token)
{
    return is_in_name(*token.start) && !isdigit((unsigned char)*token.start);
}

bool has_token(const char *start, const char *end, const char *spelling)
{
    for (struct token token = token_at(start); token.length && token.start < end; token = token_after(token))
        if (token_is(token, spelling))
            return true;
    return false;
}
