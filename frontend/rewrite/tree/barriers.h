/* Where a work-group waits for all its work-items. Any function that the whole group must call counts as a barrier. */
#pragma once

#include "rewrite/tree/tree.h"

/* For the functions that the kernel reaches, by number. The others need this first. */
void mark_functions_with_barriers(struct function *const *functions, size_t count);

bool is_group_call(const struct node *node);
bool has_barrier(const struct node *root);

/* The same, or anything else that may involve other work-items: sub-group functions, assembly, a compiler's own. */
bool may_wait(const struct node *root);

/* Whether those who take the jump pass over a barrier, or over another jump that does. */
bool skips_barrier(const struct node *jump);

/* Whether such a jump leads out of the statement. */
bool may_skip_barrier(const struct node *statement);
