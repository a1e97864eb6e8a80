/* The replies to type probes, kept between runs in $XDG_CACHE_HOME/focal. Any failure is only a miss. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Leaves `data` zeroed on a miss. */
bool probe_cache_read(uint64_t key, void *data, size_t size);
void probe_cache_write(uint64_t key, const void *data, size_t size);
