/* Whether a launch has a root to itself. Only then does a change in bytes that are not the layer's own, those around a
 * sub-buffer or in a read-only buffer, say anything about the kernel. */
#pragma once

#include "call/command.h"
#include "instrument/guard/guard.h"

/* A kernel's pointer parameter that is not declared read-only, whatever the flags of its memory say. */
bool is_writable_parameter(const struct access *access);

/* Around the driver's call, for every command. One that meets another counts as a conflict on their root. */
void exclusive_use_enter(const struct command *command);
void exclusive_use_leave(const struct command *command);

/* Between those two. If true, the command is alone for as long as the root's conflicts stay at `*conflicts`. */
bool exclusive_use_begins(const struct command *command, struct memory *root, unsigned *conflicts);
bool exclusive_use_has_lasted(const struct guard *guard, unsigned conflicts);
