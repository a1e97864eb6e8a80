/* The parameters of buffers, images, pipes and SVM, and of the commands on them. */
#include "validate/calls.h"

enum { SIDE = 8, PIXEL = 4 * sizeof(cl_float), ROW = SIDE * PIXEL };

static const cl_image_format floats = {CL_RGBA, CL_FLOAT};
static const cl_image_desc square = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = SIDE, .image_height = SIDE};
static const size_t corner[3], whole[3] = {SIDE, SIDE, 1};
static cl_int data[4 * COUNT];

SCENARIO(read_into_null, .rule = "param/null-pointer", .says = {"ptr of clEnqueueReadBuffer is NULL"})
{
    cl_mem buffer = make_buffer(0, BYTES);
    cl_int status = BLAME(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, BYTES, faulty ? NULL : data, 0, NULL, NULL));
    EXPECT_ERROR(status, CL_INVALID_VALUE);
}

SCENARIO(value_for_pattern, .rule = "param/wild-pointer", .says = {"pattern", "0x2a"})
{
    cl_mem buffer = make_buffer(0, BYTES);
    cl_int value = 42;
    const void *pattern = faulty ? (void *)42 : &value;
    cl_int status = BLAME(clEnqueueFillBuffer(queue, buffer, pattern, sizeof value, 0, BYTES, 0, NULL, NULL));
    EXPECT_ERROR(status, CL_INVALID_VALUE);
    clFinish(queue);
}

SCENARIO(exclusive_flags, .rule = "param/flags", .says = {"CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY"}, .leaks = true)
{
    BLAME(clCreateBuffer(context, CL_MEM_READ_ONLY | (faulty ? CL_MEM_WRITE_ONLY : 0), BYTES, NULL, NULL));
}

SCENARIO(sub_buffer_allows_more, .rule = "param/flags", .says = {"created with CL_MEM_READ_ONLY"}, .leaks = true)
{
    cl_mem parent = make_buffer(CL_MEM_READ_ONLY, BYTES);
    cl_mem_flags flags = faulty ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY;
    cl_buffer_region half = {0, BYTES / 2};
    BLAME(clCreateSubBuffer(parent, flags, CL_BUFFER_CREATE_TYPE_REGION, &half, NULL));
}

SCENARIO(migration_flags, .rule = "param/flags", .says = {"0x80"})
{
    cl_mem buffer = make_buffer(0, BYTES);
    BLAME(clEnqueueMigrateMemObjects(queue, 1, &buffer, faulty ? 0x80 : 0, 0, NULL, NULL));
    clFinish(queue);
}

SCENARIO(atomics_without_fine_grain, .rule = "param/flags", .says = {"CL_MEM_SVM_ATOMICS"}, .driver = "plain")
{
    clSVMFree(context, BLAME(clSVMAlloc(context, faulty ? CL_MEM_SVM_ATOMICS : CL_MEM_READ_WRITE, BYTES, 0)));
}

SCENARIO(data_without_flag, .rule = "param/host-pointer", .says = {"neither"}, .leaks = true)
{
    BLAME(clCreateBuffer(context, faulty ? 0 : CL_MEM_COPY_HOST_PTR, BYTES, data, NULL));
}

SCENARIO(flag_without_data, .rule = "param/host-pointer", .says = {"CL_MEM_USE_HOST_PTR"}, .leaks = true)
{
    BLAME(clCreateBuffer(context, CL_MEM_USE_HOST_PTR, BYTES, faulty ? NULL : data, NULL));
}

SCENARIO(descriptor_for_host_pointer, .driver = "plain")
{
    const cl_mem_flags qualcomm = 1 << 29;
    long descriptor[2] = {0};
    cl_mem buffer = clCreateBuffer(context, CL_MEM_USE_HOST_PTR | qualcomm, BYTES, descriptor, NULL);
    EXPECT(buffer && clReleaseMemObject(buffer) == CL_SUCCESS);
}

SCENARIO(host_reads_hidden_buffer, .rule = "param/host-access", .says = {"CL_MEM_HOST_WRITE_ONLY", "created here"})
{
    cl_mem buffer = make_buffer(faulty ? CL_MEM_HOST_WRITE_ONLY : CL_MEM_HOST_READ_ONLY, BYTES);
    cl_int status = BLAME(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, BYTES, data, 0, NULL, NULL));
    EXPECT_ERROR(status, CL_INVALID_OPERATION);
}

SCENARIO(host_writes_through_sub_buffer, .rule = "param/host-access", .says = {"CL_MEM_HOST_NO_ACCESS"})
{
    cl_mem part = make_sub_buffer(make_buffer(faulty ? CL_MEM_HOST_NO_ACCESS : 0, BYTES), 0, BYTES);
    BLAME(clEnqueueWriteBuffer(queue, part, CL_TRUE, 0, BYTES, data, 0, NULL, NULL));
}

SCENARIO(empty_buffer, .rule = "param/size", .says = {"is 0"}, .leaks = true)
{
    BLAME(clCreateBuffer(context, 0, faulty ? 0 : 1, NULL, NULL));
}

SCENARIO(buffer_over_limit, .rule = "param/size", .says = {"268435457", "MAX_MEM_ALLOC_SIZE is 268435456"},
         .driver = "plain", .leaks = true)
{
    BLAME(clCreateBuffer(context, 0, faulty ? device_limit(CL_DEVICE_MAX_MEM_ALLOC_SIZE) + 1 : BYTES, NULL, NULL));
}

SCENARIO(pipe_packet_over_limit, .rule = "param/size", .says = {"1025", "PIPE_MAX_PACKET_SIZE is 1024"},
         .driver = "plain", .leaks = true)
{
    BLAME(clCreatePipe(context, 0, faulty ? 1025 : 1024, 4, NULL, NULL));
}

SCENARIO(region_without_depth, .rule = "param/region", .says = {"8 x 8 x 0"})
{
    cl_mem image = make_image(0, SIDE, SIDE, 0);
    size_t region[3] = {SIDE, SIDE, faulty ? 0 : 1};
    BLAME(clEnqueueReadImage(queue, image, CL_TRUE, corner, region, 0, 0, data, 0, NULL, NULL));
}

SCENARIO(read_pitch_in_pixels, .rule = "param/pitch", .says = {"row_pitch is 8", "128 bytes"}, .dangerous = true)
{
    cl_mem image = make_image(0, SIDE, SIDE, 0);
    BLAME(clEnqueueReadImage(queue, image, CL_TRUE, corner, whole, faulty ? SIDE : ROW, 0, data, 0, NULL, NULL));
}

SCENARIO(creation_pitch_in_pixels, .rule = "param/pitch", .says = {"is 8", "at least 128"}, .leaks = true,
         .dangerous = true)
{
    BLAME(clCreateImage2D(context, CL_MEM_COPY_HOST_PTR, &floats, SIDE, SIDE, faulty ? SIDE : ROW, data, NULL));
}

SCENARIO(pitch_without_data, .rule = "param/pitch", .says = {"no host_ptr"}, .leaks = true, .dangerous = true)
{
    BLAME(clCreateImage2D(context, 0, &floats, SIDE, SIDE, faulty ? ROW : 0, NULL, NULL));
}

SCENARIO(fill_of_elements, .rule = "param/pattern", .says = {"size is 10", "4 bytes"})
{
    cl_mem buffer = make_buffer(0, BYTES);
    cl_int zero = 0;
    BLAME(clEnqueueFillBuffer(queue, buffer, &zero, sizeof zero, 0, faulty ? 10 : 10 * sizeof zero, 0, NULL, NULL));
    clFinish(queue);
}

SCENARIO(pattern_of_three, .rule = "param/pattern", .says = {"pattern_size is 12"})
{
    BLAME(clEnqueueFillBuffer(queue, make_buffer(0, BYTES), data, faulty ? 12 : 16, 0, 48, 0, NULL, NULL));
    clFinish(queue);
}

SCENARIO(format_swapped, .rule = "param/image-format", .says = {"{CL_FLOAT, CL_RGBA}"}, .leaks = true,
         .dangerous = true)
{
    cl_image_format swapped = {CL_FLOAT, CL_RGBA};
    BLAME(clCreateImage(context, 0, faulty ? &swapped : &floats, &square, NULL, NULL));
}

SCENARIO(format_of_three_channels, .rule = "param/not-offered", .says = {"{CL_RGB, CL_FLOAT}"}, .leaks = true)
{
    skip_on("NVIDIA", "the driver accepts this format");
    cl_image_format format = {faulty ? CL_RGB : CL_RGBA, CL_FLOAT};
    BLAME(clCreateImage(context, 0, &format, &square, NULL, NULL));
}

SCENARIO(copy_between_formats, .rule = "param/image-format", .says = {"CL_UNORM_INT8"}, .leaks = true)
{
    cl_image_format format = {CL_RGBA, faulty ? CL_UNORM_INT8 : CL_FLOAT};
    cl_mem from = make_image(0, SIDE, SIDE, 0), to = clCreateImage(context, 0, &format, &square, NULL, NULL);
    BLAME(clEnqueueCopyImage(queue, from, to, corner, corner, whole, 0, NULL, NULL));
    clFinish(queue);
}

SCENARIO(format_of_another_device, .rule = "param/image-format", .says = {"Fake device 0", "{CL_RGBA, CL_FLOAT}"},
         .driver = "error=clEnqueueWriteImage:-10")
{
    cl_mem image = make_image(0, SIDE, SIDE, 0);
    if (faulty)
        BLAME(clEnqueueWriteImage(queue, image, CL_TRUE, corner, whole, 0, 0, data, 0, NULL, NULL));
}

SCENARIO(size_of_another_device, .rule = "param/image-shape", .says = {"8 x 8 x 1"},
         .driver = "error=clEnqueueWriteImage:-40")
{
    cl_mem image = make_image(0, SIDE, SIDE, 0);
    if (faulty)
        BLAME(clEnqueueWriteImage(queue, image, CL_TRUE, corner, whole, 0, 0, data, 0, NULL, NULL));
}

SCENARIO(image_too_wide, .rule = "param/image-shape", .says = {"image_width is 8193", "1 to 8192"}, .driver = "plain",
         .leaks = true)
{
    BLAME(clCreateImage2D(context, 0, &floats, faulty ? 8193 : 8192, 1, 0, NULL, NULL));
}

SCENARIO(image_without_type, .rule = "param/image-shape", .says = {"image_type"}, .leaks = true, .dangerous = true)
{
    cl_image_desc shape = square;
    shape.image_type = faulty ? 0 : shape.image_type;
    BLAME(clCreateImage(context, 0, &floats, &shape, NULL, NULL));
}

SCENARIO(mipmaps_without_extension, .rule = "param/image-shape", .says = {"num_mip_levels is 2"}, .driver = "plain",
         .leaks = true)
{
    cl_image_desc shape = square;
    shape.num_mip_levels = faulty ? 2 : 0;
    BLAME(clCreateImage(context, 0, &floats, &shape, NULL, NULL));
}

SCENARIO(odd_alignment, .rule = "param/value", .says = {"alignment is 24"}, .driver = "plain")
{
    clSVMFree(context, BLAME(clSVMAlloc(context, CL_MEM_READ_WRITE, BYTES, faulty ? 24 : 32)));
}

SCENARIO(svm_atomics_missing, .rule = "param/not-offered", .says = {"CL_MEM_SVM_ATOMICS"}, .driver = "plain")
{
    cl_svm_mem_flags flags = CL_MEM_SVM_FINE_GRAIN_BUFFER | (faulty ? CL_MEM_SVM_ATOMICS : 0);
    clSVMFree(context, BLAME(clSVMAlloc(context, flags, BYTES, 0)));
}

SCENARIO(every_supported_format, .rule = NULL)
{
    cl_image_format formats[256];
    cl_uint count = 0;
    clGetSupportedImageFormats(context, CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE2D, 256, formats, &count);
    EXPECT(count > 0 && count <= 256);
    while (count--) {
        cl_mem_flags flags = CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR;
        EXPECT(clReleaseMemObject(clCreateImage(context, flags, &formats[count], &square, data, NULL)) == CL_SUCCESS);
    }
}

SCENARIO(image_over_allocation_limit, .rule = "param/size", .says = {"needs 1073741824 bytes"}, .driver = "plain",
         .leaks = true)
{
    BLAME(clCreateImage2D(context, 0, &floats, 8192, faulty ? 8192 : 1, 0, NULL, NULL));
}

SCENARIO(buffer_image_of_image, .rule = "handle/wrong-kind", .says = {"an image, not a buffer"}, .leaks = true,
         .dangerous = true)
{
    cl_image_desc line = {.image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER, .image_width = SIDE};
    line.buffer = faulty ? make_image(0, SIDE, SIDE, 0) : make_buffer(0, BYTES);
    BLAME(clCreateImage(context, 0, &floats, &line, NULL, NULL));
}

SCENARIO(pipe_in_host_memory, .rule = "param/flags", .says = {"a pipe cannot have"}, .driver = "plain", .leaks = true)
{
    BLAME(clCreatePipe(context, faulty ? CL_MEM_ALLOC_HOST_PTR : 0, 4, 4, NULL, NULL));
}

SCENARIO(page_alignment, .rule = "param/not-offered", .says = {"alignment is 4096", "128"}, .driver = "plain")
{
    clSVMFree(context, BLAME(clSVMAlloc(context, CL_MEM_READ_WRITE, BYTES, faulty ? 4096 : 128)));
}

SCENARIO(host_memory_among_svm_pointers, .rule = "handle/invalid", .says = {"in no SVM allocation"},
         .driver = "error=clSetKernelExecInfo:-30")
{
    cl_kernel kernel = make_kernel("kernel void nothing(void) {}");
    void *pointers[] = {make_svm(BYTES), data};
    if (faulty)
        BLAME(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof pointers, pointers));
}
