/* Stores by the host where it has no mapping: past the end of one, and in coarse-grained SVM. */
#include "order/commands.h"

#include <string.h>

static void require_maps_in_place(void)
{
    cl_device_type type = 0;
    char name[128] = "";
    clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL);
    if (!(type & CL_DEVICE_TYPE_CPU) || strstr(name, "llvmpipe"))
        scenario_skip("the device's mappings are copies");
}

SCENARIO(store_past_a_part, .rule = "map/overrun", .says = {"16 bytes of the buffer", "at least 4 past"}, .full = true)
{
    require_maps_in_place();
    cl_mem buffer = plain_buffer();
    FILL(queue, buffer, NO_WAIT, NULL);
    cl_int *view = MAP_PART(buffer, CL_MAP_WRITE, 64, 16);
    view[faulty ? 4 : 3] = -1;
    BLAME(UNMAP(buffer, view));
    clFinish(queue);
}

SCENARIO(store_past_the_buffer, .rule = "map/overrun", .full = true)
{
    require_maps_in_place();
    cl_mem buffer = plain_buffer();
    cl_int *view = MAP(buffer, CL_MAP_WRITE_INVALIDATE_REGION);
    view[faulty ? COUNT : COUNT - 1] = 0x12345678;
    BLAME(UNMAP(buffer, view));
    clFinish(queue);
}

static void store_zeros_past_a_counter(bool faulty)
{
    cl_mem counter = make_buffer(CL_MEM_READ_WRITE, sizeof(cl_uint));
    void *view = MAP_PART(counter, CL_MAP_WRITE, 0, sizeof(cl_uint));
    memcpy(view, &(cl_ulong){7}, faulty ? sizeof(cl_ulong) : sizeof(cl_uint));
    BLAME(UNMAP(counter, view));
    clFinish(queue);
}

SCENARIO(zeros_past_the_buffer, .rule = "map/overrun", .full = true)
{
    require_maps_in_place();
    store_zeros_past_a_counter(faulty);
}

SCENARIO(zeros_past_a_copy, .rule = "map/overrun", .full = true, .driver = "nvidia")
{
    store_zeros_past_a_counter(faulty);
}

SCENARIO(neighbouring_bytes_change_legally)
{
    cl_mem buffer = make_buffer(CL_MEM_READ_WRITE, 2 * (size_t)BYTES);
    cl_int *low = MAP(buffer, CL_MAP_WRITE), *high = MAP_PART(buffer, CL_MAP_WRITE, BYTES, BYTES);
    high[0] = 1;
    UNMAP(buffer, low);
    low = MAP(buffer, CL_MAP_WRITE);
    high[0] = 2;
    UNMAP(buffer, low);
    UNMAP(buffer, high);
    low = MAP(buffer, CL_MAP_WRITE);
    clEnqueueWriteBuffer(queue, buffer, CL_TRUE, BYTES, sizeof(cl_int), &(cl_int){3}, NO_WAIT, NULL);
    UNMAP(buffer, low);
    clFinish(queue);
}

static void store(cl_int *shared, size_t index, bool maps)
{
    if (maps)
        SVM_MAP(shared, CL_MAP_WRITE);
    shared[index] = 0x12345678;
    if (maps)
        SVM_UNMAP(shared);
}

SCENARIO(new_svm_written, .rule = "map/unmapped-svm-written", .says = {"after this clSVMAlloc"}, .full = true)
{
    require_maps_in_place();
    cl_int *shared = make_svm(BYTES);
    store(shared, 5, !faulty);
    BLAME(SVM_FILL(queue, shared, NO_WAIT, NULL));
    clFinish(queue);
}

SCENARIO(svm_written_between_commands, .rule = "map/unmapped-svm-written", .says = {"after this clEnqueueSVMMemFill"},
         .full = true)
{
    require_maps_in_place();
    cl_int *shared = make_svm(BYTES);
    SVM_FILL(queue, shared, NO_WAIT, NULL);
    clFinish(queue);
    store(shared, COUNT - 1, !faulty);
    BLAME(SVM_FILL(queue, shared, NO_WAIT, NULL));
    clFinish(queue);
}

SCENARIO(fine_grained_svm_needs_no_map)
{
    cl_int *shared = make_fine_svm(BYTES);
    store(shared, 0, false);
    SVM_FILL(queue, shared, NO_WAIT, NULL);
    clFinish(queue);
}

SCENARIO(svm_reached_through_a_stored_pointer)
{
    cl_int *target = make_svm(BYTES), **table = make_svm(BYTES);
    cl_kernel kernel = make_kernel("kernel void k(global ulong *table) { *(global int *)table[0] = 0x1234; }");
    SVM_MAP(table, CL_MAP_WRITE);
    table[0] = target;
    SVM_UNMAP(table);
    clSetKernelArgSVMPointer(kernel, 0, table);
    clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof target, &target);
    clEnqueueTask(queue, kernel, NO_WAIT, NULL);
    SVM_MAP(target, CL_MAP_READ);
    EXPECT(target[0] == 0x1234);
    SVM_UNMAP(target);
    clFinish(queue);
}
