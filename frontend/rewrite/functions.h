/* A function's checked copy has a new name, and takes the context, the path of calls and its pointers' bounds. The
 * original stays as a prototype, for `sizeof` and `__typeof__`. */
#pragma once

#include "rewrite/rewriter.h"

const char *name_of_copy(const struct function *function);

/* Pragmas about floating point must stay at the very start of the body. */
unsigned end_of_leading_pragmas(const struct rewriter *rewriter, const struct function *function);

/* Returns what goes between those and the closing brace of the copy. */
const char *copy_body(struct rewriter *rewriter, struct function *function);

/* Writes all before the body or the semicolon. `more` are the kernel's further parameters. */
void put_heading(struct rewriter *rewriter, const struct function_text *text, const char *more);

void emit_call(struct rewriter *rewriter, struct node *call);
void emit_kernel_return(struct rewriter *rewriter, struct node *statement);
