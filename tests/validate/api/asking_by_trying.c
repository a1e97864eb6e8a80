/* A refusal that depends only on the device is a note, and the error comes where the failed result is used. */
#include "validate/calls.h"

#define STORE "kernel void store(global int *out) { out[0] = 1; }"
#define NOTE "param/not-offered"

static cl_mem try_image(cl_channel_order order, size_t width, cl_int *status)
{
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = width, .image_height = 1};
    return clCreateImage(context, 0, &(cl_image_format){order, CL_FLOAT}, &shape, NULL, status);
}

SCENARIO(format_then_fallback, .notes = {NOTE}, .driver = "plain")
{
    EXPECT(!try_image(CL_RA, 1, NULL));
    EXPECT(clReleaseMemObject(try_image(CL_RGBA, 1, NULL)) == CL_SUCCESS);
}

SCENARIO(refused_image_used, .rule = "handle/null", .also = {NOTE}, .driver = "plain",
         .says = {"clCreateImage failed here with CL_IMAGE_FORMAT_NOT_SUPPORTED"})
{
    cl_mem image = try_image(faulty ? CL_RA : CL_RGBA, 1, NULL);
    BLAME(clReleaseMemObject(image));
}

SCENARIO(sizes_halved_until_they_fit, .notes = {NOTE}, .driver = "plain")
{
    cl_int status;
    cl_mem memory;
    size_t size = 4 * device_limit(CL_DEVICE_MAX_MEM_ALLOC_SIZE), width = 4 * device_limit(CL_DEVICE_IMAGE2D_MAX_WIDTH);
    while (!(memory = clCreateBuffer(context, 0, size, NULL, &status)))
        size /= 8;
    clReleaseMemObject(memory);
    while (!(memory = try_image(CL_RGBA, width, &status)))
        width /= 2;
    clReleaseMemObject(memory);
}

SCENARIO(negative_size_is_no_question, .rule = "param/size", .driver = "plain", .leaks = true)
{
    cl_int status;
    BLAME(clCreateBuffer(context, 0, faulty ? (size_t)-BYTES : BYTES, NULL, &status));
}

SCENARIO(vendor_property, .rule = NOTE, .driver = "error=clCreateCommandQueueWithProperties:-30")
{
    if (faulty)
        BLAME(clCreateCommandQueueWithProperties(context, device, (cl_queue_properties[]){0x418C, 1, 0}, NULL));
}

SCENARIO(partition_into_nothing, .rule = "param/partition", .driver = "error=clCreateSubDevices:-30")
{
    cl_device_partition_property empty[] = {CL_DEVICE_PARTITION_EQUALLY, 0, 0};
    if (faulty)
        BLAME(clCreateSubDevices(device, empty, 0, NULL, &(cl_uint){0}));
}

SCENARIO(feature_asked_for, .rule = NOTE, .says = {"pipes"}, .driver = "error=clCreatePipe:-59")
{
    if (faulty)
        BLAME(clCreatePipe(context, 0, 4, 4, NULL, NULL));
}

SCENARIO(refused_command_is_an_error, .rule = "param/unsupported", .driver = "error=clEnqueueSVMMemFill:-59")
{
    void *shared = make_svm(BYTES);
    if (faulty)
        BLAME(clEnqueueSVMMemFill(queue, shared, &(cl_int){0}, sizeof(cl_int), BYTES, 0, NULL, NULL));
}

SCENARIO(options_then_fallback, .notes = {NOTE}, .leaks = true)
{
    static const char *const attempts[] = {"-DX=\"a b\" -cl-nv-verbose", "-I . -cl-intel-no-spill", "-cl-std=CL2.2"};
    for (size_t i = 0; i < sizeof attempts / sizeof *attempts; i++)
        clBuildProgram(new_program(STORE), 0, NULL, attempts[i], NULL, NULL);
    make_kernel(STORE);
}

SCENARIO(misspelt_option_beside_a_vendors, .rule = "build/options", .notes = {NOTE}, .driver = "plain", .leaks = true)
{
    const char *options = faulty ? "-cl-nv-verbose -cl-fast-relaxed-maths" : "-cl-nv-verbose -cl-fast-relaxed-math";
    BLAME(clBuildProgram(new_program(STORE), 0, NULL, options, NULL, NULL));
}

SCENARIO(refused_build_used, .rule = "build/not-built", .also = {NOTE}, .says = {"failed to build"}, .driver = "plain",
         .leaks = true)
{
    cl_program program = new_program(STORE);
    clBuildProgram(program, 0, NULL, faulty ? "-cl-nv-verbose" : "", NULL, NULL);
    clReleaseKernel(BLAME(clCreateKernel(program, "store", NULL)));
}

SCENARIO(half_precision_tried, .notes = {NOTE}, .leaks = true)
{
    const char *source = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
                         "kernel void narrow(global float *x) { half h = x[0]; x[0] = h; }";
    if (clBuildProgram(new_program(source), 0, NULL, NULL, NULL, NULL) != CL_SUCCESS)
        EXPECT(scenario_findings(NOTE) == 1);
}

SCENARIO(stale_binary_then_source, .notes = {NOTE}, .driver = "error=clCreateProgramWithBinary:-42")
{
    const unsigned char *binary = (const unsigned char *)STORE;
    cl_int status;
    clCreateProgramWithBinary(context, 1, &device, &(size_t){sizeof STORE}, &binary, NULL, &status);
    EXPECT(status == CL_INVALID_BINARY);
    make_kernel(STORE);
}
