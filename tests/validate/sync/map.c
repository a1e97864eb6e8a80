/* Maps, unmaps, and what may be done between them. */
#include "order/commands.h"

SCENARIO(kernel_on_mapped_buffer, .rule = "map/in-use", .says = {"'in'", "bytes 0 to 1023", "mapped for writing"})
{
    cl_mem in = plain_buffer();
    cl_kernel kernel = make_copy_kernel(in, plain_buffer());
    void *view = MAP(in, faulty ? CL_MAP_WRITE : CL_MAP_READ);
    BLAME(LAUNCH(queue, kernel));
    UNMAP(in, view);
    clFinish(queue);
}

SCENARIO(write_under_read_mapping, .rule = "map/in-use", .says = {"mapped for reading"})
{
    cl_mem parent = make_buffer(CL_MEM_READ_WRITE, 2 * (size_t)BYTES), high = make_sub_buffer(parent, BYTES, BYTES);
    void *view = MAP_PART(parent, CL_MAP_READ, faulty ? 4 : 0, BYTES);
    BLAME(FILL(queue, high, NO_WAIT, NULL));
    UNMAP(parent, view);
    clFinish(queue);
}

SCENARIO(mapped_image, .rule = "map/in-use", .says = {"the image"})
{
    cl_mem image = make_image(CL_MEM_READ_WRITE, 16, 8, 0);
    size_t zero[3] = {0}, right[3] = {faulty ? 7 : 8, 0, 0}, half[3] = {8, 8, 1}, pitch;
    void *view = clEnqueueMapImage(queue, image, CL_TRUE, CL_MAP_WRITE, zero, half, &pitch, NULL, NO_WAIT, NULL, NULL);
    BLAME(clEnqueueFillImage(queue, image, (cl_float[4]){0}, right, half, NO_WAIT, NULL));
    UNMAP(image, view);
    clFinish(queue);
}

SCENARIO(unmap_on_another_queue, .rule = "sync/race", .says = {"clEnqueueUnmapMemObject"})
{
    cl_command_queue other = make_queue(0);
    cl_mem buffer = plain_buffer();
    UNMAP(buffer, MAP(buffer, CL_MAP_WRITE));
    BLAME(COPY(faulty ? other : queue, buffer, plain_buffer(), NO_WAIT, NULL));
    finish_both(other);
}

SCENARIO(unmap_behind_gated_kernel, .rule = "map/in-use", .leaks = true, .says = {"'copy'", "ordered after it"})
{
    cl_command_queue chosen = faulty ? queue : make_queue(0);
    cl_mem in = plain_buffer();
    cl_event gate = make_gate();
    void *view = MAP(in, CL_MAP_WRITE);
    BLAME(RUN(chosen, make_copy_kernel(in, plain_buffer()), AFTER(gate), NULL));
    UNMAP(in, view);
    faulty ? clFlush(queue) : clFinish(queue);
    clSetUserEventStatus(gate, CL_COMPLETE);
    clFinish(chosen);
}

SCENARIO(svm_mapped_past_the_kernels_pointer, .rule = "sync/shared-allocation", .says = {"bytes 1024 to 2047"})
{
    cl_int *low = make_svm(2 * (size_t)BYTES), *high = low + COUNT;
    cl_kernel kernel = make_kernel("kernel void k(global const int *in) {}");
    clSetKernelArgSVMPointer(kernel, 0, faulty ? low : high);
    SVM_MAP(faulty ? high : low, CL_MAP_WRITE);
    BLAME(LAUNCH(queue, kernel));
    SVM_UNMAP(faulty ? high : low);
    clFinish(queue);
}

SCENARIO(kernel_may_write_mapping, .rule = "map/maybe-written")
{
    cl_mem in = plain_buffer();
    cl_kernel kernel = make_kernel(faulty ? "kernel void k(global int *in) { if (*in) in[1] = 1; }"
                                          : "kernel void k(global int *in) { if (*in) return; }");
    SET_ARGUMENT(kernel, 0, in);
    void *view = MAP(in, CL_MAP_READ);
    BLAME(LAUNCH(queue, kernel));
    UNMAP(in, view);
    clFinish(queue);
}

SCENARIO(write_mappings_overlap, .rule = "map/overlap", .dangerous = true, .says = {"bytes 0 to 511"})
{
    cl_mem buffer = plain_buffer();
    void *low = MAP_PART(buffer, CL_MAP_WRITE, 0, 512);
    void *high = BLAME(MAP_PART(buffer, CL_MAP_WRITE_INVALIDATE_REGION, faulty ? 508 : 512, 512));
    UNMAP(buffer, low);
    UNMAP(buffer, high);
    clFinish(queue);
}

SCENARIO(unmap_of_moved_pointer, .rule = "map/not-mapped", .driver = "plain", .says = {"16 bytes into"})
{
    cl_mem buffer = plain_buffer();
    char *view = MAP(buffer, CL_MAP_READ);
    BLAME(UNMAP(buffer, view + (faulty ? 16 : 0)));
    clFinish(queue);
}

SCENARIO(unmap_twice, .rule = "map/not-mapped", .dangerous = true, .says = {"unmapped already"})
{
    cl_mem buffer = plain_buffer();
    void *first = MAP(buffer, CL_MAP_READ), *second = faulty ? first : MAP(buffer, CL_MAP_READ);
    UNMAP(buffer, first);
    BLAME(UNMAP(buffer, second));
    clFinish(queue);
}

SCENARIO(released_while_mapped, .rule = "map/released", .leaks = true)
{
    cl_mem buffer = clCreateBuffer(context, CL_MEM_ALLOC_HOST_PTR, BYTES, NULL, NULL);
    void *view = MAP(buffer, CL_MAP_WRITE);
    if (!faulty)
        UNMAP(buffer, view);
    BLAME(clReleaseMemObject(buffer));
    clFinish(queue);
}

SCENARIO(write_through_read_mapping, .rule = "map/read-only-written", .full = true, .leaks = true)
{
    cl_mem buffer = plain_buffer();
    cl_event mapped;
    cl_map_flags flags = faulty ? CL_MAP_READ : CL_MAP_READ | CL_MAP_WRITE;
    FILL(queue, buffer, NO_WAIT, NULL);
    cl_int *view = clEnqueueMapBuffer(queue, buffer, CL_FALSE, flags, 0, BYTES, NO_WAIT, &mapped, NULL);
    clWaitForEvents(1, &mapped);
    view[COUNT - 1]++;
    BLAME(UNMAP(buffer, view));
    clFinish(queue);
}

SCENARIO(kernel_on_mapped_svm, .rule = "map/in-use", .says = {"SVM allocation"})
{
    void *shared = make_svm(BYTES);
    cl_kernel kernel = make_kernel("kernel void k(global const int *in) {}");
    clSetKernelArgSVMPointer(kernel, 0, shared);
    SVM_MAP(shared, faulty ? CL_MAP_WRITE : CL_MAP_READ);
    BLAME(LAUNCH(queue, kernel));
    SVM_UNMAP(shared);
    clFinish(queue);
}

SCENARIO(svm_mappings_overlap, .rule = "map/overlap", .dangerous = true)
{
    cl_int *low = make_svm(2 * (size_t)BYTES), *high = low + COUNT - faulty;
    SVM_MAP(low, CL_MAP_WRITE);
    BLAME(SVM_MAP(high, CL_MAP_WRITE));
    SVM_UNMAP(low);
    SVM_UNMAP(high);
    clFinish(queue);
}

SCENARIO(svm_unmapped_twice, .rule = "map/not-mapped", .dangerous = true)
{
    skip_on("NVIDIA", "the driver does not count mappings of SVM");
    void *shared = make_svm(BYTES);
    for (int maps = faulty ? 1 : 2; maps > 0; maps--)
        SVM_MAP(shared, CL_MAP_READ);
    SVM_UNMAP(shared);
    BLAME(SVM_UNMAP(shared));
    clFinish(queue);
}

SCENARIO(svm_freed_while_mapped, .rule = "map/released", .says = {"freed while"})
{
    void *shared = loose_svm();
    SVM_MAP(shared, CL_MAP_READ);
    SVM_MAP(shared, CL_MAP_WRITE);
    if (!faulty)
        SVM_UNMAP(shared);
    clFinish(queue);
    BLAME(clSVMFree(context, shared));
}

SCENARIO(write_through_svm_read_mapping, .rule = "map/read-only-written", .full = true)
{
    cl_int *shared = make_svm(BYTES);
    SVM_FILL(queue, shared, NO_WAIT, NULL);
    SVM_MAP(shared, faulty ? CL_MAP_READ : CL_MAP_WRITE);
    shared[3] = 1;
    BLAME(SVM_UNMAP(shared));
    clFinish(queue);
}
