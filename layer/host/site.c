#include "host/site.h"

#include "host/demangle.h"
#include "host/python.h"
#include "host/stack.h"
#include "host/symbolize.h"

#include <string.h>

const struct site *site_capture(const struct caller *caller)
{
    struct host_thread *thread = host_thread();
    const struct stack *stack = thread ? stack_capture(thread, caller) : NULL;
    if (UNLIKELY(!stack))
        return NULL;
    const struct site *script = UNLIKELY(stack->binding) ? python_site(thread, stack->binding) : NULL;
    return script ? script : stack->site;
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

static size_t copy_frames(const struct site *site, bool from_user_line, struct location *frames, size_t capacity)
{
    size_t depth = useful_depth(site), count = 0;
    for (size_t i = 0; i < depth && count < capacity; i++) {
        struct point *point = site->points[i];
        symbolize(point);
        for (size_t j = 0; j < point->frame_count && count < capacity; j++) {
            struct location location = point->frames[j].location;
            if (count == 0 && from_user_line && point->frames[j].foreign)
                continue;
            if (location.function && point->module)
                location.function = demangle(location.function);
            frames[count++] = location;
        }
    }
    return count;
}

size_t site_resolve(const struct site *site, struct location *frames, size_t capacity)
{
    if (!site)
        return 0;
    size_t count = copy_frames(site, true, frames, capacity);
    return count ? count : copy_frames(site, false, frames, capacity);
}
