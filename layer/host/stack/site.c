/* Captures call sites, and resolves them into lines. */
#include "host/stack/site.h"

#include "host/dwarf/demangle.h"
#include "host/dwarf/symbolize.h"
#include "host/stack/capture.h"
#include "host/stack/tail_call.h"

#include <string.h>

const struct site *site_capture(const struct caller *caller)
{
    struct host_thread *thread = host_thread();
    return thread ? site_on_thread(thread, caller) : NULL;
}

/* The C library's frames around main() and threads say nothing, and its debug information is slow to unpack. */
static size_t useful_depth(const struct site *site)
{
    size_t depth = site->depth;
    for (size_t i = depth; i-- > 1 && i + 4 > site->depth;) {
        const struct module *module = site->points[i]->module;
        if (module && (strstr(module->name, "libc.so") == module->name || strstr(module->name, "libpthread.so")))
            depth = i;
        else if (i + 1 < site->depth)
            break;
    }
    return depth;
}

struct resolution {
    struct location *frames;
    size_t count, capacity;
    bool skips_library_code;
};

static void add_frames(struct resolution *resolution, struct point *point)
{
    if (!point || resolution->count == resolution->capacity)
        return;
    symbolize(point);
    for (size_t i = 0; i < point->frame_count && resolution->count < resolution->capacity; i++) {
        struct location location = point->frames[i].location;
        if (resolution->count == 0 && resolution->skips_library_code && point->frames[i].is_library_code)
            continue;
        /* A line in a header of the system, such as the one that starts a std::thread, is no use as a caller. */
        if (resolution->count && point->frames[i].is_library_code)
            resolution->frames[resolution->count - 1].is_in_helper = false;
        if (location.function && point->module)
            location.function = demangle(location.function);
        resolution->frames[resolution->count++] = location;
    }
}

static size_t resolve(const struct site *site, struct resolution resolution)
{
    add_frames(&resolution, tail_call_behind(site->points[0]));
    for (size_t i = 0, depth = useful_depth(site); i < depth; i++)
        add_frames(&resolution, site->points[i]);
    return resolution.count;
}

size_t site_resolve(const struct site *site, struct location *frames, size_t capacity)
{
    if (!site)
        return 0;
    size_t count = resolve(site, (struct resolution){frames, 0, capacity, true});
    return count ? count : resolve(site, (struct resolution){frames, 0, capacity, false});
}
