/* How much device memory the checks inside kernels may take. The program's own memory always comes first. */
#pragma once

#include "objects/context.h"
#include "objects/memory.h"

/* Shadows together get at most half of what the program's buffers and images leave of the smallest device. False if
 * these bytes are more than that, or than one allocation may have. */
bool shadow_budget_take(struct context *context, size_t bytes);
void shadow_budget_give_back(struct context *context, size_t bytes);

/* Counts a new root of the program's. Returns false if the shadows now have more than their share. */
bool shadow_budget_count(struct memory *root);
