/* Freed blocks are held back for a while, because only then is it certain that nothing else has their addresses. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* `release` really frees a block. */
void quarantine_start(void (*release)(void *));

/* Takes a block in, and releases an older one, or this one if it cannot be held. `size` is its real size. */
void quarantine_add(void *block, size_t size);

/* Releases all blocks. False if there were none. */
bool quarantine_drain(void);

/* For a process whose memory is limited: releases all blocks, and from now on holds only a few small ones. */
void quarantine_shrink(void);
bool quarantine_has_shrunk(void);

/* Shrinks if the process has a limit on its address space or data. */
void quarantine_follow_limits(void);
