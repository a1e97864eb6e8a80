/* Which pointers can only lead into the kernel's stable inputs; see struct twin_wishes. */
#pragma once

#include "rewrite/rewriter.h"

/* Once the functions are reached. */
void find_stable_pointers(struct rewriter *rewriter);

/* Of a pointer or an array, which may be NULL. */
bool leads_to_stable_input(const struct node *pointer);
