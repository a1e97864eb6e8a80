/* Programs. Whatever one was made from, it is only its source text. */
#include "driver.h"

#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

#define ARGUMENT_INFO "-cl-kernel-arg-info"
#define FAILURE_LOG "<source>:1:1: error: the fake compiler rejects this program\n"
#define BAD_OPTION_LOG "Couldn't create Clang invocation.\n"

enum { ASYNC_DELAY_US = 20000 };

typedef void(CL_CALLBACK *build_callback)(cl_program, void *);

struct build {
    cl_program program;
    cl_program_binary_type result;
    build_callback notify;
    void *data;
    cl_uint device_count;
    const cl_device_id *devices;
};

static void destroy_program(void *handle)
{
    cl_program program = handle;
    free(program->source);
    free(program->options);
}

static cl_program create(cl_context context, cl_uint count, cl_int *status)
{
    if (!is(context, CONTEXT))
        return refuse(status, CONTEXT);
    if (count == 0)
        return refuse(status, CL_INVALID_VALUE);
    cl_program program = object_create(PROGRAM, sizeof *program, context, destroy_program, status);
    if (program)
        program->status = CL_BUILD_NONE;
    return program;
}

/* A length of 0 means all of `text`. On failure the program is gone. */
static cl_program append(cl_program program, const char *text, size_t length, cl_int *status)
{
    char *joined = NULL;
    if (!program)
        return NULL;
    int precision = length && length < MAX_ALLOCATION ? (int)length : MAX_ALLOCATION;
    if (!text || asprintf(&joined, "%s%.*s", program->source ? program->source : "", precision, text) < 0) {
        drop(program);
        return refuse(status, text ? CL_OUT_OF_HOST_MEMORY : CL_INVALID_VALUE);
    }
    free(program->source);
    program->source = joined;
    return program;
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **texts, const size_t *lengths,
                                     cl_int *status)
{
    cl_program program = create(context, texts ? count : 0, status);
    for (cl_uint i = 0; program && texts && i < count; i++)
        program = append(program, texts[i], lengths ? lengths[i] : 0, status);
    return program;
}

cl_program clCreateProgramWithIL(cl_context context, const void *il, size_t length, cl_int *status)
{
    cl_program program = append(create(context, length != 0, status), il, length, status);
    if (program)
        program->from_binary = true;
    return program;
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint count, const cl_device_id *devices,
                                     const size_t *lengths, const unsigned char **binaries, cl_int *statuses,
                                     cl_int *status)
{
    if (count == 0 || count > MAX_DEVICES || !devices || !lengths || !binaries)
        return refuse(status, CL_INVALID_VALUE);
    for (cl_uint i = 0; statuses && i < count; i++)
        statuses[i] = CL_SUCCESS;
    return clCreateProgramWithIL(context, binaries[0], lengths[0], status);
}

cl_program clCreateProgramWithBuiltInKernels(cl_context context, cl_uint count, const cl_device_id *devices,
                                             const char *names, cl_int *status)
{
    static const char source[] = "kernel void built_in(global int *data) {}";
    if (!names || strcmp(names, "built_in") != 0)
        return refuse(status, CL_INVALID_VALUE);
    cl_program program = clCreateProgramWithIL(context, source, sizeof source, status);
    if (program)
        program->binary_type = CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
    return program;
}

static bool has_option(const char *options, const char *option)
{
    return options && strstr(options, option);
}

static bool gives_argument_info(cl_program program, const char *options)
{
    enum argument_info policy = settings.personality->argument_info;
    if (policy == INFO_FROM_SOURCE)
        return !program->from_binary;
    return has_option(options, ARGUMENT_INFO) || (!options && policy == INFO_WITH_NULL_OPTIONS);
}

static bool finish_build(struct build build)
{
    cl_program program = build.program;
    bool succeeded = build.result != CL_PROGRAM_BINARY_TYPE_NONE;
    program->binary_type = build.result;
    program->status = succeeded ? CL_BUILD_SUCCESS : CL_BUILD_ERROR;
    if (build.notify)
        build.notify(program, build.data);
    return succeeded;
}

static void *finish_later(void *data)
{
    struct build build = *(struct build *)data;
    free(data);
    usleep(ASYNC_DELAY_US);
    finish_build(build);
    drop(build.program);
    return NULL;
}

static bool start_in_background(struct build build)
{
    struct build *copy = malloc(sizeof *copy);
    if (!copy)
        return false;
    *copy = build;
    hold(build.program);
    pthread_t thread;
    if (pthread_create(&thread, NULL, finish_later, copy) != 0) {
        drop(build.program);
        free(copy);
        return false;
    }
    pthread_detach(thread);
    return true;
}

static bool has_kernel_without_parameters(const char *source)
{
    struct signature signature;
    while (signature_next(&source, &signature)) {
        if (!signature.count)
            return true;
    }
    return false;
}

/* Sub-devices, and no list at all, count as every device. */
static unsigned device_bits(cl_context context, cl_uint count, const cl_device_id *devices)
{
    unsigned bits = 0;
    for (cl_uint i = 0; i < context->device_count; i++) {
        for (cl_uint entry = 0; devices && entry < size_min(count, MAX_DEVICES); entry++)
            bits |= (unsigned)(devices[entry] == context->devices[i]) << i;
    }
    return bits ? bits : (1U << context->device_count) - 1;
}

bool program_was_built_for(cl_program program, cl_device_id device)
{
    unsigned tried = program->tried_devices;
    return !tried || (tried & device_bits(program->object.context, 1, &device));
}

static bool allows_uneven_groups(const char *options)
{
    const char *old = options ? strstr(options, "-cl-std=CL1") : NULL;
    const char *modern = options ? strstr(options, "-cl-std=CL3") : NULL;
    return settings.uneven_groups && modern &&
           (!old || (modern < old) == settings.personality->first_language_version_holds);
}

static cl_int start_build(struct build build, const char *options, cl_int failure)
{
    cl_program program = build.program;
    if (!is(program, PROGRAM))
        return PROGRAM;
    if (build.data && !build.notify)
        return CL_INVALID_VALUE;
    program->has_bad_option =
        has_option(options, "--") || (has_option(options, "-cl-nv-") && !settings.personality->takes_nvidia_options);
    if (program->has_bad_option && !settings.personality->unknown_option_fails_build)
        return CL_INVALID_BUILD_OPTIONS;
    if (atomic_exchange(&program->status, CL_BUILD_IN_PROGRESS) == CL_BUILD_IN_PROGRESS)
        return CL_INVALID_OPERATION;
    lock();
    free(program->options);
    program->options = options ? strdup(options) : NULL;
    unlock();
    if (failure != CL_LINK_PROGRAM_FAILURE || settings.personality->argument_info == INFO_WITH_NULL_OPTIONS)
        program->has_argument_info = gives_argument_info(program, options);
    unsigned devices = device_bits(program->object.context, build.device_count, build.devices);
    program->tried_devices |= devices;
    program->has_uneven_groups = allows_uneven_groups(options);
    if (settings.personality->two_failures_are_invalid && failure != CL_LINK_PROGRAM_FAILURE &&
        (devices & (devices - 1)))
        failure = CL_INVALID_OPERATION;
    bool chokes = settings.personality->idle_kernel_fails_with_option && program->has_argument_info &&
                  build.result == CL_PROGRAM_BINARY_TYPE_EXECUTABLE && has_kernel_without_parameters(program->source);
    if (chokes || program->has_bad_option || settings.build_fails || strstr(program->source, "#error"))
        build.result = CL_PROGRAM_BINARY_TYPE_NONE;
    if (settings.async_build && build.notify && start_in_background(build))
        return CL_SUCCESS;
    return finish_build(build) ? CL_SUCCESS : failure;
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
                      build_callback notify, void *data)
{
    return start_build((struct build){program, CL_PROGRAM_BINARY_TYPE_EXECUTABLE, notify, data, count, devices},
                       options, CL_BUILD_PROGRAM_FAILURE);
}

cl_int clCompileProgram(cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
                        cl_uint header_count, const cl_program *headers, const char **names, build_callback notify,
                        void *data)
{
    return start_build((struct build){program, CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT, notify, data, count, devices},
                       options, CL_COMPILE_PROGRAM_FAILURE);
}

cl_program clLinkProgram(cl_context context, cl_uint count, const cl_device_id *devices, const char *options,
                         cl_uint input_count, const cl_program *inputs, build_callback notify, void *data,
                         cl_int *status)
{
    if (!inputs || (data && !notify))
        return refuse(status, CL_INVALID_VALUE);
    if (settings.personality->argument_info == INFO_FROM_SOURCE && has_option(options, ARGUMENT_INFO))
        return refuse(status, CL_INVALID_LINKER_OPTIONS);
    bool has_argument_info = true;
    for (cl_uint i = 0; i < input_count; i++) {
        if (!is(inputs[i], PROGRAM))
            return refuse(status, PROGRAM);
        has_argument_info &= inputs[i]->has_argument_info;
    }
    cl_program program = create(context, input_count, status);
    for (cl_uint i = 0; i < input_count; i++)
        program = append(program, inputs[i]->source, 0, status);
    if (!program)
        return NULL;
    program->has_argument_info = has_argument_info;
    cl_program_binary_type result =
        has_option(options, "-create-library") ? CL_PROGRAM_BINARY_TYPE_LIBRARY : CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
    cl_int error =
        start_build((struct build){program, result, notify, data, count, devices}, options, CL_LINK_PROGRAM_FAILURE);
    if (status)
        *status = error;
    return program;
}

cl_int clSetProgramSpecializationConstant(cl_program program, cl_uint id, size_t size, const void *value)
{
    return is(program, PROGRAM) && program->from_binary ? CL_INVALID_SPEC_ID : PROGRAM;
}

static cl_int describe_kernels(cl_program program, QUERY)
{
    if (program->binary_type != CL_PROGRAM_BINARY_TYPE_EXECUTABLE)
        return CL_INVALID_PROGRAM_EXECUTABLE;
    char *names = calloc(2, strlen(program->source) + 1);
    if (!names)
        return CL_OUT_OF_HOST_MEMORY;
    size_t count = 0;
    struct signature signature;
    char *end = names;
    for (const char *cursor = program->source; signature_next(&cursor, &signature); count++)
        end = stpcpy(stpcpy(end, count ? ";" : ""), signature.name);
    const struct answer answers[] = {VALUE(CL_PROGRAM_NUM_KERNELS, size_t, count),
                                     TEXT(CL_PROGRAM_KERNEL_NAMES, names)};
    cl_int status = REPLY(answers);
    free(names);
    return status;
}

static cl_int copy_binaries(cl_program program, size_t size, const char *binaries, size_t *size_ret)
{
    cl_uint count = program->object.context->device_count;
    if (binaries && size < count * sizeof(char *))
        return CL_INVALID_VALUE;
    for (cl_uint i = 0; binaries && i < count; i++) {
        char *binary = NULL;
        memcpy(&binary, binaries + i * sizeof binary, sizeof binary);
        if (binary)
            memcpy(binary, program->source, strlen(program->source) + 1);
    }
    if (size_ret)
        *size_ret = count * sizeof(char *);
    return CL_SUCCESS;
}

cl_int clGetProgramInfo(cl_program program, QUERY)
{
    if (!is(program, PROGRAM))
        return PROGRAM;
    if (name == CL_PROGRAM_NUM_KERNELS || name == CL_PROGRAM_KERNEL_NAMES)
        return describe_kernels(program, name, size, value, size_ret);
    if (name == CL_PROGRAM_BINARIES)
        return copy_binaries(program, size, value, size_ret);
    cl_context context = program->object.context;
    size_t sizes[MAX_DEVICES];
    for (cl_uint i = 0; i < context->device_count; i++)
        sizes[i] = strlen(program->source) + 1;
    const struct answer answers[] = {
        VALUE(CL_PROGRAM_REFERENCE_COUNT, cl_uint, program->object.references),
        VALUE(CL_PROGRAM_CONTEXT, cl_context, context),
        VALUE(CL_PROGRAM_NUM_DEVICES, cl_uint, context->device_count),
        {CL_PROGRAM_DEVICES, context->device_count * sizeof(cl_device_id), context->devices},
        {CL_PROGRAM_BINARY_SIZES, context->device_count * sizeof *sizes, sizes},
        TEXT(CL_PROGRAM_SOURCE, program->from_binary ? "" : program->source),
        {CL_PROGRAM_IL, 0, NULL},
    };
    return REPLY(answers);
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device, QUERY)
{
    if (!is(program, PROGRAM))
        return PROGRAM;
    if (!is(device, DEVICE))
        return DEVICE;
    lock();
    bool has_status = settings.personality->one_build_status || program_was_built_for(program, device);
    cl_build_status state = has_status ? program->status : CL_BUILD_NONE;
    const char *log = program->has_bad_option ? BAD_OPTION_LOG : FAILURE_LOG;
    const struct answer answers[] = {
        VALUE(CL_PROGRAM_BUILD_STATUS, cl_build_status, state),
        VALUE(CL_PROGRAM_BINARY_TYPE, cl_program_binary_type, program->binary_type),
        TEXT(CL_PROGRAM_BUILD_OPTIONS, program->options ? program->options : ""),
        TEXT(CL_PROGRAM_BUILD_LOG, state == CL_BUILD_ERROR ? log : ""),
    };
    cl_int status = REPLY(answers);
    unlock();
    return status;
}
