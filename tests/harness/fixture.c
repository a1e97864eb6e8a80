/* Creates the objects that scenarios use, and releases them at the end. */
#include "harness/fixture.h"

#include <stdlib.h>
#include <string.h>

enum kind { CONTEXT, QUEUE, MEMORY, SVM, PROGRAM, KERNEL };
enum { PIXEL_SIZE = 4 * sizeof(cl_float) };

cl_platform_id platform;
cl_device_id device;
cl_context context;
cl_command_queue queue;

static struct {
    enum kind kind;
    void *handle;
} owned[1024];
static _Atomic size_t owned_count;

static void *own(enum kind kind, void *handle)
{
    size_t index = owned_count++;
    EXPECT(handle && index < sizeof owned / sizeof *owned);
    owned[index].kind = kind;
    owned[index].handle = handle;
    return handle;
}

static void release(enum kind kind, void *handle)
{
    switch (kind) {
    case CONTEXT:
        clReleaseContext(handle);
        break;
    case QUEUE:
        clReleaseCommandQueue(handle);
        break;
    case MEMORY:
        clReleaseMemObject(handle);
        break;
    case SVM:
        clSVMFree(context, handle);
        break;
    case PROGRAM:
        clReleaseProgram(handle);
        break;
    case KERNEL:
        clReleaseKernel(handle);
        break;
    }
}

void fixture_open(void)
{
    EXPECT(clGetPlatformIDs(1, &platform, NULL) == CL_SUCCESS);
    EXPECT(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) == CL_SUCCESS);
    context = make_context();
    queue = make_queue(0);
}

void fixture_close(void)
{
    while (owned_count) {
        size_t last = --owned_count;
        release(owned[last].kind, owned[last].handle);
    }
}

void skip_on(const char *platform_word, const char *reason)
{
    char name[256] = "", version[256] = "";
    clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name - 1, name, NULL);
    clGetPlatformInfo(platform, CL_PLATFORM_VERSION, sizeof version - 1, version, NULL);
    if ((strstr(name, platform_word) || strstr(version, platform_word)) && !getenv("FAKE_DRIVER"))
        scenario_skip(reason);
}

cl_context make_context(void)
{
    return own(CONTEXT, clCreateContext(NULL, 1, &device, NULL, NULL, NULL));
}

cl_command_queue make_queue(cl_command_queue_properties properties)
{
    return own(QUEUE, clCreateCommandQueue(context, device, properties, NULL));
}

cl_mem make_buffer(cl_mem_flags flags, size_t size)
{
    void *zeros = calloc(1, size);
    cl_mem buffer = clCreateBuffer(context, flags | CL_MEM_COPY_HOST_PTR, size, zeros, NULL);
    free(zeros);
    return own(MEMORY, buffer);
}

cl_mem make_sub_buffer(cl_mem parent, size_t offset, size_t size)
{
    cl_buffer_region region = {offset, size};
    return own(MEMORY, clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL));
}

cl_mem make_image(cl_mem_flags flags, size_t width, size_t height, size_t depth)
{
    cl_image_format format = {CL_RGBA, CL_FLOAT};
    cl_image_desc shape = {.image_type = depth ? CL_MEM_OBJECT_IMAGE3D : CL_MEM_OBJECT_IMAGE2D,
                           .image_width = width,
                           .image_height = height,
                           .image_depth = depth};
    void *zeros = calloc(width * height * (depth ? depth : 1), PIXEL_SIZE);
    cl_mem image = clCreateImage(context, flags | CL_MEM_COPY_HOST_PTR, &format, &shape, zeros, NULL);
    free(zeros);
    return own(MEMORY, image);
}

cl_mem make_image_of_type(cl_mem_object_type type, size_t side)
{
    cl_image_format format = {CL_RGBA, CL_FLOAT};
    bool is_array = type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
    bool has_rows =
        type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY || type == CL_MEM_OBJECT_IMAGE3D;
    cl_image_desc shape = {.image_type = type,
                           .image_width = side,
                           .image_height = has_rows ? side : 0,
                           .image_depth = type == CL_MEM_OBJECT_IMAGE3D ? side : 0,
                           .image_array_size = is_array ? side : 0};
    if (type == CL_MEM_OBJECT_IMAGE1D_BUFFER)
        shape.buffer = make_buffer(0, side * PIXEL_SIZE);
    return own(MEMORY, clCreateImage(context, 0, &format, &shape, NULL, NULL));
}

static void *make_svm_with(cl_device_svm_capabilities needed, cl_svm_mem_flags flags, size_t size)
{
    cl_device_svm_capabilities capabilities = 0;
    clGetDeviceInfo(device, CL_DEVICE_SVM_CAPABILITIES, sizeof capabilities, &capabilities, NULL);
    if (!(capabilities & needed))
        scenario_skip("the device has no such SVM");
    return own(SVM, clSVMAlloc(context, CL_MEM_READ_WRITE | flags, size, 0));
}

void *make_svm(size_t size)
{
    return make_svm_with(CL_DEVICE_SVM_COARSE_GRAIN_BUFFER, 0, size);
}

void *make_fine_svm(size_t size)
{
    return make_svm_with(CL_DEVICE_SVM_FINE_GRAIN_BUFFER, CL_MEM_SVM_FINE_GRAIN_BUFFER, size);
}

cl_program make_program(const char *source, const char *options)
{
    cl_program program = own(PROGRAM, clCreateProgramWithSource(context, 1, &source, NULL, NULL));
    EXPECT(clBuildProgram(program, 1, &device, options, NULL, NULL) == CL_SUCCESS);
    return program;
}

cl_kernel make_named_kernel(cl_program program, const char *name)
{
    return own(KERNEL, clCreateKernel(program, name, NULL));
}

cl_kernel make_kernel(const char *source)
{
    cl_kernel kernel = NULL;
    EXPECT(clCreateKernelsInProgram(make_program(source, NULL), 1, &kernel, NULL) == CL_SUCCESS);
    return own(KERNEL, kernel);
}

cl_kernel make_fill_kernel(cl_mem out, cl_int value)
{
    cl_kernel kernel = make_kernel("kernel void fill(global int *out, int value) { out[get_global_id(0)] = value; }");
    EXPECT(SET_ARGUMENT(kernel, 0, out) == CL_SUCCESS && SET_ARGUMENT(kernel, 1, value) == CL_SUCCESS);
    return kernel;
}

cl_kernel make_copy_kernel(cl_mem in, cl_mem out)
{
    cl_kernel kernel = make_kernel("kernel void copy(global const int *in, global int *out)"
                                   "{ out[get_global_id(0)] = in[get_global_id(0)]; }");
    EXPECT(SET_ARGUMENT(kernel, 0, in) == CL_SUCCESS && SET_ARGUMENT(kernel, 1, out) == CL_SUCCESS);
    return kernel;
}

cl_int first_int(cl_mem buffer)
{
    cl_int value = -1;
    EXPECT(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof value, &value, 0, NULL, NULL) == CL_SUCCESS);
    return value;
}
