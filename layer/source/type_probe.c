#include "source/type_probe.h"

#include "base/allocate.h"
#include "base/hash.h"
#include "base/text.h"
#include "objects/type_names.h"
#include "source/probe_cache.h"

#include <fenv.h>
#include <stdio.h>
#include <string.h>

/* The bounds of the probe's array. Each is one more than what it stands for, since none may be zero. */
struct reply {
    uint64_t size, number;
};

static void write_test(struct text *source, const char *name, const char *access, unsigned number)
{
    struct device_type type = builtin_type(number);
    const char *needs = NULL;
    if (type.number.class == NUMBER_FLOAT && type.number.size != sizeof(cl_float))
        needs = type.number.size == sizeof(cl_double) ? "cl_khr_fp64" : "cl_khr_fp16";
    else if (*access && type.image_type == CL_MEM_OBJECT_IMAGE3D)
        needs = "cl_khr_3d_image_writes";
    if (needs)
        text_printf(source, "#ifdef %s\n", needs);
    text_printf(source, "__builtin_types_compatible_p(%s, %s%s) ? %u :\n", name, access, type.name, number + 2);
    if (needs)
        text_printf(source, "#endif\n");
}

static void write_question(struct text *source, const struct type_question *question, size_t index)
{
    /* A macro of that name would have been expanded, so it was defined after the kernel. */
    const char *space = strchr(question->name, ' ');
    text_printf(source, "#undef %s\n", space ? space + 1 : question->name);

    /* What a pointer points at may be incomplete, and an image has no size. */
    bool is_value = question->kind == PARAMETER_VALUE, is_image = question->kind == PARAMETER_IMAGE;
    text_printf(source, "__kernel void focal_probe_%zu(__global char (*focal_answer)[1 + sizeof(%s)][\n", index,
                is_value ? question->name : "char");
    for (unsigned number = 0; number < BUILTIN_TYPE_COUNT; number++) {
        struct device_type type = builtin_type(number);
        if (type.kind == PARAMETER_IMAGE && is_image && !strstr(type.name, "depth")) {
            write_test(source, question->name, "", number);
            write_test(source, question->name, "__write_only ", number);
        } else if ((type.kind == PARAMETER_VALUE && !is_image) || (type.kind == PARAMETER_SAMPLER && is_value)) {
            write_test(source, question->name, "", number);
        }
    }
    if (!is_image)
        text_printf(source, "__builtin_types_compatible_p(%s, signed char) ? %u :\n", question->name,
                    builtin_type_number("char") + 2);
    if (is_value)
        text_printf(source,
                    "#if __OPENCL_C_VERSION__ == 200 || defined(__opencl_c_device_enqueue)\n"
                    "__builtin_types_compatible_p(%s, queue_t) ? %u :\n#endif\n",
                    question->name, builtin_type_number("queue_t") + 2);
    text_printf(source, "1]) {}\n");
}

static struct text write_source(const struct probe *probe, size_t unit, const struct type_question *questions,
                                size_t count)
{
    static const char *const extensions[] = {"cl_khr_fp16", "cl_khr_fp64", "cl_khr_3d_image_writes"};
    struct text source = {0};
    text_printf(&source, "%s\n\n", probe->units[unit].source);
    for (size_t i = 0; i < LENGTH(extensions); i++)
        text_printf(&source, "#ifdef %s\n#pragma OPENCL EXTENSION %s : enable\n#endif\n", extensions[i], extensions[i]);
    /* Programs choose their precision with the likes of -Dfloat=double. */
    for (unsigned number = 0; number < BUILTIN_TYPE_COUNT; number++) {
        if (builtin_type(number).kind == PARAMETER_VALUE)
            text_printf(&source, "#undef %s\n", builtin_type(number).name);
    }
    for (size_t i = 0; i < count; i++) {
        if (questions[i].unit == unit)
            write_question(&source, &questions[i], i);
    }
    return source;
}

static cl_program create_program(const struct probe *probe, const char *source)
{
    return probe->api->clCreateProgramWithSource(probe->context, 1, &source, NULL, NULL);
}

static void release_programs(const struct probe *probe, cl_program *programs, size_t count)
{
    for (size_t i = 0; programs && i < count; i++) {
        if (programs[i])
            probe->api->clReleaseProgram(programs[i]);
    }
    free(programs);
}

static bool compile(const struct probe *probe, cl_program program, const struct unit *unit, const char *options)
{
    cl_program *headers = allocate(unit->header_count, sizeof(cl_program));
    bool ready = headers != NULL;
    for (size_t i = 0; ready && i < unit->header_count; i++)
        ready = (headers[i] = create_program(probe, unit->headers[i])) != NULL;
    cl_uint count = (cl_uint)unit->header_count;
    bool compiled =
        ready && probe->api->clCompileProgram(program, 1, &probe->device, options, count, count ? headers : NULL,
                                              count ? unit->header_names : NULL, NULL, NULL) == CL_SUCCESS;
    release_programs(probe, headers, unit->header_count);
    return compiled;
}

/* Compiled if the probe is linked, and else built. */
static cl_program translate(const struct probe *probe, size_t unit, const struct type_question *questions, size_t count)
{
    struct text source = write_source(probe, unit, questions, count), options = {0};
    text_printf(&options, "-cl-kernel-arg-info -w %s", probe->units[unit].options);
    cl_program program = source.truncated || options.truncated ? NULL : create_program(probe, source.bytes);
    bool translated =
        program && (probe->is_linked ? compile(probe, program, &probe->units[unit], options.bytes)
                                     : probe->api->clBuildProgram(program, 1, &probe->device, options.bytes, NULL,
                                                                  NULL) == CL_SUCCESS);
    if (program && !translated)
        probe->api->clReleaseProgram(program);
    text_free(&source);
    text_free(&options);
    return translated ? program : NULL;
}

static cl_program build(const struct probe *probe, const struct type_question *questions, size_t count)
{
    if (!probe->is_linked)
        return translate(probe, 0, questions, count);
    cl_program *parts = allocate(probe->unit_count, sizeof(cl_program)), whole = NULL;
    bool ready = parts != NULL;
    for (size_t unit = 0; ready && unit < probe->unit_count; unit++)
        ready = (parts[unit] = translate(probe, unit, questions, count)) != NULL;
    if (ready)
        whole = probe->api->clLinkProgram(probe->context, 1, &probe->device,
                                          probe->link_needs_option ? "-cl-kernel-arg-info" : NULL,
                                          (cl_uint)probe->unit_count, parts, NULL, NULL, NULL);
    release_programs(probe, parts, probe->unit_count);
    return whole;
}

static struct reply read_reply(const struct probe *probe, cl_program program, size_t index)
{
    char name[64], type[128] = "";
    snprintf(name, sizeof name, "focal_probe_%zu", index);
    cl_kernel kernel = probe->api->clCreateKernel(program, name, NULL);
    if (kernel) {
        probe->api->clGetKernelArgInfo(kernel, 0, CL_KERNEL_ARG_TYPE_NAME, sizeof type - 1, type, NULL);
        probe->api->clReleaseKernel(kernel);
    }
    const char *first = strchr(type, '['), *second = first ? strchr(first + 1, '[') : NULL;
    return second ? (struct reply){strtoull(first + 1, NULL, 10), strtoull(second + 1, NULL, 10)} : (struct reply){0};
}

static bool ask_driver(const struct probe *probe, const struct type_question *questions, size_t count,
                       struct reply *replies)
{
    /* Compilers compute with floating point, and the application may trap that. */
    fenv_t environment;
    feholdexcept(&environment);
    cl_program program = build(probe, questions, count);
    for (size_t i = 0; program && i < count; i++)
        replies[i] = read_reply(probe, program, i);
    if (program)
        probe->api->clReleaseProgram(program);
    fesetenv(&environment);
    return program != NULL;
}

/* Whether compiling it again would give the same types, and no error, which some drivers print on stderr. */
static bool can_repeat(const struct unit *unit)
{
    struct includes now = {0};
    includes_add(&now, unit->source, unit->options);
    for (size_t i = 0; i < unit->header_count; i++)
        includes_add(&now, unit->headers[i], unit->options);
    return !now.is_opaque && now.hash == unit->includes.hash && !strcasestr(unit->options, "-cl-std=CLC++");
}

static uint64_t hash_string(const char *string, uint64_t seed)
{
    return hash_bytes(string, strlen(string) + 1, seed);
}

static uint64_t hash_compiler(const struct probe *probe)
{
    static const cl_device_info identity[] = {CL_DEVICE_NAME, CL_DEVICE_VERSION, CL_DRIVER_VERSION};
    static const char *const added_options[] = {"POCL_EXTRA_BUILD_FLAGS", "AMD_OCL_BUILD_OPTIONS",
                                                "AMD_OCL_BUILD_OPTIONS_APPEND", "CLOVER_EXTRA_BUILD_OPTIONS"};
    uint64_t hash = 0;
    for (size_t i = 0; i < LENGTH(identity); i++) {
        char text[512] = "";
        probe->api->clGetDeviceInfo(probe->device, identity[i], sizeof text - 1, text, NULL);
        hash = hash_string(text, hash);
    }
    for (size_t i = 0; i < LENGTH(added_options); i++) {
        const char *value = getenv(added_options[i]);
        hash = hash_string(value ? value : "", hash);
    }
    return hash;
}

/* Covers all that the answers depend on, or is 0. */
static uint64_t cache_key(const struct probe *probe, const struct type_question *questions, size_t count)
{
    uint64_t key = hash_string(FOCAL_VERSION, hash_compiler(probe));
    for (size_t i = 0; i < probe->unit_count; i++) {
        const struct unit *unit = &probe->units[i];
        struct text source = write_source(probe, i, questions, count);
        bool is_whole = !source.truncated && !unit->includes.has_missing;
        key = hash_string(unit->options, hash_string(text_string(&source), key ^ unit->includes.hash));
        text_free(&source);
        if (!is_whole)
            return 0;
        for (size_t header = 0; header < unit->header_count; header++)
            key = hash_string(unit->header_names[header], hash_string(unit->headers[header], key));
    }
    return key;
}

static struct device_type interpret(struct reply reply, enum parameter_kind kind)
{
    if (reply.number > 1 && reply.number - 2 < BUILTIN_TYPE_COUNT)
        return builtin_type((unsigned)reply.number - 2);
    if (reply.number == 1 && reply.size > 1 && kind == PARAMETER_VALUE)
        return (struct device_type){.kind = PARAMETER_VALUE, .size = reply.size - 1};
    return (struct device_type){0};
}

void probe_types(const struct probe *probe, struct type_question *questions, size_t count)
{
    for (size_t i = 0; i < probe->unit_count; i++) {
        if (!can_repeat(&probe->units[i]))
            return;
    }
    struct reply *replies = allocate(count, sizeof *replies);
    if (!replies)
        return;
    uint64_t key = probe->use_cache ? cache_key(probe, questions, count) : 0;
    bool is_cached = key && probe_cache_read(key, replies, count * sizeof *replies);
    if (!is_cached && ask_driver(probe, questions, count, replies) && key)
        probe_cache_write(key, replies, count * sizeof *replies);
    for (size_t i = 0; i < count; i++)
        questions[i].answer = interpret(replies[i], questions[i].kind);
    free(replies);
}
