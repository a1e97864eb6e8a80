/* Building, compiling and linking, and the names of kernels. */
#include "validate/calls.h"

#include <semaphore.h>
#include <string.h>

#define SCALE "kernel void scale(global int *data) { data[0] *= 2; }"
#define MISSPELT "kernel void scale(global int *data) { daat[0] *= 2; }"
#define BROKEN "#error\n" SCALE
#define HELPER "int helper(void) { return 1; }"

static sem_t built;

static void CL_CALLBACK announce(cl_program program, void *user_data)
{
    EXPECT(program && user_data == &built);
    sem_post(&built);
}

__attribute__((constructor)) static void prepare_semaphore(void)
{
    sem_init(&built, 0, 0);
}

static cl_program compiled(const char *source)
{
    cl_program program = new_program(source);
    EXPECT(clCompileProgram(program, 0, NULL, NULL, 0, NULL, NULL, NULL, NULL) == CL_SUCCESS);
    return program;
}

SCENARIO(build_fails, .rule = "build/failed", .says = {"clBuildProgram failed: use of undeclared", "the build log"},
         .leaks = true)
{
    cl_program program = new_program(faulty ? MISSPELT : SCALE);
    EXPECT_ERROR(BLAME(clBuildProgram(program, 0, NULL, NULL, NULL, NULL)), CL_BUILD_PROGRAM_FAILURE);
}

SCENARIO(build_with_callback_fails, .rule = "build/failed", .says = {"daat"}, .leaks = true)
{
    BLAME(clBuildProgram(new_program(faulty ? MISSPELT : SCALE), 0, NULL, NULL, announce, &built));
    sem_wait(&built);
    EXPECT(scenario_findings("build/failed") == faulty);
}

SCENARIO(compile_fails, .rule = "build/failed", .says = {"clCompileProgram failed", "daat"}, .leaks = true)
{
    BLAME(clCompileProgram(new_program(faulty ? MISSPELT : SCALE), 0, NULL, NULL, 0, NULL, NULL, NULL, NULL));
}

SCENARIO(link_fails, .rule = "build/failed", .says = {"clLinkProgram failed", "the build log", "helper"}, .leaks = true)
{
    skip_on("rusticl", "the driver fails this link when it is correct too");
    skip_on("NVIDIA", "the driver gives no log of a link");
    cl_program parts[] = {compiled(HELPER SCALE), compiled(faulty ? HELPER : "int other(void) { return 2; }")};
    cl_int status;
    BLAME(clLinkProgram(context, 0, NULL, NULL, 2, parts, NULL, NULL, &status));
    EXPECT_ERROR(status, CL_LINK_PROGRAM_FAILURE);
}

SCENARIO(asynchronous_build_fails, .rule = "build/failed", .says = {"the fake compiler rejects"},
         .driver = "async_build")
{
    cl_program program = new_program(faulty ? BROKEN : SCALE);
    EXPECT(BLAME(clBuildProgram(program, 0, NULL, NULL, announce, &built)) == CL_SUCCESS);
    clReleaseProgram(program);
    sem_wait(&built);
}

SCENARIO(asynchronous_link_fails, .rule = "build/failed", .says = {"clLinkProgram failed: the fake compiler"},
         .driver = "async_build", .leaks = true)
{
    /* The test driver joins the texts. */
    cl_program parts[] = {compiled(SCALE "#"), compiled(faulty ? "error" : "define X")};
    EXPECT(BLAME(clLinkProgram(context, 0, NULL, NULL, 2, parts, announce, &built, NULL)));
    sem_wait(&built);
}

#define IDLE "kernel void idle(void) {}"

static void expect_options(cl_program program, const char *expected)
{
    char options[64];
    size_t size = 0;
    EXPECT(!clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_OPTIONS, sizeof options, options, &size));
    EXPECT(strcmp(options, expected) == 0 && size == strlen(expected) + 1);
}

static void build_beside_an_idle_kernel(bool faulty)
{
    cl_program program = new_program(faulty ? BROKEN IDLE : SCALE IDLE);
    cl_int status = BLAME(clBuildProgram(program, 0, NULL, "-w", announce, &built));
    EXPECT_ERROR(status, CL_BUILD_PROGRAM_FAILURE);
    EXPECT(sem_wait(&built) == 0 && sem_trywait(&built) != 0);
    EXPECT(scenario_findings("build/failed") == faulty);
    expect_options(program, "-w");
}

SCENARIO(added_option_is_withdrawn, .rule = "build/failed", .driver = "nvidia", .leaks = true)
{
    build_beside_an_idle_kernel(faulty);
}

SCENARIO(kernel_without_parameters, .rule = NULL, .leaks = true)
{
    build_beside_an_idle_kernel(false);
}

static void link_with(const char *source)
{
    cl_program parts[] = {compiled(SCALE), compiled(source)};
    cl_int status;
    clLinkProgram(context, 0, NULL, NULL, 2, parts, NULL, NULL, &status);
    EXPECT(status == CL_SUCCESS);
}

SCENARIO(kernel_without_parameters_is_linked, .rule = NULL, .leaks = true)
{
    skip_on("rusticl", "the driver cannot link two programs");
    link_with(IDLE);
}

SCENARIO(added_option_fails_no_link, .rule = NULL, .driver = "nvidia", .leaks = true)
{
    link_with(IDLE);
    link_with("kernel void idle(\n) {}");
    link_with("kernel void idle(void /* none */) {}");
}

SCENARIO(failure_is_not_that_of_another_device, .rule = "build/failed", .leaks = true)
{
    skip_on("rusticl", "the driver crashes when it is asked for sub-devices");
    const cl_device_partition_property pair[] = {CL_DEVICE_PARTITION_BY_COUNTS, 1, 1,
                                                 CL_DEVICE_PARTITION_BY_COUNTS_LIST_END, 0};
    cl_device_id parts[2];
    if (clCreateSubDevices(device, pair, 2, parts, NULL) != CL_SUCCESS)
        scenario_skip("the device cannot be partitioned");
    const char *source = "kernel void one(global TYPE *out) { *out = 1; }";
    cl_program program =
        clCreateProgramWithSource(clCreateContext(NULL, 2, parts, NULL, NULL, NULL), 1, &source, NULL, NULL);
    BLAME(clBuildProgram(program, 1, &parts[0], faulty ? "-DTYPE=none" : "-DTYPE=int", announce, &built));
    sem_wait(&built);
    clBuildProgram(program, 1, &parts[1], "-DTYPE=int", announce, &built);
    sem_wait(&built);
    EXPECT(scenario_findings("build/failed") == faulty);
}

SCENARIO(one_line_builds_two_broken_programs, .rule = "build/failed", .says = {"second"}, .leaks = true)
{
    const char *sources[] = {"#error first", "#error second"};
    for (int i = 0; i < 2; i++)
        BLAME(clBuildProgram(new_program(faulty ? sources[i] : SCALE), 0, NULL, NULL, NULL, NULL));
}

SCENARIO(unknown_option, .rule = "build/options", .says = {"--no-such-option"}, .leaks = true)
{
    skip_on("NVIDIA", "the driver reports this as a failed build");
    BLAME(clBuildProgram(new_program(SCALE), 0, NULL, faulty ? "--no-such-option" : "-w", NULL, NULL));
    EXPECT(scenario_findings("arg-info\\\"") == 0);
}

SCENARIO(options_read_back_unchanged, .rule = NULL)
{
    expect_options(make_program(SCALE, "-w"), "-w");
}

SCENARIO(damaged_binary, .rule = "build/binary", .leaks = true)
{
    skip_on("rusticl", "the driver aborts on a damaged binary");
    skip_on("NVIDIA", "the driver takes any text for PTX, until it is built");
    static unsigned char binary[1 << 20];
    unsigned char *start = binary;
    size_t size;
    cl_program program = make_program(SCALE, NULL);
    EXPECT(!clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL) && size <= sizeof binary);
    EXPECT(!clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof start, &start, NULL));
    if (faulty)
        memset(binary, 'x', size);
    /* A program that takes the error code may only be asking, and gets a note. */
    const unsigned char **binaries = (const unsigned char **)&start;
    EXPECT(!BLAME(clCreateProgramWithBinary(context, 1, &device, &size, binaries, NULL, NULL)) == faulty);
}

SCENARIO(linked_program_built_again, .rule = "build/no-source", .says = {"came from clLinkProgram"}, .leaks = true,
         .driver = "plain")
{
    cl_program part = compiled(SCALE), whole = clLinkProgram(context, 0, NULL, NULL, 1, &part, NULL, NULL, NULL);
    BLAME(clBuildProgram(faulty ? whole : part, 0, NULL, NULL, NULL, NULL));
}

SCENARIO(binary_compiled, .rule = "build/no-source", .says = {"came from clCreateProgramWithBinary"}, .leaks = true,
         .driver = "plain")
{
    const unsigned char *binary = (const unsigned char *)SCALE;
    size_t size = sizeof SCALE;
    cl_program program = clCreateProgramWithBinary(context, 1, &device, &size, &binary, NULL, NULL);
    if (faulty)
        BLAME(clCompileProgram(program, 0, NULL, NULL, 0, NULL, NULL, NULL, NULL));
    else
        clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
}

SCENARIO(never_built, .rule = "build/not-built", .says = {"has not been built"}, .leaks = true)
{
    cl_program program = faulty ? new_program(SCALE) : make_program(SCALE, NULL);
    cl_int status;
    BLAME(clCreateKernel(program, "scale", &status));
    EXPECT_ERROR(status, CL_INVALID_PROGRAM_EXECUTABLE);
}

static void launch_unchecked(cl_program program)
{
    cl_mem buffer = clCreateBuffer(context, 0, BYTES, NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "scale", NULL);
    cl_event launched = NULL;
    SET_ARGUMENT(kernel, 0, buffer);
    clEnqueueTask(queue, kernel, 0, NULL, &launched);
    clWaitForEvents(1, &launched);
    clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof(cl_int), &(cl_int){0}, 0, NULL, NULL);
    clReleaseKernel(kernel);
}

#define STORE "kernel void scale(global int *data) { data[0] = 2; }"

SCENARIO(failed_build_is_the_only_finding, .rule = "build/failed", .driver = "plain", .leaks = true)
{
    cl_program program = new_program(faulty ? BROKEN : STORE);
    BLAME(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    launch_unchecked(program);
}

SCENARIO(failed_compilation_is_the_only_finding, .rule = "build/failed", .driver = "plain", .leaks = true)
{
    cl_program part = new_program(faulty ? BROKEN : STORE);
    BLAME(clCompileProgram(part, 0, NULL, NULL, 0, NULL, NULL, NULL, NULL));
    launch_unchecked(clLinkProgram(context, 0, NULL, NULL, 1, &part, NULL, NULL, NULL));
    EXPECT(scenario_findings("build/failed") == faulty);
}

SCENARIO(hidden_failure_shows_at_its_use, .rule = "build/not-built", .says = {"failed to build", "was started here"},
         .options = "disable=build/failed", .driver = "plain", .leaks = true)
{
    cl_program program = new_program(faulty ? BROKEN : SCALE);
    clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
    clReleaseKernel(BLAME(clCreateKernel(program, "scale", NULL)));
}

SCENARIO(rebuilt_with_kernel, .rule = "build/has-kernels", .says = {"1 kernel"}, .leaks = true)
{
    cl_program program = make_program(SCALE, NULL);
    cl_kernel kernel = clCreateKernel(program, "scale", NULL);
    if (!faulty)
        clReleaseKernel(kernel);
    EXPECT_ERROR(BLAME(clBuildProgram(program, 0, NULL, NULL, NULL, NULL)), CL_INVALID_OPERATION);
}

SCENARIO(name_misspelt, .rule = "build/kernel-name", .says = {"'scael'", "did you mean 'scale'?"}, .leaks = true)
{
    BLAME(clCreateKernel(make_program(SCALE "kernel void reduce(void) {}", NULL), faulty ? "scael" : "scale", NULL));
}

SCENARIO(name_unlike_any, .rule = "build/kernel-name", .says = {"it has 1 kernel: scale"}, .leaks = true)
{
    BLAME(clCreateKernel(make_program(SCALE, NULL), faulty ? "_transpose" : "scale", NULL));
}

SCENARIO(parameters_differ_by_device, .rule = "build/kernel-definition", .says = {"'scale'"},
         .driver = "error=clCreateKernel:-47")
{
    cl_program program = make_program(SCALE, NULL);
    if (faulty)
        BLAME(clCreateKernel(program, "scale", NULL));
}
