/* Structs, the types of results and of fill patterns, small buffers and the formats of images. */
#include "kernels.h"

static cl_kernel kernel_on(const char *name, cl_mem memory)
{
    static const char source[] = "typedef struct { int steps; float rate; } plan;\n"
                                 "typedef struct { float3 place; float mass; } body;\n"
                                 "kernel void follow(plan given) {}\n"
                                 "kernel void weigh(global body *all) { all[0].mass += 1; }\n"
                                 "kernel void find(global body *one) { volatile float mass = one->mass; }\n"
                                 "kernel void scale(global float *data) { data[get_global_id(0)] *= 2; }\n"
                                 "kernel void paint(write_only image2d_t out) { write_imageui(out, (int2)(0), 1); }\n";
    cl_kernel kernel = make_named_kernel(make_program(source, NULL), name);
    if (memory)
        SET_ARGUMENT(kernel, 0, memory);
    return kernel;
}

#define LAUNCH_ONE(kernel) clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){1}, NULL, 0, NULL, NULL)

SCENARIO(members_swapped, .rule = "arg/struct-layout", .says = {"'steps' is at byte 0 in the kernel, but at byte 4"})
{
    static struct {
        float rate;
        int steps;
    } swapped;
    static struct {
        unsigned count;
        float speed;
    } renamed;
    BLAME(clSetKernelArg(kernel_on("follow", NULL), 0, sizeof swapped, EITHER(&swapped, &renamed)));
}

SCENARIO(vector_is_packed, .rule = "arg/struct-layout", .says = {"'mass' is at byte 16 in the kernel, but at byte 12"})
{
    static struct {
        float place[3], mass;
    } packed[4] = {{.mass = 1}};
    static struct {
        float place[3], padding, mass, more_padding[3];
    } padded[2] = {{.mass = 1}};
    cl_mem buffer = make_buffer(CL_MEM_READ_WRITE, sizeof packed);
    WRITE(buffer, sizeof packed, EITHER(packed, padded));
    BLAME(LAUNCH_ONE(kernel_on("weigh", buffer)));
    clFinish(queue);
}

SCENARIO(no_room_for_one_struct, .rule = "arg/buffer-size", .says = {"has 32 bytes, but its buffer has only 16"},
         .also = {"memory/overread", "kernel/out-of-bounds"})
{
    cl_kernel kernel = kernel_on("find", make_buffer(CL_MEM_READ_WRITE, faulty ? 16 : 20));
    BLAME(LAUNCH_ONE(kernel));
    clFinish(queue);
}

SCENARIO(floats_read_as_doubles, .rule = "arg/result-type", .says = {"into doubles, but a kernel has written floats"})
{
    static double wide[COUNT / 2];
    static float narrow[COUNT];
    cl_mem buffer = make_buffer(CL_MEM_READ_WRITE, BYTES);
    LAUNCH(queue, kernel_on("scale", buffer));
    BLAME(READ(buffer, BYTES, EITHER(wide, narrow)));
}

SCENARIO(only_zeros_have_no_type, .rule = "arg/buffer-type", .says = {"filled from a pattern of double"})
{
    static double pattern;
    pattern = faulty;
    cl_mem buffer = make_buffer(CL_MEM_READ_WRITE, BYTES);
    clEnqueueFillBuffer(queue, buffer, &pattern, sizeof pattern, 0, BYTES, 0, NULL, NULL);
    BLAME(LAUNCH(queue, kernel_on("scale", buffer)));
    clFinish(queue);
}

SCENARIO(integers_for_normalised_image, .rule = "arg/image-format", .says = {"writes it with write_imageui"})
{
    cl_image_format format = {CL_RGBA, faulty ? CL_UNORM_INT8 : CL_UNSIGNED_INT8};
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 4, .image_height = 4};
    cl_mem image = clCreateImage(context, CL_MEM_WRITE_ONLY, &format, &shape, NULL, NULL);
    BLAME(LAUNCH_ONE(kernel_on("paint", image)));
    clFinish(queue);
    clReleaseMemObject(image);
}

SCENARIO(option_chooses_the_type, .rule = "arg/size", .says = {"'real' is double, because of the option -DWIDE"})
{
    static const char source[] = "#ifdef WIDE\n#define REAL double\n#else\n#define REAL float\n#endif\n"
                                 "typedef REAL real;\n"
                                 "kernel void take(const real value) {}\n";
    cl_kernel kernel = make_named_kernel(make_program(source, faulty ? "-DOTHER -DWIDE" : "-DOTHER"), "take");
    float value = 1;
    BLAME(SET_ARGUMENT(kernel, 0, value));
}
