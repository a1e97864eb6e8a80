/* Fills the dispatch table, and hands out extension functions. */
#include "driver.h"

#include <stdio.h>

typedef void (*function)(void);

/* Stand-ins for the function that "error=" names. Every parameter in OpenCL is passed like a pointer, so only the
 * result and the position of errcode_ret tell two functions apart. */
static cl_int fail_STATUS(void)
{
    return settings.error;
}

static void *fail_POINTER(void)
{
    return NULL;
}

#define CREATOR(position, ...)                                        \
    static void *fail_CREATOR_##position(__VA_ARGS__, cl_int *status) \
    {                                                                 \
        return refuse(status, settings.error);                        \
    }
#define FOUR(x) void *x##1, void *x##2, void *x##3, void *x##4
CREATOR(2, void *a)
CREATOR(3, void *a, void *b)
CREATOR(4, void *a, void *b, void *c)
CREATOR(5, FOUR(a))
CREATOR(6, FOUR(a), void *b)
CREATOR(7, FOUR(a), void *b, void *c)
CREATOR(8, FOUR(a), void *b, void *c, void *d)
CREATOR(9, FOUR(a), FOUR(b))
CREATOR(10, FOUR(a), FOUR(b), void *c)
CREATOR(12, FOUR(a), FOUR(b), void *c, void *d, void *e)

static void too_new(void)
{
    fputs("fake driver: a function newer than the platform was called\n", stderr);
    abort();
}

static const struct entry {
    const char *name;
    function implementation, failing;
    unsigned version; /* 0 for an extension */
    size_t offset;
} entries[] = {
#define ENTRY_AS(name, version, shape, implementation) \
    {#name, (function)(implementation), (function)fail_##shape, version, offsetof(cl_icd_dispatch, name)},
#define EXTENSION_AS(name, shape, implementation) {#name, (function)(implementation), (function)fail_##shape, 0, 0},
#define ENTRY(name, version, shape) ENTRY_AS(name, version, shape, name)
#define EXTENSION(name, shape) EXTENSION_AS(name, shape, name)
#include "entries.def"
};

cl_icd_dispatch dispatch;

static function choose(const struct entry *entry)
{
    if (entry->version > settings.version)
        return too_new;
    return strcmp(entry->name, settings.failing_function) == 0 ? entry->failing : entry->implementation;
}

__attribute__((constructor)) static void fill_table(void)
{
    settings_read();
    for (const struct entry *entry = entries; entry < entries + LENGTH(entries); entry++) {
        function chosen = choose(entry);
        if (entry->version)
            memcpy((char *)&dispatch + entry->offset, &chosen, sizeof chosen);
    }
}

void *clGetExtensionFunctionAddress(const char *name)
{
    for (const struct entry *entry = entries; name && entry < entries + LENGTH(entries); entry++) {
        if (!entry->version && strcmp(entry->name, name) == 0)
            return (void *)choose(entry);
    }
    return NULL;
}

void *clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *name)
{
    return is(platform, PLATFORM) ? clGetExtensionFunctionAddress(name) : NULL;
}
