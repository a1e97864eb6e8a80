/* What a correct program can observe is the same with the layer as without. Most scenarios tell a story twice, through
 * the loader and straight through the driver's own table, and compare the two accounts. */
#include "harness/fixture.h"

#include <CL/cl_icd.h>
#include <errno.h>
#include <fenv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// clang-format off
#define FUNCTIONS(X)                                                                                                 \
    X(clCreateContext) X(clGetContextInfo) X(clReleaseContext) X(clCreateCommandQueue) X(clGetCommandQueueInfo)      \
    X(clReleaseCommandQueue) X(clCreateBuffer) X(clGetMemObjectInfo) X(clReleaseMemObject)                           \
    X(clCreateProgramWithSource) X(clBuildProgram) X(clCompileProgram) X(clLinkProgram) X(clGetProgramInfo)          \
    X(clGetProgramBuildInfo) X(clReleaseProgram) X(clCreateKernel) X(clSetKernelArg) X(clGetKernelInfo)              \
    X(clReleaseKernel) X(clEnqueueTask) X(clCreateUserEvent) X(clSetUserEventStatus) X(clGetEventInfo)               \
    X(clReleaseEvent) X(clFinish) X(clWaitForEvents) X(clGetKernelArgInfo)
// clang-format on
#define ENTRY(function) .function = (function),

static const cl_icd_dispatch through_loader = {FUNCTIONS(ENTRY)};
static const char *source = "typedef int number; kernel void k(global int *out, number value) { *out = value; }";

static const cl_icd_dispatch *api;
static FILE *account;

static char *tell(void (*story)(void), const cl_icd_dispatch *table)
{
    char *text = NULL;
    size_t length = 0;
    account = open_memstream(&text, &length);
    api = table;
    story();
    fclose(account);
    return text;
}

static void compare(void (*story)(void))
{
    char *bare = tell(story, *(const cl_icd_dispatch **)device), *layered = tell(story, &through_loader);
    printf("without the layer:\n%s\nwith it:\n%s", bare, layered);
    fflush(stdout);
    EXPECT(*bare && strcmp(bare, layered) == 0);
    free(bare);
    free(layered);
}

/* First the size alone, and then with exactly that much room. */
static void note_options(const char *step, cl_program program)
{
    char text[128] = "";
    size_t size = 0, stored = 0;
    EXPECT(!api->clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_OPTIONS, 0, NULL, &size));
    EXPECT(size <= sizeof text);
    cl_int status = api->clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_OPTIONS, size, text, &stored);
    fprintf(account, "%s: %d, %zu and %zu bytes, '%s'\n", step, status, size, stored, text);
}

/* The one thing that may differ on other drivers. */
static void note_argument_information(cl_program program)
{
    char name[64] = "";
    clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name, name, NULL);
    if (strcmp(name, "Portable Computing Language") != 0)
        return;
    cl_kernel kernel = api->clCreateKernel(program, "k", NULL);
    cl_int status = api->clGetKernelArgInfo(kernel, 1, CL_KERNEL_ARG_NAME, sizeof name, name, NULL);
    fprintf(account, "argument: %d, '%s'\n", status, name);
    api->clReleaseKernel(kernel);
}

static void build_with_options(void)
{
    static const char *const given[] = {NULL, "", " ", " -DA=1  -w ", "-cl-kernel-arg-info", "-w -cl-kernel-arg-info"};
    cl_program program = api->clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    note_options("created", program);
    for (size_t i = 0; i < sizeof given / sizeof *given; i++) {
        EXPECT(api->clBuildProgram(program, 1, &device, given[i], NULL, NULL) == CL_SUCCESS);
        note_options("built", program);
        note_argument_information(program);
    }
    api->clReleaseProgram(program);
}

static void link_with_options(void)
{
    static const struct {
        const char *compile, *link;
    } given[] = {{NULL, NULL}, {"-w", NULL}, {"", ""}, {NULL, ""}, {"-w", "-create-library"}};
    for (size_t i = 0; i < sizeof given / sizeof *given; i++) {
        cl_program part = api->clCreateProgramWithSource(context, 1, &source, NULL, NULL);
        EXPECT(api->clCompileProgram(part, 1, &device, given[i].compile, 0, NULL, NULL, NULL, NULL) == CL_SUCCESS);
        note_options("compiled", part);
        cl_program whole = api->clLinkProgram(context, 1, &device, given[i].link, 1, &part, NULL, NULL, NULL);
        EXPECT(whole);
        note_options("linked", whole);
        if (!given[i].link || !*given[i].link)
            note_argument_information(whole);
        api->clReleaseProgram(whole);
        api->clReleaseProgram(part);
    }
}

SCENARIO(options_of_a_build, .rule = NULL)
{
    compare(build_with_options);
}

SCENARIO(options_of_a_link, .rule = NULL)
{
    compare(link_with_options);
}

struct objects {
    cl_context context;
    cl_command_queue queue;
    cl_mem buffer;
    cl_program program;
    cl_kernel kernel;
    cl_event gate, event;
};

#define NOTE_COUNT(objects, member, function, name)                                                        \
    do {                                                                                                   \
        cl_uint count = 0;                                                                                 \
        EXPECT(!(objects)->member || !api->function((objects)->member, name, sizeof count, &count, NULL)); \
        fprintf(account, " " #member " %u", count);                                                        \
    } while (0)

static void note_counts(const char *step, const struct objects *objects)
{
    fprintf(account, "%s:", step);
    NOTE_COUNT(objects, context, clGetContextInfo, CL_CONTEXT_REFERENCE_COUNT);
    NOTE_COUNT(objects, queue, clGetCommandQueueInfo, CL_QUEUE_REFERENCE_COUNT);
    NOTE_COUNT(objects, buffer, clGetMemObjectInfo, CL_MEM_REFERENCE_COUNT);
    NOTE_COUNT(objects, program, clGetProgramInfo, CL_PROGRAM_REFERENCE_COUNT);
    NOTE_COUNT(objects, kernel, clGetKernelInfo, CL_KERNEL_REFERENCE_COUNT);
    NOTE_COUNT(objects, gate, clGetEventInfo, CL_EVENT_REFERENCE_COUNT);
    NOTE_COUNT(objects, event, clGetEventInfo, CL_EVENT_REFERENCE_COUNT);
    fprintf(account, "\n");
}

static void launch_and_count(void)
{
    struct objects all = {.context = api->clCreateContext(NULL, 1, &device, NULL, NULL, NULL)};
    all.queue = api->clCreateCommandQueue(all.context, device, 0, NULL);
    all.buffer = api->clCreateBuffer(all.context, 0, BYTES, NULL, NULL);
    all.program = api->clCreateProgramWithSource(all.context, 1, &source, NULL, NULL);
    api->clBuildProgram(all.program, 1, &device, NULL, NULL, NULL);
    all.kernel = api->clCreateKernel(all.program, "k", NULL);
    api->clSetKernelArg(all.kernel, 0, sizeof(cl_mem), &all.buffer);
    api->clSetKernelArg(all.kernel, 1, sizeof(cl_int), &(cl_int){1});
    note_counts("ready", &all);

    all.gate = api->clCreateUserEvent(all.context, NULL);
    api->clEnqueueTask(all.queue, all.kernel, 1, &all.gate, NULL);
    api->clEnqueueTask(all.queue, all.kernel, 0, NULL, &all.event);
    note_counts("held back", &all);
    api->clSetUserEventStatus(all.gate, CL_COMPLETE);
    note_counts("ended", &all);
    api->clReleaseEvent(all.event);
    api->clReleaseEvent(all.gate);
    all.event = all.gate = NULL;
    note_counts("no events", &all);
    api->clFinish(all.queue);
    note_counts("finished", &all);

    api->clReleaseKernel(all.kernel);
    api->clReleaseProgram(all.program);
    api->clReleaseMemObject(all.buffer);
    api->clReleaseCommandQueue(all.queue);
    note_counts("alone", &(struct objects){.context = all.context});
    api->clReleaseContext(all.context);
}

/* Real drivers drop their own references on other threads, at no fixed time. */
SCENARIO(reference_counts, .rule = NULL, .driver = "plain")
{
    compare(launch_and_count);
}

#define KEEPS_ERRNO(expression) (errno = EDOM, (void)(expression), EXPECT(errno == EDOM))

/* The probe looks for its cache, and a finding for files, so both have calls that fail. */
SCENARIO(errno_is_kept, .rule = "arg/size", .options = "log_path=/nonexistent/log")
{
    cl_mem buffer = make_buffer(0, BYTES);
    cl_event event;
    cl_kernel kernel = make_kernel(source);
    setenv("XDG_CACHE_HOME", "/dev/null", 1);
    KEEPS_ERRNO(SET_ARGUMENT(kernel, 0, buffer));
    KEEPS_ERRNO(BLAME(clSetKernelArg(kernel, 1, faulty ? 2 : 4, "abcd")));
    KEEPS_ERRNO(clSetKernelArg(kernel, 1, 4, "abcd"));
    KEEPS_ERRNO(clEnqueueTask(queue, kernel, 0, NULL, &event));
    KEEPS_ERRNO(clWaitForEvents(1, &event));
    KEEPS_ERRNO(clReleaseEvent(event));
    KEEPS_ERRNO(clFinish(queue));
}

SCENARIO(probe_and_finding_raise_no_floating_point_exception, .rule = "arg/size", .options = "cache=0")
{
    cl_kernel kernel = make_kernel(source);
    feclearexcept(FE_ALL_EXCEPT);
    BLAME(clSetKernelArg(kernel, 1, faulty ? 2 : 4, "abcd"));
    EXPECT(!fetestexcept(FE_ALL_EXCEPT));
}

SCENARIO(signalling_nan_raises_no_floating_point_exception, .rule = NULL, .driver = "plain")
{
    static const cl_float signalling_nan = __builtin_nansf("");
    const cl_uint denormal[COUNT] = {1};
    feclearexcept(FE_ALL_EXCEPT);
    cl_mem buffer = make_buffer(0, BYTES);
    cl_kernel kernel = make_kernel("kernel void k(global uint *out, float x) {}");
    SET_ARGUMENT(kernel, 0, buffer);
    SET_ARGUMENT(kernel, 1, signalling_nan);
    clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, BYTES, denormal, 0, NULL, NULL);
    LAUNCH(queue, kernel);
    EXPECT(first_int(buffer) == 1 && !fetestexcept(FE_ALL_EXCEPT));
}

/* PoCL 3.1 returns a context without devices along with its error, and clinfo releases that. */
SCENARIO(context_that_comes_with_an_error, .rule = NULL)
{
    cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platform, 0};
    fixture_close(); /* it aborts if another context exists */
    for (int round = 0; round < 16; round++) {
        cl_device_type type = round % 2 ? CL_DEVICE_TYPE_ACCELERATOR : CL_DEVICE_TYPE_ALL;
        cl_context probed = clCreateContextFromType(properties, type, NULL, NULL, NULL);
        EXPECT(!probed || clReleaseContext(probed) == CL_SUCCESS);
    }
}
