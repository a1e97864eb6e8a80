/* Freed blocks are held back for a while. Only so is it certain that nothing else has their addresses. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Takes a block in. Returns one that must now really be freed, possibly the same, or NULL. */
void *quarantine_exchange(void *block, size_t size);

/* Hands all blocks to `release`. False if there were none. */
bool quarantine_drain(void (*release)(void *));
