/* Asks the preloaded tracker or AddressSanitizer about heap blocks. */
#include "host/heap/heap.h"

#include "base/macros.h"
#include "host/dwarf/symbolize.h"
#include "host/stack/peek.h"
#include "report/unchecked.h"

#include <dlfcn.h>
#include <string.h>

enum { SANITIZER_DEPTH = 16 };

typedef size_t stack_getter(const void *address, void **trace, size_t capacity, int *thread);

const struct heap_tracker *heap_tracker;

static struct {
    const char *(*locate)(const void *address, char *name, size_t capacity, void **start, size_t *size);
    stack_getter *allocation_stack, *free_stack;
} sanitizer;

static bool is_tracker_blind;

void heap_ignore_library_of(uintptr_t function)
{
    const struct module *module = heap_tracker ? module_at(function) : NULL;
    if (module)
        heap_tracker->ignore(module->start, module->end);
}

__attribute__((constructor)) static void find_heap_interfaces(void)
{
    const struct heap_tracker *preloaded = dlsym(RTLD_DEFAULT, HEAP_TRACKER_NAME);
    if (preloaded && preloaded->attach(site_capture))
        heap_tracker = preloaded;
    sanitizer.allocation_stack = (stack_getter *)dlsym(RTLD_DEFAULT, "__asan_get_alloc_stack");
    sanitizer.free_stack = (stack_getter *)dlsym(RTLD_DEFAULT, "__asan_get_free_stack");
    if (sanitizer.allocation_stack && sanitizer.free_stack)
        sanitizer.locate = (__typeof__(sanitizer.locate))dlsym(RTLD_DEFAULT, "__asan_locate_address");
    dlerror();
    is_tracker_blind = preloaded && !heap_is_tracked();
}

/* The closing summary is written after all destructors. */
__attribute__((destructor)) static void report_unchecked_blocks(void)
{
    struct heap_tracker_status status = heap_tracker ? heap_tracker->status() : (struct heap_tracker_status){0};
    if (is_tracker_blind)
        report_unchecked("heap blocks", "the program has a sanitizer or an allocator that hides them", NULL);
    if (status.may_have_stale_records)
        report_unchecked("the sizes of heap blocks",
                         "a library frees memory past the heap tracker, as one loaded with RTLD_DEEPBIND can", NULL);
    if (status.holds_few_blocks)
        report_unchecked("most uses of freed heap blocks",
                         "the process's memory is limited, so that freed blocks could not be held back", NULL);
    if (status.has_run_out)
        report_unchecked("some heap blocks", "the heap tracker ran out of memory", NULL);
}

static bool find_in_sanitizer(uintptr_t address, struct heap_block *block)
{
    void *start = NULL, *frame;
    size_t size = 0;
    char name[1];
    const char *kind = sanitizer.locate(as_pointer(address), name, sizeof name, &start, &size);
    if (!kind || strcmp(kind, "heap") != 0 || address - (uintptr_t)start >= size)
        return false;
    *block = (struct heap_block){.start = (uintptr_t)start, .size = size};
    block->freed = sanitizer.free_stack(start, &frame, 1, NULL) > 0;
    return true;
}

bool heap_is_tracked(void)
{
    return heap_tracker || sanitizer.locate;
}

bool heap_records_are_exact(void)
{
    return heap_tracker && !heap_tracker->status().may_have_stale_records;
}

bool heap_find(uintptr_t address, bool watch, struct heap_block *block)
{
    if (heap_tracker)
        return heap_tracker->find(address, watch, block) && (block->freed || heap_records_are_exact());
    return sanitizer.locate && find_in_sanitizer(address, block);
}

/* The sanitizer's addresses are those of the calls, and the first is in its own allocator. */
static const struct site *site_from_sanitizer(stack_getter *get, const struct heap_block *block)
{
    void *trace[SANITIZER_DEPTH];
    struct point *points[SANITIZER_DEPTH];
    size_t count = get(as_pointer(block->start), trace, LENGTH(trace), NULL), depth = 0;
    while (depth + 1 < count && (points[depth] = point_at((uintptr_t)trace[depth + 1] + 1)))
        depth++;
    return site_of_points(points, depth);
}

/* The tracker has one frame, which says nothing if it is inside operator new or std::vector. */
static const struct site *site_from_tracker(uintptr_t return_address)
{
    struct point *point = point_at(return_address);
    if (!point)
        return NULL;
    symbolize(point);
    const struct source_frame *outermost = point->frame_count ? &point->frames[point->frame_count - 1] : NULL;
    return outermost && outermost->location.file && !outermost->is_library_code ? site_of_points(&point, 1) : NULL;
}

const struct site *heap_block_allocated_at(const struct heap_block *block)
{
    return heap_tracker ? site_from_tracker(block->allocated_by)
                        : site_from_sanitizer(sanitizer.allocation_stack, block);
}

const struct site *heap_block_freed_at(const struct heap_block *block)
{
    if (block->freed_at)
        return block->freed_at;
    return heap_tracker ? site_from_tracker(block->freed_by) : site_from_sanitizer(sanitizer.free_stack, block);
}
