/* Memory that is known by its address: SVM and Intel's USM. Each allocation is a buffer that nobody else sees. */
#include "driver.h"

static cl_mem allocations;

static void *allocate(cl_context context, cl_uint usm_type, size_t size, cl_uint alignment, cl_int *status)
{
    if (alignment > ALIGNMENT || (alignment & (alignment - 1)))
        return refuse(status, CL_INVALID_VALUE);
    cl_mem memory = clCreateBuffer(context, 0, size, NULL, status);
    if (!memory)
        return NULL;
    memory->usm_type = usm_type;
    lock();
    memory->next_shared = allocations;
    allocations = memory;
    unlock();
    return memory->bytes;
}

/* With the lock held: the link to the allocation around `pointer`, or the null one that ends the list. */
static cl_mem *find(const void *pointer)
{
    cl_mem *link = &allocations;
    while (*link && (uintptr_t)pointer - (uintptr_t)(*link)->bytes >= (*link)->size)
        link = &(*link)->next_shared;
    return link;
}

static cl_mem allocation_of(const void *pointer)
{
    lock();
    cl_mem memory = *find(pointer);
    unlock();
    return memory;
}

static struct side range(const void *pointer, size_t size)
{
    cl_mem memory = allocation_of(pointer);
    size_t room = memory ? (size_t)(memory->bytes + memory->size - (const char *)pointer) : MAX_ALLOCATION;
    return (struct side){pointer && size <= room ? CL_SUCCESS : CL_INVALID_VALUE, memory, .start = (char *)pointer};
}

static struct side shared_range(const void *pointer, size_t size)
{
    struct side side = range(pointer, size);
    return side.memory ? side : (struct side){.error = CL_INVALID_VALUE};
}

void *clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment)
{
    return allocate(context, CL_MEM_TYPE_UNKNOWN_INTEL, size, alignment, NULL);
}

void *clHostMemAllocINTEL(cl_context context, const cl_mem_properties_intel *properties, size_t size, cl_uint alignment,
                          cl_int *status)
{
    return allocate(context, CL_MEM_TYPE_HOST_INTEL, size, alignment, status);
}

void *clDeviceMemAllocINTEL(cl_context context, cl_device_id device, const cl_mem_properties_intel *properties,
                            size_t size, cl_uint alignment, cl_int *status)
{
    return allocate(context, CL_MEM_TYPE_DEVICE_INTEL, size, alignment, status);
}

void *clSharedMemAllocINTEL(cl_context context, cl_device_id device, const cl_mem_properties_intel *properties,
                            size_t size, cl_uint alignment, cl_int *status)
{
    return allocate(context, CL_MEM_TYPE_SHARED_INTEL, size, alignment, status);
}

/* Commands in flight keep the bytes alive. */
cl_int clMemFreeINTEL(cl_context context, void *pointer)
{
    if (!is(context, CONTEXT))
        return CONTEXT;
    lock();
    cl_mem *link = find(pointer);
    cl_mem memory = *link && (*link)->bytes == pointer ? *link : NULL;
    if (memory)
        *link = memory->next_shared;
    unlock();
    drop(memory);
    return memory || !pointer ? CL_SUCCESS : CL_INVALID_VALUE;
}

void clSVMFree(cl_context context, void *pointer)
{
    clMemFreeINTEL(context, pointer);
}

typedef void(CL_CALLBACK *free_callback)(cl_command_queue, cl_uint, void *[], void *);

struct deferred_free {
    free_callback function;
    void *data;
    cl_uint count;
    void *pointers[];
};

static void CL_CALLBACK free_now(cl_event event, cl_int status, void *data)
{
    struct deferred_free *deferred = data;
    if (deferred->function)
        deferred->function(event->queue, deferred->count, deferred->pointers, deferred->data);
    for (cl_uint i = 0; !deferred->function && i < deferred->count; i++)
        clSVMFree(event->object.context, deferred->pointers[i]);
}

static void discard(cl_event event, void *deferred)
{
    free(deferred);
}

cl_int clEnqueueSVMFree(cl_command_queue queue, cl_uint count, void *pointers[], free_callback function, void *data,
                        WAITS)
{
    if (!pointers != !count)
        return CL_INVALID_VALUE;
    struct deferred_free *deferred = malloc(sizeof *deferred + count * sizeof *pointers);
    if (!deferred)
        return CL_OUT_OF_HOST_MEMORY;
    *deferred = (struct deferred_free){function, data, count};
    for (cl_uint i = 0; i < count; i++)
        deferred->pointers[i] = pointers[i];
    cl_event own = NULL;
    cl_int status = enqueue(queue, &(struct command){.type = CL_COMMAND_SVM_FREE}, wait_count, waits, &own);
    if (status == CL_SUCCESS)
        status = callback_add(&own->object.destructors, (void (*)(void))discard, deferred);
    if (status == CL_SUCCESS)
        status = clSetEventCallback(own, CL_COMPLETE, free_now, deferred);
    else
        free(deferred);
    if (event && status == CL_SUCCESS)
        *event = own;
    else
        drop(own);
    return status;
}

cl_int clGetMemAllocInfoINTEL(cl_context context, const void *pointer, QUERY)
{
    if (!is(context, CONTEXT))
        return CONTEXT;
    cl_mem memory = allocation_of(pointer);
    const struct answer answers[] = {
        VALUE(CL_MEM_ALLOC_TYPE_INTEL, cl_uint, memory ? memory->usm_type : CL_MEM_TYPE_UNKNOWN_INTEL),
        VALUE(CL_MEM_ALLOC_BASE_PTR_INTEL, void *, memory ? memory->bytes : NULL),
        VALUE(CL_MEM_ALLOC_SIZE_INTEL, size_t, memory ? memory->size : 0),
    };
    return REPLY(answers);
}

#define COPY(name, type)                                                                                  \
    cl_int name(cl_command_queue queue, cl_bool blocking, void *to, const void *from, size_t size, WAITS) \
    {                                                                                                     \
        return ENQUEUE(type, blocking, range(from, size), range(to, size), .region = {size, 1, 1});       \
    }
COPY(clEnqueueSVMMemcpy, CL_COMMAND_SVM_MEMCPY)
COPY(clEnqueueMemcpyINTEL, CL_COMMAND_MEMCPY_INTEL)

#define FILL(name, type)                                                                                        \
    cl_int name(cl_command_queue queue, void *to, const void *pattern, size_t pattern_size, size_t size, WAITS) \
    {                                                                                                           \
        struct command command = {type, .to = shared_range(to, size), .region = {size, 1, 1}};                  \
        return enqueue_fill(queue, &command, pattern, pattern_size, wait_count, waits, event);                  \
    }
FILL(clEnqueueSVMMemFill, CL_COMMAND_SVM_MEMFILL)
FILL(clEnqueueMemFillINTEL, CL_COMMAND_MEMFILL_INTEL)

cl_int clEnqueueMemsetINTEL(cl_command_queue queue, void *to, cl_int value, size_t size, WAITS)
{
    return clEnqueueMemFillINTEL(queue, to, &(char){(char)value}, 1, size, wait_count, waits, event);
}

cl_int clEnqueueSVMMap(cl_command_queue queue, cl_bool blocking, cl_map_flags flags, void *pointer, size_t size, WAITS)
{
    return ENQUEUE(CL_COMMAND_SVM_MAP, blocking, .from = shared_range(pointer, size));
}

cl_int clEnqueueSVMUnmap(cl_command_queue queue, void *pointer, WAITS)
{
    return ENQUEUE(CL_COMMAND_SVM_UNMAP, .from = shared_range(pointer, 0));
}

cl_int clEnqueueSVMMigrateMem(cl_command_queue queue, cl_uint count, const void **pointers, const size_t *sizes,
                              cl_mem_migration_flags flags, WAITS)
{
    return count && pointers ? ENQUEUE(.type = CL_COMMAND_SVM_MIGRATE_MEM) : CL_INVALID_VALUE;
}

cl_int clEnqueueMigrateMemINTEL(cl_command_queue queue, const void *pointer, size_t size, cl_mem_migration_flags flags,
                                WAITS)
{
    return ENQUEUE(CL_COMMAND_MIGRATEMEM_INTEL, .from = shared_range(pointer, size));
}

cl_int clEnqueueMemAdviseINTEL(cl_command_queue queue, const void *pointer, size_t size, cl_mem_advice_intel advice,
                               WAITS)
{
    return ENQUEUE(CL_COMMAND_MEMADVISE_INTEL, .from = shared_range(pointer, size));
}
