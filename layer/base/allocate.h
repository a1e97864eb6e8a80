/* The layer's own memory; release it with free(). These keep errno, and return NULL when memory has run out. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>

/* Zeroed. */
void *allocate(size_t count, size_t size);
void *duplicate(const void *bytes, size_t size);

/* For what a driver may use for as long as it likes. Never freed, and no leak to a leak checker. */
void *allocate_lasting(size_t size);

/* The same, from a small store that lets the layer finish what it has begun once memory has run out. */
void *allocate_in_emergency(size_t size);

/* Makes room for `count` elements. Returns the array, which may have moved, or NULL and leaves it as it was. */
void *reserve(void *array, size_t *capacity, size_t count, size_t size);

/* Once an allocation has failed the records have holes, and checks that reason from a missing record stay silent. */
bool memory_ran_out(void);

/* For a failure inside a library. */
void note_memory_ran_out(void);

/* `handler` is called at the first failure. It must not need memory. */
void on_memory_running_out(void (*handler)(void));
