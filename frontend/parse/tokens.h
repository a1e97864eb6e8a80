/* Splits text into tokens. libclang does that only for a text that it has parsed, and slowly. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct token {
    const char *start;
    size_t length;    /* 0 at the end of the text */
    bool starts_line; /* a newline that counts came before it */
};

/* The first token at or after `text`, past white space and comments. */
struct token token_at(const char *text);

static inline struct token token_after(struct token token)
{
    return token_at(token.start + token.length);
}

bool token_is(struct token token, const char *spelling);
bool token_is_identifier(struct token token);

/* Whether one that starts between the two is spelt so. */
bool has_token(const char *start, const char *end, const char *spelling);
