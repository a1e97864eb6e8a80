/* An allocator that fails the layer's requests on demand. */
#include "failing_heap.h"

#include "base/macros.h"

#include <dlfcn.h>
#include <errno.h>
#include <search.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static struct shortage planned;
static unsigned count;

void shortage_plan(struct shortage shortage)
{
    planned = shortage;
}

bool shortage_has_struck(void)
{
    return count > planned.first;
}

/* dladdr() is slow, so the answers are kept. */
static bool is_in_library(void *code)
{
    static struct answer {
        void *code;
        bool is_inside;
    } answers[251];
    struct answer *answer = &answers[(uintptr_t)code % LENGTH(answers)];
    Dl_info info;
    if (answer->code != code)
        *answer = (struct answer){code, dladdr(code, &info) && strstr(info.dli_fname, planned.library)};
    return answer->is_inside;
}

static bool fails(void *caller)
{
    if (!planned.library || !is_in_library(caller))
        return false;
    unsigned number = count++;
    if (number < planned.first || (number > planned.first && !planned.lasts))
        return false;
    errno = ENOMEM;
    return true;
}

#define INTERPOSE(function, parameters, ...)                                  \
    void *function parameters                                                 \
    {                                                                         \
        static __typeof__(&(function)) next;                                  \
        if (!next)                                                            \
            next = (__typeof__(next))dlsym(RTLD_NEXT, #function);             \
        return fails(__builtin_return_address(0)) ? NULL : next(__VA_ARGS__); \
    }

INTERPOSE(malloc, (size_t size), size)
INTERPOSE(calloc, (size_t elements, size_t size), elements, size)
INTERPOSE(realloc, (void *old, size_t size), old, size)
INTERPOSE(reallocarray, (void *old, size_t elements, size_t size), old, elements, size)
INTERPOSE(aligned_alloc, (size_t alignment, size_t size), alignment, size)
INTERPOSE(tsearch, (const void *key, void **root, int (*compare)(const void *, const void *)), key, root, compare)
