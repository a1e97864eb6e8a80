/* Kernels as the layer sees them: its own records do the work, with the loader in place of the next layer. */
#include "system/signatures.h"

#include "base/allocate.h"
#include "json.h"
#include "message.h"
#include "objects/signature.h"
#include "source/translate.h"
#include "system/installation.h"
#include "system/isolate.h"
#include "system/opencl.h"
#include "system/portability.h"
#include "target/target.h"

#include <string.h>

static const struct {
    const char *name, *address_space;
    size_t argument_size; /* for clSetKernelArg, unless the type or the caller decides */
    bool is_pointer;
} parameter_kinds[] = {
    [PARAMETER_UNKNOWN] = {"unknown", NULL, 0, false},
    [PARAMETER_VALUE] = {"value", "private", 0, false},
    [PARAMETER_GLOBAL] = {"pointer", "global", sizeof(cl_mem), true},
    [PARAMETER_CONSTANT] = {"pointer", "constant", sizeof(cl_mem), true},
    [PARAMETER_LOCAL] = {"pointer", "local", 0, true},
    [PARAMETER_IMAGE] = {"image", "global", sizeof(cl_mem), false},
    [PARAMETER_SAMPLER] = {"sampler", "private", sizeof(cl_sampler), false},
    [PARAMETER_PIPE] = {"pipe", "global", sizeof(cl_mem), false},
    [PARAMETER_QUEUE] = {"queue", "private", sizeof(cl_command_queue), false},
};

static json_t *size_if_known(size_t size)
{
    return size ? json_integer((json_int_t)size) : NULL;
}

static json_t *qualifier_names(cl_kernel_arg_type_qualifier qualifiers)
{
    static const struct {
        cl_kernel_arg_type_qualifier bit;
        const char *name;
    } known[] = {{CL_KERNEL_ARG_TYPE_CONST, "const"},
                 {CL_KERNEL_ARG_TYPE_VOLATILE, "volatile"},
                 {CL_KERNEL_ARG_TYPE_RESTRICT, "restrict"},
                 {CL_KERNEL_ARG_TYPE_PIPE, "pipe"}};
    json_t *names = json_array();
    for (size_t i = 0; i < LENGTH(known); i++) {
        if (qualifiers & known[i].bit)
            json_array_append_new(names, json_string(known[i].name));
    }
    return names;
}

static json_t *describe_parameter(struct signature *signature, cl_uint index)
{
    const struct parameter *parameter = &signature->entries[index].parameter;
    struct device_type type = *signature_type(signature, index);
    enum parameter_kind kind = parameter->kind;
    bool is_pointer = parameter_kinds[kind].is_pointer;
    const char *access = access_qualifier(parameter);

    json_t *object = json_pack("{sososs}", "name", plain_json_string(parameter->name), "type",
                               plain_json_string(parameter->type_name), "kind", parameter_kinds[kind].name);
    json_object_set_new(object, "resolved_type", plain_json_string(type.name));
    json_object_set_new(object, "address_space", plain_json_string(parameter_kinds[kind].address_space));
    json_object_set_new(object, "access", *access ? json_stringn(access, strlen(access) - 1) : NULL);
    json_object_set_new(object, "qualifiers", qualifier_names(parameter->qualifiers));
    json_object_set_new(object, "size",
                        size_if_known(kind == PARAMETER_VALUE ? type.size : parameter_kinds[kind].argument_size));
    json_object_set_new(object, "element_size", size_if_known(is_pointer ? type.size : 0));
    const struct kernel_body *body = signature_body(signature);
    json_object_set_new(object, "use", body ? json_string(object_use_name(body_objects(body)[index].use)) : NULL);
    return object;
}

static void add_figures(json_t *object, cl_kernel kernel, cl_device_id device)
{
    static const struct {
        const char *key;
        cl_kernel_work_group_info name;
        size_t size;
    } figures[] = {
        {"max_work_group_size", CL_KERNEL_WORK_GROUP_SIZE, sizeof(size_t)},
        {"preferred_work_group_multiple", CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, sizeof(size_t)},
        {"local_memory", CL_KERNEL_LOCAL_MEM_SIZE, sizeof(cl_ulong)},
        {"private_memory", CL_KERNEL_PRIVATE_MEM_SIZE, sizeof(cl_ulong)},
    };
    for (size_t i = 0; i < LENGTH(figures); i++) {
        union {
            size_t size;
            cl_ulong wide;
        } value = {0};
        if (driver.clGetKernelWorkGroupInfo(kernel, device, figures[i].name, figures[i].size, &value, NULL) ==
            CL_SUCCESS)
            json_object_set_new(
                object, figures[i].key,
                json_integer((json_int_t)(figures[i].size == sizeof value.wide ? value.wide : value.size)));
    }
    size_t required[3] = {0};
    if (QUERY(required, driver.clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE) &&
        *required)
        json_object_set_new(
            object, "required_work_group_size",
            json_pack("[III]", (json_int_t)required[0], (json_int_t)required[1], (json_int_t)required[2]));
}

static json_t *describe_kernel(struct signature *signature, cl_kernel kernel, cl_device_id device)
{
    json_t *parameters = json_array();
    for (cl_uint i = 0; i < signature->count; i++)
        json_array_append_new(parameters, describe_parameter(signature, i));
    json_t *object = json_pack("{soso*so}", "name", plain_json_string(signature->name), "signature",
                               plain_json_string(signature->prototype), "parameters", parameters);
    const struct translation *translation = signature->translation;
    if (translation && translation->failure)
        json_object_set_new(object, "source_not_read",
                            plain_json_string(translation->detail ? translation->detail : translation->failure));
    add_figures(object, kernel, device);
    return object;
}

static json_t *describe_program(struct program *program, cl_program handle, const struct device *device,
                                const char *options)
{
    cl_uint count = 0;
    cl_int status = driver.clCreateKernelsInProgram(handle, 0, NULL, &count);
    cl_kernel *kernels = (cl_kernel *)checked(allocate(count, sizeof(cl_kernel)));
    if (status == CL_SUCCESS && count)
        status = driver.clCreateKernelsInProgram(handle, count, kernels, NULL);
    json_t *list = json_array(), *shortfalls = json_array();
    add_program_shortfalls(shortfalls, program, options);
    const char *unread = NULL;
    for (cl_uint i = 0; status == CL_SUCCESS && i < count; i++) {
        struct signature *signature = signature_learn(program, kernels[i]);
        if (!signature) {
            status = CL_INVALID_KERNEL;
            break;
        }
        json_array_append_new(list, describe_kernel(signature, kernels[i], device->object.handle));
        add_kernel_shortfalls(shortfalls, signature);
        unread = signature->facts ? unread : "the front end could not read the source";
    }
    free((void *)kernels);
    if (status != CL_SUCCESS)
        return problem_object("the driver does not describe the kernels (error %d)", status);
    json_t *description = json_pack("{soso}", "device", plain_json_string(device->name), "kernels", list);
    if (targets.count) {
        json_object_set(description, "portability", shortfalls);
        json_object_set_new(description, "features_unchecked", plain_json_string(unread));
    }
    json_decref(shortfalls);
    return description;
}

static json_t *describe_failure(cl_program handle, cl_device_id device, cl_int status)
{
    json_t *failure = status == CL_INVALID_BUILD_OPTIONS ? problem_object("the driver rejects the build options")
                                                         : problem_object("the build failed (error %d)", status);
    char *log;
    QUERY_STRING(log, driver.clGetProgramBuildInfo, handle, device, CL_PROGRAM_BUILD_LOG);
    json_object_set_new(failure, "log", plain_json_string(log));
    free(log);
    return failure;
}

/* In a process of its own, whose end releases everything. */
static json_t *build_and_describe(const void *argument)
{
    const struct compilation *compilation = argument;
    json_t *problem = opencl_open(false);
    if (problem)
        return problem;
    cl_device_id device = opencl_device(compilation->device);
    if (!device)
        return problem_object("there is no device %u; `focal devices` lists them", compilation->device);
    cl_int status = CL_SUCCESS;
    const char *source = compilation->source;
    cl_context context_handle = driver.clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    struct context *context = context_handle ? context_add(context_handle, "clCreateContext", NULL) : NULL;
    cl_program handle = context ? driver.clCreateProgramWithSource(context_handle, 1, &source, NULL, &status) : NULL;
    if (!handle)
        return problem_object("device %u cannot be used (error %d)", compilation->device, status);

    struct program *program =
        checked(object_add(OBJECT_PROGRAM, handle, &context->object, "clCreateProgramWithSource", NULL));
    program_set_text(program, 1, &source, NULL);
    program_restart(program, compilation->options, NULL);
    use_own_frontend();
    struct translating *translating =
        translate_begin(&(struct build_input){.program = program, .devices = 1, .options = compilation->options});
    char *options = format_string("-cl-kernel-arg-info %s", compilation->options);
    status = driver.clBuildProgram(handle, 1, &device, options, NULL, NULL);
    free(options);
    translate_end(translating, status != CL_SUCCESS);
    return status == CL_SUCCESS ? describe_program(program, handle, context->devices[0], compilation->options)
                                : describe_failure(handle, device, status);
}

json_t *describe_kernels(const struct compilation *compilation)
{
    return isolate(build_and_describe, compilation);
}
