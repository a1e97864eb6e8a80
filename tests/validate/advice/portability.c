/* Runs that are fine on the device at hand, held against a smaller one. */
#include "validate/calls.h"

#define SMALL .options = "target='" SMALL_DEVICE "'", .leaks = true
#define ON_FAKE SMALL, .driver = "uneven_groups"
#define SIZES(...) ((size_t[]){__VA_ARGS__})
#define RUN(kernel, count, global, local) \
    clEnqueueNDRangeKernel(queue, kernel, count, NULL, global, local, 0, NULL, NULL)

static const char source[] = "kernel void idle(void) {}"
                             "kernel void tile(local int *scratch) {}"
                             "kernel void look(constant int *table) {}"
                             "kernel void look_twice(constant int *first, constant int *second) {}"
                             "kernel void wide(float16 a, int b) {}";

static cl_kernel kernel_named(const char *name)
{
    return make_named_kernel(make_program(source, NULL), name);
}

SCENARIO(group_size, .rule = "portability/work-size", ON_FAKE,
         .says = {"kernel 'idle' has 128 work-items in a group, but the target 'Small' allows 64"})
{
    EXPECT(BLAME(RUN(kernel_named("idle"), 1, SIZES(256), SIZES(faulty ? 128 : 64))) == CL_SUCCESS);
    EXPECT(scenario_findings("portability/") == faulty);
}

SCENARIO(third_dimension, .rule = "portability/work-size", .says = {"8 in dimension 2", "allows 4"}, ON_FAKE)
{
    BLAME(RUN(kernel_named("idle"), 3, SIZES(8, 8, 8), faulty ? SIZES(1, 1, 8) : SIZES(8, 1, 1)));
}

SCENARIO(range_past_32_bits, .rule = "portability/work-size", .says = {"64 bits", "allows 32"}, ON_FAKE)
{
    BLAME(RUN(kernel_named("idle"), 1, SIZES((size_t)UINT32_MAX + faulty), NULL));
}

SCENARIO(group_size_asked_for, .rule = "portability/may-adapt", .says = {"256 work-items", "has asked"}, ON_FAKE)
{
    cl_kernel kernel = kernel_named("idle");
    size_t most = 0;
    clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_WORK_GROUP_SIZE, sizeof most, &most, NULL);
    BLAME(RUN(kernel, 1, SIZES(256), SIZES(faulty ? most : 64)));
}

SCENARIO(another_limit_asked_for, .rule = "portability/work-size", ON_FAKE)
{
    device_limit(CL_DEVICE_LOCAL_MEM_SIZE);
    BLAME(RUN(kernel_named("idle"), 1, SIZES(256), SIZES(faulty ? 128 : 64)));
}

SCENARIO(uneven_groups, .rule = "portability/uneven-groups",
         .options = "target=full-profile disable=portability/work-size", .says = {"'full-profile'"},
         .driver = "uneven_groups", .leaks = true)
{
    cl_kernel kernel = make_named_kernel(make_program(source, "-cl-std=CL3.0"), "idle");
    EXPECT(BLAME(RUN(kernel, 1, SIZES(faulty ? 9 : 16), SIZES(8))) == CL_SUCCESS);
}

SCENARIO(local_memory, .rule = "portability/local-memory", .says = {"1028 bytes", "allows 1024"}, ON_FAKE)
{
    cl_kernel kernel = kernel_named("tile");
    clSetKernelArg(kernel, 0, faulty ? 1028 : 1024, NULL);
    BLAME(LAUNCH(queue, kernel));
}

SCENARIO(constant_buffer, .rule = "portability/constant-memory", .says = {"2048 bytes", "allows 1024"}, ON_FAKE)
{
    cl_kernel kernel = kernel_named("look");
    cl_mem table = make_buffer(0, faulty ? 2048 : 1024);
    SET_ARGUMENT(kernel, 0, table);
    BLAME(LAUNCH(queue, kernel));
}

SCENARIO(constant_parameters, .rule = "portability/constant-memory", .says = {"2 constant parameters"}, ON_FAKE)
{
    cl_kernel kernel = kernel_named(faulty ? "look_twice" : "look");
    cl_mem table = make_buffer(0, 16);
    for (cl_uint i = 0; i <= faulty; i++)
        SET_ARGUMENT(kernel, i, table);
    BLAME(LAUNCH(queue, kernel));
}

SCENARIO(parameter_bytes, .rule = "portability/parameters", .says = {"68 bytes", "allows 64"}, ON_FAKE)
{
    cl_kernel kernel = kernel_named("wide");
    cl_float16 a = {0};
    cl_int b = 0;
    SET_ARGUMENT(kernel, 0, a);
    SET_ARGUMENT(kernel, 1, b);
    BLAME(LAUNCH(queue, faulty ? kernel : kernel_named("idle")));
}

SCENARIO(allocation, .rule = "portability/allocation", .says = {"the buffer has 65537 bytes"}, ON_FAKE)
{
    EXPECT(BLAME(clCreateBuffer(context, 0, 65536 + faulty, NULL, NULL)));
}

SCENARIO(sub_buffer, .rule = "portability/alignment", .says = {"offset 128", "a multiple of 512"}, ON_FAKE)
{
    cl_buffer_region region = {faulty ? 128 : 512, 16};
    EXPECT(BLAME(clCreateSubBuffer(make_buffer(0, BYTES), 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL)));
}

static void create_image(cl_mem_flags flags, cl_channel_order order, size_t height)
{
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 32, .image_height = height};
    EXPECT(BLAME(clCreateImage(context, flags, &(cl_image_format){order, CL_FLOAT}, &shape, NULL, NULL)));
}

SCENARIO(image_size, .rule = "portability/image", .says = {"17 pixels in height", "allows 16"}, ON_FAKE)
{
    create_image(0, CL_RGBA, faulty ? 17 : 16);
}

SCENARIO(image_format, .rule = "portability/image", .says = {"{CL_R, CL_FLOAT}"}, ON_FAKE)
{
    create_image(0, faulty ? CL_R : CL_RGBA, 1);
}

SCENARIO(image_access, .rule = "portability/image", ON_FAKE)
{
    create_image(faulty ? CL_MEM_WRITE_ONLY : CL_MEM_READ_ONLY, CL_RGBA, 1);
}

SCENARIO(format_of_a_profile, .rule = "portability/image", .options = "target=embedded-profile", .driver = "plain",
         .leaks = true)
{
    create_image(0, faulty ? CL_RG : CL_RGBA, 1);
}

SCENARIO(newer_function, .rule = "portability/version", .says = {"clCloneKernel needs OpenCL 2.1", "has OpenCL 2.0"},
         ON_FAKE)
{
    cl_kernel kernel = kernel_named("idle");
    if (faulty)
        BLAME(clCloneKernel(kernel, NULL));
}

SCENARIO(empty_range, .rule = "portability/version", .says = {"empty range"}, ON_FAKE)
{
    BLAME(RUN(kernel_named("idle"), 1, SIZES(!faulty), NULL));
}

SCENARIO(newer_language, .rule = "portability/version", .says = {"OpenCL C 2.0", "only 1.0 1.1 1.2"}, ON_FAKE)
{
    BLAME(clBuildProgram(new_program(source), 0, NULL, faulty ? "-cl-std=CL2.0" : "-cl-std=CL1.2", NULL, NULL));
}

SCENARIO(fine_grained_svm, .rule = "portability/svm", .says = {"fine-grained"}, ON_FAKE)
{
    EXPECT(BLAME(clSVMAlloc(context, faulty ? CL_MEM_SVM_FINE_GRAIN_BUFFER : 0, BYTES, 0)));
}

SCENARIO(out_of_order_queue, .rule = "portability/feature", .says = {"out of order"}, ON_FAKE)
{
    BLAME(clCreateCommandQueue(context, device, faulty ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0, NULL));
}

SCENARIO(each_target_has_a_finding, .rule = "portability/allocation", .driver = "plain", .leaks = true,
         .options = "target=full-profile target=embedded-profile")
{
    BLAME(clCreateBuffer(context, 0, (32 << 20) + faulty, NULL, NULL));
    EXPECT(scenario_findings("portability/allocation") == (faulty ? 2 : 0));
}

#ifdef HAS_FRONTEND
SCENARIO(doubles, .rule = "portability/feature", .says = {"double precision", "lacks cl_khr_fp64", "first used here"},
         SMALL)
{
    cl_program program = new_program("kernel void scale(global REAL *x) { x[0] *= 2.0; }");
    EXPECT(BLAME(clBuildProgram(program, 0, NULL, faulty ? "-DREAL=double" : "-DREAL=float", NULL, NULL)) ==
           CL_SUCCESS);
}
#endif
