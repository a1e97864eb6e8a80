/* Whole files, without signals: past RLIMIT_FSIZE a write would raise one. */
#pragma once

#include "base/text.h"

#include <stdint.h>

/* Fills `contents`, which must be empty. False unless it is a regular file of at most `most` bytes. */
bool read_whole_file(int descriptor, size_t most, struct text *contents);

/* Puts `size` bytes at `offset`. */
bool write_at(int descriptor, size_t offset, const void *bytes, size_t size);
