/* CL_MEM_IMMUTABLE_EXT. */
#include "validate/calls.h"

#define HAS_EXTENSION .driver = "extension=cl_ext_immutable_memory_objects", .leaks = true

enum { IMMUTABLE = 1 << 6 };

static cl_int data[COUNT];

static cl_mem table(bool is_immutable)
{
    return make_buffer(is_immutable ? IMMUTABLE : CL_MEM_READ_ONLY, BYTES);
}

SCENARIO(writable_too, .rule = "param/flags", .says = {"CL_MEM_READ_WRITE | CL_MEM_IMMUTABLE_EXT"}, HAS_EXTENSION)
{
    cl_mem_flags access = faulty ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY;
    BLAME(clCreateBuffer(context, IMMUTABLE | CL_MEM_COPY_HOST_PTR | access, BYTES, data, NULL));
}

SCENARIO(without_contents, .rule = "param/flags", .says = {"needs CL_MEM_COPY_HOST_PTR"}, HAS_EXTENSION)
{
    BLAME(clCreateBuffer(context, IMMUTABLE | (faulty ? 0 : CL_MEM_USE_HOST_PTR), BYTES, faulty ? NULL : data, NULL));
}

SCENARIO(written_through_a_sub_buffer, .rule = "param/immutable", HAS_EXTENSION)
{
    cl_mem part = make_sub_buffer(table(faulty), 0, BYTES / 2);
    BLAME(clEnqueueWriteBuffer(queue, part, CL_TRUE, 0, BYTES / 2, data, 0, NULL, NULL));
}

SCENARIO(copied_to, .rule = "param/immutable", HAS_EXTENSION)
{
    cl_mem sides[] = {table(true), new_buffer()};
    BLAME(clEnqueueCopyBuffer(queue, sides[faulty], sides[!faulty], 0, 0, BYTES, 0, NULL, NULL));
}

SCENARIO(mapped_for_writing, .rule = "param/immutable", HAS_EXTENSION)
{
    cl_mem buffer = table(true);
    cl_map_flags flags = faulty ? CL_MAP_WRITE : CL_MAP_READ;
    void *bytes = BLAME(clEnqueueMapBuffer(queue, buffer, CL_TRUE, flags, 0, BYTES, 0, NULL, NULL, NULL));
    clEnqueueUnmapMemObject(queue, buffer, bytes, 0, NULL, NULL);
}

SCENARIO(writable_view, .rule = "param/flags", .says = {"writable view"}, HAS_EXTENSION)
{
    cl_mem_flags flags = faulty ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY;
    BLAME(clCreateSubBuffer(table(true), flags, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){0, 4}, NULL));
}

SCENARIO(read_by_two_queues_at_once, HAS_EXTENSION)
{
    cl_kernel kernel = make_kernel("kernel void look(global int *table) { hidden(table); }");
    cl_mem buffer = table(true);
    SET_ARGUMENT(kernel, 0, buffer);
    EXPECT(LAUNCH(queue, kernel) == CL_SUCCESS && LAUNCH(make_queue(0), kernel) == CL_SUCCESS);
}

/* As on AMD's older drivers, where it is CL_MEM_USE_PERSISTENT_MEM_AMD. */
SCENARIO(same_bit_without_the_extension, .driver = "plain", .leaks = true)
{
    cl_mem buffer = clCreateBuffer(context, IMMUTABLE | CL_MEM_READ_WRITE, BYTES, NULL, NULL);
    EXPECT(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, BYTES, data, 0, NULL, NULL) == CL_SUCCESS);
}
