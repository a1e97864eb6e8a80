/* The habits of single drivers, none of which may lead to a false error, a wrong diagnosis or a crash. */
#include "validate/calls.h"

#include <string.h>

#define STORE "kernel void store(global int *out, int value) { out[0] = value; }"

static cl_kernel ready_kernel(cl_program program, cl_context owner)
{
    cl_kernel kernel = clCreateKernel(program, "store", NULL);
    cl_mem out = clCreateBuffer(owner, 0, BYTES, NULL, NULL);
    cl_int value = 1;
    EXPECT(SET_ARGUMENT(kernel, 0, out) == CL_SUCCESS && SET_ARGUMENT(kernel, 1, value) == CL_SUCCESS);
    return kernel;
}

static cl_program program_for_both_devices(const char *source, cl_context *both)
{
    *both = clCreateContext(NULL, 2, (cl_device_id[]){device, second_device()}, NULL, NULL, NULL);
    return clCreateProgramWithSource(*both, 1, &source, NULL, NULL);
}

SCENARIO(invented_parameter_types, .driver = "intel_gpu", .leaks = true)
{
    /* With a text of its own, so that nothing is known of the binary. */
    static const unsigned char text[] = STORE "/* compiled elsewhere */";
    const unsigned char *binary = text;
    cl_program program = clCreateProgramWithBinary(context, 1, &device, &(size_t){sizeof text}, &binary, NULL, NULL);
    EXPECT(clBuildProgram(program, 0, NULL, NULL, NULL, NULL) == CL_SUCCESS);
    cl_kernel kernel = ready_kernel(program, context);
    char type[32];
    EXPECT(!clGetKernelArgInfo(kernel, 0, CL_KERNEL_ARG_TYPE_NAME, sizeof type, type, NULL) && strstr(type, "opaque"));
    EXPECT(clEnqueueTask(queue, kernel, 0, NULL, NULL) == CL_SUCCESS && clFinish(queue) == CL_SUCCESS);
}

SCENARIO(plane_of_unrestricted_image, .rule = "param/flags", .says = {"more access by the host"}, .driver = "intel_gpu",
         .also = {"param/host-access"}, .leaks = true)
{
    const cl_mem_flags unrestricted = 1 << 25;
    const cl_image_format format = {CL_R, CL_UNORM_INT8};
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 8, .image_height = 8};
    cl_mem_flags flags = CL_MEM_READ_ONLY | CL_MEM_HOST_NO_ACCESS | (faulty ? 0 : unrestricted);
    shape.mem_object = clCreateImage(context, flags, &format, &shape, NULL, NULL);
    BLAME(clCreateImage(context, CL_MEM_HOST_WRITE_ONLY, &format, &shape, NULL, NULL));
    if (faulty)
        return;
    cl_mem plane = clCreateImage(context, CL_MEM_READ_WRITE, &format, &shape, NULL, NULL);
    cl_uchar pixel = 0;
    EXPECT(
        !clEnqueueWriteImage(queue, plane, CL_TRUE, (size_t[3]){0}, (size_t[]){1, 1, 1}, 0, 0, &pixel, 0, NULL, NULL));
}

#define OLD_THEN_NEW "-cl-std=CL1.2 -cl-std=CL3.0"
#define NEW_THEN_OLD "-cl-std=CL3.0 -cl-std=CL1.2"

static void launch_uneven_groups(const char *options, bool faulty)
{
    cl_kernel kernel = ready_kernel(make_program(STORE, options), context);
    cl_int status = BLAME(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){9}, &(size_t){8}, 0, NULL, NULL));
    EXPECT_ERROR(status, CL_INVALID_WORK_GROUP_SIZE);
}

SCENARIO(last_language_version_holds, .rule = "launch/uneven-groups", .driver = "intel,uneven_groups", .leaks = true)
{
    launch_uneven_groups(faulty ? NEW_THEN_OLD : OLD_THEN_NEW, faulty);
}

SCENARIO(first_language_version_holds, .rule = "launch/uneven-groups", .driver = "intel_gpu,uneven_groups",
         .leaks = true)
{
    launch_uneven_groups(faulty ? OLD_THEN_NEW : NEW_THEN_OLD, faulty);
}

SCENARIO(queue_property_dropped, .rule = "param/not-offered", .says = {"OUT_OF_ORDER", "has made the queue"},
         .driver = "amd", .leaks = true)
{
    cl_queue_properties bits = CL_QUEUE_PROFILING_ENABLE | (faulty ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0);
    cl_queue_properties list[] = {CL_QUEUE_PROPERTIES, bits, 0};
    EXPECT(BLAME(clCreateCommandQueueWithProperties(context, device, list, NULL)));
}

SCENARIO(build_fails_on_two_devices, .rule = "build/failed", .says = {"the fake compiler rejects"}, .driver = "amd",
         .leaks = true)
{
    cl_context both;
    cl_program program = program_for_both_devices(faulty ? "#error\n" STORE : STORE, &both);
    EXPECT_ERROR(BLAME(clBuildProgram(program, 0, NULL, NULL, NULL, NULL)), CL_INVALID_OPERATION);
}

SCENARIO(compilation_fails_on_two_devices, .rule = "build/failed", .driver = "amd", .leaks = true)
{
    cl_context both;
    cl_program program = program_for_both_devices(faulty ? "#error\n" STORE : STORE, &both);
    EXPECT_ERROR(BLAME(clCompileProgram(program, 0, NULL, NULL, 0, NULL, NULL, NULL, NULL)), CL_INVALID_OPERATION);
}

SCENARIO(device_older_than_platform, .rule = "launch/global-size", .says = {"before OpenCL 2.1"}, .driver = "amd",
         .leaks = true)
{
    cl_kernel kernel = ready_kernel(make_program(STORE, NULL), context);
    cl_int status = BLAME(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){!faulty}, NULL, 0, NULL, NULL));
    EXPECT_ERROR(status, CL_INVALID_GLOBAL_WORK_SIZE);
}

SCENARIO(kernel_of_another_context, .rule = "handle/wrong-context", .driver = "nvidia", .leaks = true)
{
    cl_kernel kernel = ready_kernel(make_program(STORE, NULL), context);
    cl_command_queue other = clCreateCommandQueue(faulty ? make_context() : context, device, 0, NULL);
    EXPECT_ERROR(BLAME(clEnqueueTask(other, kernel, 0, NULL, NULL)), CL_INVALID_CONTEXT);
}

SCENARIO(unknown_option_fails_the_build, .rule = "build/options", .says = {"--fast-math"}, .driver = "rusticl",
         .leaks = true)
{
    cl_int status = BLAME(clBuildProgram(new_program(STORE), 0, NULL, faulty ? "--fast-math" : "-w", NULL, NULL));
    EXPECT_ERROR(status, CL_BUILD_PROGRAM_FAILURE);
}

SCENARIO(vendor_option_fails_the_build, .rule = "param/not-offered", .says = {"-cl-nv-verbose"}, .driver = "rusticl",
         .leaks = true)
{
    cl_int status = BLAME(clBuildProgram(new_program(STORE), 0, NULL, faulty ? "-cl-nv-verbose" : "-w", NULL, NULL));
    EXPECT_ERROR(status, CL_BUILD_PROGRAM_FAILURE);
}

static void launch_on_second_device(bool faulty)
{
    cl_context both;
    cl_program program = program_for_both_devices(STORE, &both);
    clBuildProgram(program, 1, (cl_device_id[]){faulty ? device : second_device()}, NULL, NULL, NULL);
    cl_kernel kernel = ready_kernel(program, both);
    cl_command_queue second = clCreateCommandQueue(both, second_device(), 0, NULL);
    EXPECT_ERROR(BLAME(clEnqueueTask(second, kernel, 0, NULL, NULL)), CL_INVALID_PROGRAM_EXECUTABLE);
}

SCENARIO(one_status_for_all_devices, .rule = "build/not-built", .says = {"Fake device 1"}, .driver = "pocl3",
         .leaks = true)
{
    launch_on_second_device(faulty);
}

SCENARIO(a_status_for_each_device, .rule = "build/not-built", .driver = "plain", .leaks = true)
{
    launch_on_second_device(faulty);
}

#define STEP "kernel void step(global int *out) { out[0] = 1; }"

SCENARIO(kernel_named_like_a_built_in, .rule = "build/kernel-name", .says = {"has renamed it", "another name"},
         .driver = "pocl3", .leaks = true)
{
    BLAME(clCreateKernel(make_program(STEP STORE, NULL), faulty ? "step" : "store", NULL));
}

SCENARIO(renamed_kernel_keeps_its_name, .rule = "arg/index", .says = {"kernel 'step'"}, .driver = "pocl3",
         .leaks = true)
{
    cl_kernel kernel;
    cl_mem out = new_buffer();
    EXPECT(clCreateKernelsInProgram(make_program(STEP, NULL), 1, &kernel, NULL) == CL_SUCCESS);
    BLAME(SET_ARGUMENT(kernel, faulty, out));
}

SCENARIO(extension_with_a_longer_name, .rule = "build/no-source", .driver = "extension=cl_khr_spirv_queries",
         .leaks = true)
{
    const unsigned char *binary = (const unsigned char *)STORE;
    cl_program program =
        faulty ? clCreateProgramWithBinary(context, 1, &device, &(size_t){sizeof STORE}, &binary, NULL, NULL)
               : new_program(STORE);
    BLAME(clCompileProgram(program, 0, NULL, NULL, 0, NULL, NULL, NULL, NULL));
}
