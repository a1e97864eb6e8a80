/* The front end does one job and exits, so it need not free. When memory runs out it exits, and these never fail. */
#pragma once

#include "base/allocate.h"
#include "base/text.h"

#define NEW(type, count) ((type *)must(allocate(count, sizeof(type))))

/* A growing array. Start from {0}. */
#define LIST(type)              \
    struct {                    \
        type *items;            \
        size_t count, capacity; \
    }

#define APPEND(list, ...)                                                                                     \
    do {                                                                                                      \
        (list).items = must(reserve((list).items, &(list).capacity, (list).count + 1, sizeof *(list).items)); \
        (list).items[(list).count] = (__VA_ARGS__);                                                           \
        (list).count++;                                                                                       \
    } while (0)

_Noreturn void exit_for_lack_of_memory(void);

__attribute__((returns_nonnull)) static inline void *must(void *memory)
{
    if (!memory)
        exit_for_lack_of_memory();
    return memory;
}

char *copy_text(const char *bytes, size_t length);
PRINTF_LIKE(1) char *format(const char *format, ...);
bool starts_with(const char *text, const char *prefix);

/* From its start. */
struct text read_descriptor(int descriptor);

/* False if it cannot be opened. */
bool read_file(const char *path, struct text *text);
