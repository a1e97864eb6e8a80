#include "instrument/guard/padding.h"

#include "base/allocate.h"
#include "base/sizes.h"
#include "driver/driver.h"
#include "instrument/guard/poison.h"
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

struct layout {
    size_t alignment, front, total;
};

bool guards_are_on_host(const struct context *context)
{
    bool is_on_host = context->platform->quirks.uses_host_memory_in_place;
    for (size_t i = 0; is_on_host && i < context->device_count; i++)
        is_on_host = context->devices[i]->limits.execution & CL_EXEC_NATIVE_KERNEL;
    return is_on_host;
}

static size_t round_up(size_t size, size_t alignment)
{
    return size_multiply(size_add(size, alignment - 1) / alignment, alignment);
}

/* False if some device could not hold it. */
static bool lay_out(const struct context *context, size_t size, size_t alignment, struct layout *layout)
{
    size_t limit = SIZE_MAX / 2;
    alignment = size_max(alignment, size < PAGE ? LEAST_ALIGNMENT : PAGE);
    for (size_t i = 0; i < context->device_count; i++) {
        alignment = size_max(alignment, context->devices[i]->limits.alignment);
        limit = size_min(limit, context->devices[i]->limits.allocation);
    }
    layout->alignment = alignment;
    layout->front = round_up(options.guard_size, alignment);
    layout->total = round_up(size_add(layout->front + options.guard_size, size), alignment);
    return layout->total <= limit;
}

static struct guard *begin(struct call *call, size_t size, size_t alignment, struct layout *layout)
{
    /* Neighbours differ in their patterns, so that a kernel that copies one zone to another shows. */
    static _Thread_local unsigned next_phase;
    if (!options.features.guard_zones || call->is_invalid || !call->context || !size || memory_ran_out() ||
        !lay_out(call->context, size, alignment, layout))
        return NULL;
    struct guard *guard = guard_create(call->context);
    if (guard) {
        guard->zone_size = options.guard_size;
        guard->front = layout->front;
        guard->phase = next_phase++;
        driver_is_muted = true;
    }
    return guard;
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
static char *create_block(const struct layout *layout, size_t size, const void *contents)
{
    char *block = aligned_alloc(layout->alignment, layout->total);
    if (block && contents)
        memcpy(block + layout->front, contents, size);
    else if (block && options.poison)
        memset(block + layout->front, POISON, size);
    return block;
}

static cl_mem create_on_host(struct guard *guard, const struct layout *layout, const cl_mem_properties *properties,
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

static cl_mem create_as_sub_buffer(struct guard *guard, const struct layout *layout,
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
        guard->context->hidden_children += guard->shows_in_context;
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
    struct layout layout;
    if ((flags & ~plain_flags) || !contents != !(flags & CL_MEM_COPY_HOST_PTR) || !call->context ||
        !allows_padding(call->context, properties, flags))
        return NULL;
    struct guard *guard = begin(call, size, 0, &layout);
    if (!guard)
        return NULL;
    return end(call, guard,
               (guards_are_on_host(call->context) ? create_on_host : create_as_sub_buffer)(guard, &layout, properties,
                                                                                           flags, size, contents));
}

struct guard *pad_svm(struct call *call, cl_svm_mem_flags flags, size_t size, cl_uint alignment)
{
    struct layout layout;
    bool has_svm = call->context && call->context->platform->version >= 200;
    struct guard *guard = has_svm ? begin(call, size, alignment, &layout) : NULL;
    if (!guard)
        return NULL;
    /* A buffer may be made over this memory, and drivers need only take the start of an allocation for that. */
    if (!call->context->platform->quirks.takes_inner_svm_pointers) {
        layout.total -= layout.front;
        guard->front = layout.front = 0;
    }
    char *block = driver.clSVMAlloc(LOAD(call->context->object.handle), flags, layout.total, alignment);
    guard->svm_block = block;
    return end(call, guard, block ? block + layout.front : NULL);
}

void attach_guard(struct memory *memory, struct guard *guard)
{
    if (!memory)
        return;
    if (options.features.guard_zones && !(guard && guard->zone_size))
        report_count_unguarded();
    if (options.features.guard_zones && !guard && memory == memory->root && memory->object.context)
        guard = guard_create(memory->object.context);
    memory->guard = guard;
}

void note_sub_buffer(struct guard *guard)
{
    if (!atomic_exchange(&guard->has_sub_buffers, true) && guard_is_divided(guard))
        report_count_unguarded();
}

static void CL_CALLBACK drop_guard(cl_mem buffer, void *guard)
{
    (void)buffer;
    guard_drop(guard);
}

void release_padding(struct memory *memory)
{
    struct guard *guard = memory->guard;
    if (!guard)
        return;
    lock_acquire(&guard->loan);
    bool was_released = guard->is_released;
    guard->is_released = true;
    lock_release(&guard->loan);
    if (was_released || !guard->host_block)
        return;
    /* A callback is the last resort, because PoCL 7 then destroys the buffer later, on another thread. */
    cl_mem buffer = LOAD(memory->object.handle);
    cl_uint references = 0;
    if (!QUERY(references, driver.clGetMemObjectInfo, buffer, CL_MEM_REFERENCE_COUNT) || references > 1)
        driver.clSetMemObjectDestructorCallback(buffer, drop_guard, guard_hold(guard));
}

void *surrender_svm(struct memory *allocation)
{
    char *block = allocation->guard ? atomic_exchange(&allocation->guard->svm_block, NULL) : NULL;
    return block ? block : LOAD(allocation->object.handle);
}
