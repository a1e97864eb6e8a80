/* Creates buffers and SVM with their zones, and releases them. */
#include "instrument/guard/padding.h"

#include "base/allocate.h"
#include "base/sizes.h"
#include "driver/driver.h"
#include "instrument/guard/check_layout.h"
#include "instrument/guard/poison.h"
#include "instrument/hidden_references.h"
#include "report/config/options.h"
#include "report/report.h"
#include "validate/api/driver_error.h"

#include <string.h>

enum {
    LEAST_ALIGNMENT = 128, /* that of long16 */
    PAGE = 4096,           /* buffers of this size keep this alignment, which images and pinned transfers may need */
};

/* With any other, the driver may have to place the memory in a way that padding would spoil. */
static const cl_mem_flags plain_flags = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY |
                                        CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR | CL_MEM_HOST_WRITE_ONLY |
                                        CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS;

struct padded_size {
    size_t alignment, zone, front, total;
};

bool guards_are_on_host(const struct context *context)
{
    bool is_on_host = context->platform->quirks.uses_host_memory_in_place;
    for (size_t i = 0; is_on_host && i < context->device_count; i++)
        is_on_host = context->devices[i]->limits.execution & CL_EXEC_NATIVE_KERNEL;
    return is_on_host;
}

/* False if some device could not hold it. */
static bool lay_out(const struct context *context, size_t size, size_t alignment, struct padded_size *layout)
{
    size_t limit = SIZE_MAX / 2;
    alignment = size_max(alignment, size < PAGE ? LEAST_ALIGNMENT : PAGE);
    for (size_t i = 0; i < context->device_count; i++) {
        alignment = size_max(alignment, context->devices[i]->limits.alignment);
        limit = size_min(limit, context->devices[i]->limits.allocation);
    }
    layout->alignment = alignment;
    layout->zone = guard_choose_zone(size);
    layout->front = size_round_up(layout->zone, alignment);
    layout->total = size_round_up(size_add(layout->front + layout->zone, size), alignment);
    return layout->total <= limit;
}

static struct guard *begin(struct call *call, size_t size, size_t alignment, struct padded_size *layout)
{
    /* Neighbours differ in their patterns, so that a kernel that copies one zone to another shows. */
    static _Thread_local unsigned created;
    if (call->is_invalid || !call->context || !size || memory_ran_out() ||
        !lay_out(call->context, size, alignment, layout))
        return NULL;
    struct guard *guard = guard_create(call->context);
    if (guard) {
        guard_set_zone(guard, layout->zone, size);
        guard->front = layout->front;
        guard->pattern_start = created++ * PATTERN_WORD % PATTERN_PERIOD;
        driver_is_muted = true;
    }
    return guard;
}

static void drop_front_zone(struct guard *guard, struct padded_size *layout)
{
    layout->total -= layout->front;
    guard->front = layout->front = 0;
}

static struct guard *end(struct call *call, struct guard *guard, void *result)
{
    driver_is_muted = false;
    call->result = result;
    if (!result)
        guard_drop(guard);
    return result ? guard : NULL;
}

static cl_mem create(const struct guard *guard, const cl_mem_properties *properties, cl_mem_flags flags, size_t size,
                     void *host_ptr)
{
    cl_context context = LOAD(guard->context->object.handle);
    return properties ? driver.clCreateBufferWithProperties(context, properties, flags, size, host_ptr, NULL)
                      : driver.clCreateBuffer(context, flags, size, host_ptr, NULL);
}

/* Not from allocate(): that the application asks for more than there is does not put holes in the records. */
static char *create_block(const struct padded_size *layout, size_t size, const void *contents)
{
    char *block = aligned_alloc(layout->alignment, layout->total);
    if (block && contents)
        memcpy(block + layout->front, contents, size);
    else if (block && options.poison)
        memset(block + layout->front, POISON, size);
    return block;
}

static cl_mem create_on_host(struct guard *guard, const struct padded_size *layout, const cl_mem_properties *properties,
                             cl_mem_flags flags, size_t size, const void *contents)
{
    guard->added_flags = CL_MEM_USE_HOST_PTR;
    guard->host_block = create_block(layout, size, contents);
    flags = (flags ? flags : CL_MEM_READ_WRITE) & ~(cl_mem_flags)(CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR);
    if (!guard->host_block)
        return NULL;
    return create(guard, properties, flags | CL_MEM_USE_HOST_PTR, size, guard->host_block + layout->front);
}

static cl_uint context_references(const struct context *context)
{
    cl_uint count = 0;
    (void)QUERY(count, driver.clGetContextInfo, LOAD(context->object.handle), CL_CONTEXT_REFERENCE_COUNT);
    return count;
}

static cl_mem create_as_sub_buffer(struct guard *guard, const struct padded_size *layout,
                                   const cl_mem_properties *properties, cl_mem_flags flags, size_t size,
                                   const void *contents)
{
    bool is_filled = contents || options.poison;
    char *block = is_filled ? create_block(layout, size, contents) : NULL;
    guard->added_flags = is_filled && !contents ? CL_MEM_COPY_HOST_PTR : 0;
    cl_mem outer = NULL, inner = NULL;
    if (block || !is_filled)
        outer = create(guard, properties, flags | guard->added_flags, layout->total, block);
    free(block);
    cl_uint references = context_references(guard->context);
    if (outer)
        inner = driver.clCreateSubBuffer(outer, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                         &(cl_buffer_region){layout->front, size}, NULL);
    if (inner) {
        driver.clRetainMemObject(inner);
        (void)QUERY(guard->outer_references, driver.clGetMemObjectInfo, outer, CL_MEM_REFERENCE_COUNT);
        guard->outer = outer;
        guard->inner = inner;
        guard->outer_size = layout->total;
        guard->shows_in_context = context_references(guard->context) > references;
        hidden_references_add(&guard->context->object, guard->shows_in_context);
    } else if (outer) {
        driver.clReleaseMemObject(outer);
    }
    return inner;
}

/* The check writes the zones of a read-only buffer too, and a GPU might have protected its pages. */
static bool may_protect_pages(const struct context *context)
{
    bool may_protect = false;
    for (size_t i = 0; i < context->device_count; i++)
        may_protect |= !(context->devices[i]->limits.type & CL_DEVICE_TYPE_CPU);
    return may_protect && !context->platform->quirks.read_only_memory_is_writable;
}

static bool allows_padding(const struct context *context, const cl_mem_properties *properties, cl_mem_flags flags)
{
    bool may_refuse_images = context->platform->quirks.refuses_image_of_sub_buffer && context->loosest.images &&
                             !guards_are_on_host(context);
    return !may_refuse_images && context->platform->version >= (properties ? 300 : 110) &&
           !((flags & CL_MEM_READ_ONLY) && may_protect_pages(context));
}

struct guard *pad_buffer(struct call *call, const cl_mem_properties *properties, cl_mem_flags flags, size_t size,
                         const void *contents)
{
    struct padded_size layout;
    if ((flags & ~plain_flags) || !contents != !(flags & CL_MEM_COPY_HOST_PTR) || !call->context ||
        !allows_padding(call->context, properties, flags))
        return NULL;
    struct guard *guard = begin(call, size, 0, &layout);
    if (!guard)
        return NULL;
    if (call->context->platform->quirks.misplaces_images_of_sub_buffers && call->context->loosest.images)
        drop_front_zone(guard, &layout);
    return end(call, guard,
               (guards_are_on_host(call->context) ? create_on_host : create_as_sub_buffer)(guard, &layout, properties,
                                                                                           flags, size, contents));
}

struct guard *pad_svm(struct call *call, cl_svm_mem_flags flags, size_t size, cl_uint alignment)
{
    struct padded_size layout;
    bool has_svm = call->context && call->context->platform->version >= 200;
    struct guard *guard = has_svm ? begin(call, size, alignment, &layout) : NULL;
    if (!guard)
        return NULL;
    /* A buffer may be made over this memory, and drivers need only take the start of an allocation for that. */
    if (!call->context->platform->quirks.takes_inner_svm_pointers)
        drop_front_zone(guard, &layout);
    char *block = driver.clSVMAlloc(LOAD(call->context->object.handle), flags, layout.total, alignment);
    guard->svm_block = block;
    return end(call, guard, block ? block + layout.front : NULL);
}

void note_unpadded(struct memory *memory)
{
    report_count_unguarded();
    struct context *context = memory->object.context;
    struct guard *guard = memory == memory->root && context && !guard_of(memory) ? guard_create(context) : NULL;
    if (guard)
        guard_attach(guard, memory);
}

cl_buffer_region prepare_sub_buffer(const struct memory *parent, cl_buffer_region region)
{
    struct guard *guard = guard_of(parent);
    if (!atomic_exchange(&guard->has_sub_buffers, true) && guard_spans_devices(guard))
        report_count_unguarded();
    bool is_inside = size_add(region.origin, region.size) <= parent->size;
    return (cl_buffer_region){size_add(region.origin, is_inside ? guard->front : guard->outer_size), region.size};
}

static void CL_CALLBACK drop_guard(cl_mem buffer, void *guard)
{
    (void)buffer;
    guard_drop(guard);
}

void release_padding(struct memory *memory)
{
    struct guard *guard = guard_of(memory);
    if (!guard)
        return;
    sleeping_lock_acquire(&guard->release_lock, LOCK_RANK_OUTERMOST);
    bool was_released = guard->is_released;
    guard->is_released = true;
    sleeping_lock_release(&guard->release_lock);
    if (was_released || !guard->host_block)
        return;
    /* A callback is the last resort, because PoCL 7 then destroys the buffer later, on another thread. */
    cl_mem buffer = LOAD(memory->object.handle);
    cl_uint references = 0;
    if (!QUERY(references, driver.clGetMemObjectInfo, buffer, CL_MEM_REFERENCE_COUNT) || references > 1)
        driver.clSetMemObjectDestructorCallback(buffer, drop_guard, guard_hold(guard));
}
