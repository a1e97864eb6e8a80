/* Buffers, sub-buffers and pipes. */
#include "driver.h"

enum {
    DEVICE_ACCESS = CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY,
    HOST_ACCESS = CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS,
    NEEDS_POINTER = CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR,
    PLACEMENT = NEEDS_POINTER | CL_MEM_ALLOC_HOST_PTR,
};

bool is_buffer(cl_mem memory)
{
    return is(memory, MEMORY) && memory->type == CL_MEM_OBJECT_BUFFER;
}

static void destroy_memory(void *handle)
{
    free(((cl_mem)handle)->storage);
}

static cl_int check_creation(cl_mem_flags flags, size_t size, const void *host)
{
    if (__builtin_popcountll(flags & DEVICE_ACCESS) > 1 || __builtin_popcountll(flags & HOST_ACCESS) > 1 ||
        ((flags & CL_MEM_USE_HOST_PTR) && (flags & PLACEMENT) != CL_MEM_USE_HOST_PTR))
        return CL_INVALID_VALUE;
    if (size == 0 || size > MAX_ALLOCATION)
        return CL_INVALID_BUFFER_SIZE;
    if (!host != !(flags & NEEDS_POINTER))
        return CL_INVALID_HOST_PTR;
    return size > settings.max_alloc ? CL_MEM_OBJECT_ALLOCATION_FAILURE : CL_SUCCESS;
}

cl_mem memory_create(void *parent, cl_mem_object_type type, cl_mem_flags flags, size_t size, void *host, cl_int *status)
{
    cl_int error = is(parent, CONTEXT) ? check_creation(flags, size, host) : CONTEXT;
    cl_mem memory =
        error ? refuse(status, error) : object_create(MEMORY, sizeof *memory, parent, destroy_memory, status);
    if (!memory)
        return NULL;
    memory->type = type;
    memory->flags = flags;
    memory->size = size;
    if (flags & CL_MEM_USE_HOST_PTR) {
        memory->bytes = memory->host = host;
        return memory;
    }
    memory->storage = calloc(1, size + ALIGNMENT);
    if (!memory->storage) {
        drop(memory);
        return refuse(status, CL_OUT_OF_HOST_MEMORY);
    }
    memory->bytes = (char *)memory->storage + -(uintptr_t)memory->storage % ALIGNMENT;
    if (host)
        memcpy(memory->bytes, host, size);
    return memory;
}

static void destroy_view(void *handle)
{
    cl_mem view = handle, parent = view->object.parent;
    lock();
    for (cl_mem *link = &parent->first_view; *link;) {
        cl_mem other = *link;
        if (settings.fragile_views && view->offset < other->offset && other->offset < view->offset + view->size)
            abort();
        if (other == view)
            *link = view->next_view;
        else
            link = &other->next_view;
    }
    unlock();
}

cl_mem memory_view(cl_mem parent, cl_mem_object_type type, cl_mem_flags flags, cl_buffer_region region, cl_int *status)
{
    if ((flags & PLACEMENT) || size_add(region.origin, region.size) > parent->size)
        return refuse(status, CL_INVALID_VALUE);
    cl_mem view = object_create(MEMORY, sizeof *view, parent, destroy_view, status);
    if (!view)
        return NULL;
    cl_mem_flags inherited =
        PLACEMENT | (flags & DEVICE_ACCESS ? 0 : DEVICE_ACCESS) | (flags & HOST_ACCESS ? 0 : HOST_ACCESS);
    view->type = type;
    view->flags = flags | (parent->flags & inherited);
    view->offset = region.origin;
    view->size = region.size;
    view->bytes = parent->bytes + region.origin;
    view->host = parent->host ? view->bytes : NULL;
    lock();
    view->next_view = parent->first_view;
    parent->first_view = view;
    unlock();
    return view;
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *status)
{
    return memory_create(context, CL_MEM_OBJECT_BUFFER, flags, size, host, status);
}

cl_mem clCreateBufferWithProperties(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags,
                                    size_t size, void *host, cl_int *status)
{
    return clCreateBuffer(context, flags, size, host, status);
}

cl_mem clCreateBufferNV(cl_context context, cl_mem_flags flags, cl_bitfield nv_flags, size_t size, void *host,
                        cl_int *status)
{
    return clCreateBuffer(context, flags, size, host, status);
}

cl_mem clImportMemoryARM(cl_context context, cl_mem_flags flags, const cl_import_properties_arm *properties, void *host,
                         size_t size, cl_int *status)
{
    return clCreateBuffer(context, flags | CL_MEM_USE_HOST_PTR, size, host, status);
}

cl_mem clCreateSubBuffer(cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type, const void *info,
                         cl_int *status)
{
    const cl_buffer_region *region = info;
    if (!is_buffer(parent) || is(parent->object.parent, MEMORY))
        return refuse(status, MEMORY);
    if (type != CL_BUFFER_CREATE_TYPE_REGION || !region)
        return refuse(status, CL_INVALID_VALUE);
    if (region->size == 0)
        return refuse(status, CL_INVALID_BUFFER_SIZE);
    if (region->origin % ALIGNMENT)
        return refuse(status, CL_MISALIGNED_SUB_BUFFER_OFFSET);
    return memory_view(parent, CL_MEM_OBJECT_BUFFER, flags, *region, status);
}

cl_int clGetMemObjectInfo(cl_mem memory, QUERY)
{
    if (!is(memory, MEMORY))
        return MEMORY;
    void *parent = memory->object.parent;
    const struct answer answers[] = {
        VALUE(CL_MEM_REFERENCE_COUNT, cl_uint, memory->object.references),
        VALUE(CL_MEM_CONTEXT, cl_context, memory->object.context),
        VALUE(CL_MEM_TYPE, cl_mem_object_type, memory->type),
        VALUE(CL_MEM_FLAGS, cl_mem_flags, memory->flags),
        VALUE(CL_MEM_SIZE, size_t, memory->size),
        VALUE(CL_MEM_OFFSET, size_t, memory->offset),
        VALUE(CL_MEM_HOST_PTR, void *, memory->host),
        VALUE(CL_MEM_MAP_COUNT, cl_uint, memory->map_count),
        VALUE(CL_MEM_ASSOCIATED_MEMOBJECT, cl_mem, is(parent, MEMORY) ? parent : NULL),
        VALUE(CL_MEM_USES_SVM_POINTER, cl_bool, CL_FALSE),
        {CL_MEM_PROPERTIES, 0, NULL},
    };
    return REPLY(answers);
}

cl_mem clCreatePipe(cl_context context, cl_mem_flags flags, cl_uint packet_size, cl_uint packets,
                    const cl_pipe_properties *properties, cl_int *status)
{
    size_t size = size_multiply(packet_size, packets);
    if (size == 0)
        return refuse(status, CL_INVALID_PIPE_SIZE);
    cl_mem pipe = memory_create(context, CL_MEM_OBJECT_PIPE, flags, size, NULL, status);
    if (pipe) {
        pipe->element = packet_size;
        pipe->extent[0] = packets;
    }
    return pipe;
}

cl_int clGetPipeInfo(cl_mem pipe, QUERY)
{
    if (!is(pipe, MEMORY) || pipe->type != CL_MEM_OBJECT_PIPE)
        return MEMORY;
    const struct answer answers[] = {
        VALUE(CL_PIPE_PACKET_SIZE, cl_uint, (cl_uint)pipe->element),
        VALUE(CL_PIPE_MAX_PACKETS, cl_uint, (cl_uint)pipe->extent[0]),
    };
    return REPLY(answers);
}
