/* libfocal_heap.so: records the blocks of whichever allocator the program uses, and changes nothing in their layout. */
#include "process.h"
#include "quarantine.h"
#include "table.h"

#include "base/macros.h"
#include "base/sizes.h"

#include <dlfcn.h>
#include <errno.h>
#include <malloc.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#define RETURN_ADDRESS ((uintptr_t)__builtin_return_address(0))
#define NEXT_FUNCTIONS(X) \
    X(free)               \
    X(realloc) X(calloc) X(posix_memalign) X(aligned_alloc) X(memalign) X(valloc) X(malloc_usable_size) X(malloc)

enum { LARGEST_MOVED_WHEN_DOUBLED = 1 << 20, LARGEST_MOVED_WHEN_WATCHED = 64 << 10, MAX_IGNORED_MODULES = 8 };

/* A sanitizer with an allocator of its own knows more than this library could. */
extern const char address_sanitizer[] __asm__("__asan_init") __attribute__((weak));
extern const char tagging_sanitizer[] __asm__("__hwasan_init") __attribute__((weak));
extern const char leak_sanitizer[] __asm__("__lsan_do_leak_check") __attribute__((weak));
extern const char memory_sanitizer[] __asm__("__msan_init") __attribute__((weak));
extern const char thread_sanitizer[] __asm__("__tsan_init") __attribute__((weak));

/* AddressSanitizer refuses to start after another library, which might hide allocations from it. This one hides none.
 */
EXPORTED const char *address_sanitizer_options(void) __asm__("__asan_default_options");
const char *address_sanitizer_options(void)
{
    return "verify_asan_link_order=0";
}

static struct {
#define DECLARE(name) __typeof__(name) *(name);
    NEXT_FUNCTIONS(DECLARE)
} next;

static bool tracking;
static _Thread_local bool paused __attribute__((tls_model("initial-exec"))); /* other models may allocate */
static atomic_uintptr_t last_serial;
static _Atomic(const struct site *(*)(const struct caller *)) capture_site; /* set once the layer is there */
static atomic_bool has_seen_stale_record, has_run_out;

static struct ignored_module {
    atomic_uintptr_t start, end;
} ignored_modules[MAX_IGNORED_MODULES];

/* An allocator that lacks malloc_usable_size() would have its blocks measured by the C library's. */
static bool can_measure_blocks(void)
{
    Dl_info allocator, measurer;
    return dladdr((void *)next.malloc, &allocator) && dladdr((void *)next.malloc_usable_size, &measurer) &&
           allocator.dli_fbase == measurer.dli_fbase;
}

static bool is_sanitized(void)
{
    return address_sanitizer || tagging_sanitizer || leak_sanitizer || memory_sanitizer || thread_sanitizer;
}

/* The first allocation comes before there is a second thread. False for one that dlsym makes, and can do without. */
static bool start(void)
{
    static bool starting;
    if (LIKELY(next.malloc) || starting)
        return next.malloc != NULL;
    starting = true;
#define LOOK_UP(name) next.name = (__typeof__(name) *)dlsym(RTLD_NEXT, #name);
    NEXT_FUNCTIONS(LOOK_UP)
    tracking = !is_sanitized() && can_measure_blocks() && table_create();
    return next.malloc != NULL;
}

static void add_record(const struct record *record)
{
    enum table_result result = table_add(record);
    if (UNLIKELY(result == TABLE_REPLACED))
        has_seen_stale_record = true;
    else if (UNLIKELY(result == TABLE_FULL))
        has_run_out = true;
}

/* Only plain allocations are left out. Aligned ones may be buffers, to which the program gets pointers. */
static bool is_ignored(uintptr_t return_address)
{
    for (const struct ignored_module *module = ignored_modules;
         module < ignored_modules + MAX_IGNORED_MODULES && module->end; module++) {
        if (return_address < module->end && return_address >= module->start)
            return true;
    }
    return false;
}

static void *track(void *block, size_t size, uintptr_t return_address)
{
    if (block && !paused) {
        uintptr_t serial = atomic_fetch_add_explicit(&last_serial, 1, memory_order_relaxed) + 1;
        add_record(&(struct record){
            .block = {.start = (uintptr_t)block, .size = size, .serial = serial, .allocated_by = return_address}});
    }
    return block;
}

static void release(void *block)
{
    struct record record;
    if (table_visit((uintptr_t)block, TABLE_REMOVE, 0, &record))
        next.free(block);
}

/* What is held back must not be why the program runs out of memory. */
static bool should_retry(const void *block, size_t size)
{
    return UNLIKELY(!block) && size && quarantine_drain();
}

/* Under a sanitizer the call is a jump, which leaves its stack traces as they were. */
#define ALLOCATE(size, call, is_plain)                                                                \
    do {                                                                                              \
        if (!start())                                                                                 \
            return NULL;                                                                              \
        if (!tracking)                                                                                \
            return call;                                                                              \
        void *block = call;                                                                           \
        if (should_retry(block, size))                                                                \
            block = call;                                                                             \
        return (is_plain) && is_ignored(RETURN_ADDRESS) ? block : track(block, size, RETURN_ADDRESS); \
    } while (0)

EXPORTED void *malloc(size_t size)
{
    ALLOCATE(size, next.malloc(size), true);
}

EXPORTED void *calloc(size_t nmemb, size_t size)
{
    ALLOCATE(size_multiply(nmemb, size), next.calloc(nmemb, size), true);
}

EXPORTED void *aligned_alloc(size_t alignment, size_t size)
{
    ALLOCATE(size, next.aligned_alloc(alignment, size), false);
}

EXPORTED void *memalign(size_t alignment, size_t size)
{
    ALLOCATE(size, next.memalign(alignment, size), false);
}

EXPORTED void *valloc(size_t size)
{
    ALLOCATE(size, next.valloc(size), false);
}

EXPORTED int posix_memalign(void **memptr, size_t alignment, size_t size)
{
    if (!start())
        return ENOMEM;
    if (!tracking)
        return next.posix_memalign(memptr, alignment, size);
    int error = next.posix_memalign(memptr, alignment, size);
    if (error == ENOMEM && should_retry(NULL, size))
        error = next.posix_memalign(memptr, alignment, size);
    if (!error)
        track(*memptr, size, RETURN_ADDRESS);
    return error;
}

/* The record may be stale, and describe an earlier block at this address. So only the allocator's size is acted on. */
__attribute__((noinline)) static void free_tracked(void *block, struct caller caller)
{
    struct record record;
    const struct site *(*capture)(const struct caller *) = capture_site;
    if (!table_visit((uintptr_t)block, capture ? TABLE_MARK_FREED : TABLE_REMOVE, caller.return_address, &record) ||
        !capture) {
        next.free(block);
        return;
    }
    if (record.block.freed) {
        release(block); /* A double free: the allocator gets both calls, and reacts as it would without the tracker. */
        next.free(block);
        return;
    }
    size_t size = next.malloc_usable_size(block);
    if (UNLIKELY(size < record.block.size)) {
        has_seen_stale_record = true;
        release(block);
        return;
    }
    if (record.watched)
        table_set_free_site(record.block.start, capture(&caller));
    quarantine_add(block, size);
}

EXPORTED void free(void *ptr)
{
    if (!ptr || !start())
        return;
    if (tracking)
        free_tracked(ptr, CALLER());
    else
        next.free(ptr);
}

/* A growing block is moved here, so that pointers to the old one are known as stale. That is done only while all the
 * copying stays in proportion to the block's size, or to the commands that use it. */
static bool should_move(const struct record *old, size_t size)
{
    if (!capture_site || old->block.freed || size <= old->block.size || quarantine_has_shrunk())
        return false;
    if (size / 2 >= old->block.size)
        return old->watched || old->block.size <= LARGEST_MOVED_WHEN_DOUBLED;
    return old->watched && old->block.size <= LARGEST_MOVED_WHEN_WATCHED;
}

static void *resize(void *block, size_t size, uintptr_t return_address)
{
    struct record old;
    bool known = block && table_visit((uintptr_t)block, TABLE_REMOVE, 0, &old);
    void *resized = next.realloc(block, size);
    if (should_retry(resized, size))
        resized = next.realloc(block, size);
    bool failed = !resized && size;
    if (!known || (!failed && (uintptr_t)resized != old.block.start))
        return track(resized, size, return_address);
    if (!failed)
        old.block.size = size;
    add_record(&old);
    return resized;
}

EXPORTED void *realloc(void *ptr, size_t size)
{
    if (!start())
        return NULL;
    if (!tracking)
        return next.realloc(ptr, size);
    struct record old;
    bool moves = ptr && table_visit((uintptr_t)ptr, TABLE_LOOK, 0, &old) && should_move(&old, size);
    void *moved = moves ? track(next.malloc(size), size, RETURN_ADDRESS) : NULL;
    if (!moved)
        return resize(ptr, size, RETURN_ADDRESS);
    memcpy(moved, ptr, size_min(next.malloc_usable_size(ptr), size));
    free_tracked(ptr, CALLER());
    return moved;
}

/* A program that asks may use all of the answer, so the record grows to it. */
EXPORTED size_t malloc_usable_size(void *ptr)
{
    struct record record;
    if (!ptr || !start())
        return 0;
    size_t size = next.malloc_usable_size(ptr);
    if (tracking && table_visit((uintptr_t)ptr, TABLE_LOOK, 0, &record) && size > record.block.size &&
        !record.block.freed && table_visit((uintptr_t)ptr, TABLE_REMOVE, 0, &record)) {
        record.block.size = size;
        add_record(&record);
    }
    return size;
}

/* The program may define allocation functions of its own, which come before these. */
static bool sees_allocations(void)
{
    struct record record;
    void *probe = malloc(1);
    volatile uintptr_t address = (uintptr_t)probe;
    bool seen = table_visit(address, TABLE_LOOK, 0, &record);
    uintptr_t serial = seen ? record.block.serial : 0;
    free(probe);
    return seen &&
           !(table_visit(address, TABLE_LOOK, 0, &record) && record.block.serial == serial && !record.block.freed);
}

static bool attach(const struct site *(*capture)(const struct caller *))
{
    if (!start() || !tracking || !sees_allocations())
        return false;
    quarantine_start(release);
    capture_site = capture;
    return true;
}

static void set_paused(bool is_paused)
{
    paused = is_paused;
}

static void ignore(uintptr_t start, uintptr_t end)
{
    for (size_t i = 0; i < MAX_IGNORED_MODULES; i++) {
        uintptr_t known = 0;
        if (atomic_compare_exchange_strong(&ignored_modules[i].start, &known, start))
            ignored_modules[i].end = end;
        if (!known || known == start)
            return;
    }
}

static struct heap_tracker_status status(void)
{
    return (struct heap_tracker_status){.may_have_stale_records = has_seen_stale_record || has_deeply_bound_library(),
                                        .holds_few_blocks = quarantine_has_shrunk(),
                                        .has_run_out = has_run_out};
}

EXPORTED const struct heap_tracker HEAP_TRACKER = {attach, table_find, set_paused, ignore, status};
