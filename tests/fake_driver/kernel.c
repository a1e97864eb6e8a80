/* Kernels and launches. */
#include "driver.h"

struct _cl_kernel {
    struct object object;
    struct signature signature;
    _Atomic uint64_t arguments_set;
};

static cl_kernel create(cl_program program, const struct signature *signature, cl_int *status)
{
    cl_kernel kernel = object_create(KERNEL, sizeof *kernel, program, NULL, status);
    if (kernel)
        kernel->signature = *signature;
    return kernel;
}

static cl_int check_executable(cl_program program)
{
    if (!is(program, PROGRAM))
        return PROGRAM;
    return program->binary_type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE ? CL_SUCCESS : CL_INVALID_PROGRAM_EXECUTABLE;
}

cl_kernel clCreateKernel(cl_program program, const char *name, cl_int *status)
{
    cl_int error = name ? check_executable(program) : CL_INVALID_VALUE;
    if (error)
        return refuse(status, error);
    struct signature signature;
    for (const char *cursor = program->source; signature_next(&cursor, &signature);) {
        if (strcmp(signature.name, name) == 0)
            return create(program, &signature, status);
    }
    return refuse(status, CL_INVALID_KERNEL_NAME);
}

cl_int clCreateKernelsInProgram(cl_program program, cl_uint capacity, cl_kernel *kernels, cl_uint *count)
{
    size_t total = 0;
    cl_int status = clGetProgramInfo(program, CL_PROGRAM_NUM_KERNELS, sizeof total, &total, NULL);
    if (status || (kernels && capacity < total))
        return status ? status : CL_INVALID_VALUE;
    struct signature signature;
    for (const char *cursor = program->source; kernels && !status && signature_next(&cursor, &signature);)
        *kernels++ = create(program, &signature, &status);
    if (count)
        *count = (cl_uint)total;
    return status;
}

cl_kernel clCloneKernel(cl_kernel original, cl_int *status)
{
    if (!is(original, KERNEL))
        return refuse(status, KERNEL);
    cl_kernel clone = create(original->object.parent, &original->signature, status);
    if (clone)
        clone->arguments_set = original->arguments_set;
    return clone;
}

static cl_int check_index(cl_kernel kernel, cl_uint index)
{
    if (!is(kernel, KERNEL))
        return KERNEL;
    return index < kernel->signature.count ? CL_SUCCESS : CL_INVALID_ARG_INDEX;
}

/* Like PoCL, it takes a private value of any size. */
cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    cl_int status = check_index(kernel, index);
    if (status)
        return status;
    cl_kernel_arg_address_qualifier address = kernel->signature.parameters[index].address;
    bool is_local = address == CL_KERNEL_ARG_ADDRESS_LOCAL, is_private = address == CL_KERNEL_ARG_ADDRESS_PRIVATE;
    if ((is_local && value) || (is_private && !value))
        return CL_INVALID_ARG_VALUE;
    if (is_local || is_private ? size == 0 : size != sizeof(cl_mem))
        return CL_INVALID_ARG_SIZE;
    atomic_fetch_or_explicit(&kernel->arguments_set, 1ULL << index, memory_order_relaxed);
    return CL_SUCCESS;
}

cl_int clSetKernelArgSVMPointer(cl_kernel kernel, cl_uint index, const void *pointer)
{
    return clSetKernelArg(kernel, index, sizeof(cl_mem), NULL);
}

cl_int clSetKernelArgDevicePointerEXT(cl_kernel kernel, cl_uint index, cl_ulong address)
{
    return clSetKernelArgSVMPointer(kernel, index, NULL);
}

cl_int clSetKernelExecInfo(cl_kernel kernel, cl_kernel_exec_info name, size_t size, const void *value)
{
    if (!is(kernel, KERNEL))
        return KERNEL;
    return value ? CL_SUCCESS : CL_INVALID_VALUE;
}

cl_int clGetKernelInfo(cl_kernel kernel, QUERY)
{
    if (!is(kernel, KERNEL))
        return KERNEL;
    const struct answer answers[] = {
        VALUE(CL_KERNEL_REFERENCE_COUNT, cl_uint, kernel->object.references),
        VALUE(CL_KERNEL_CONTEXT, cl_context, kernel->object.context),
        VALUE(CL_KERNEL_PROGRAM, cl_program, kernel->object.parent),
        VALUE(CL_KERNEL_NUM_ARGS, cl_uint, kernel->signature.count),
        TEXT(CL_KERNEL_FUNCTION_NAME, kernel->signature.name),
        TEXT(CL_KERNEL_ATTRIBUTES, ""),
    };
    return REPLY(answers);
}

static const struct parameter *invented_parameter(const struct parameter *real)
{
    static const struct parameter value = {"", "__opaque;4", CL_KERNEL_ARG_ADDRESS_PRIVATE, CL_KERNEL_ARG_ACCESS_NONE,
                                           0},
                                  pointer = {"", "__opaque_ptr;8", CL_KERNEL_ARG_ADDRESS_GLOBAL,
                                             CL_KERNEL_ARG_ACCESS_READ_WRITE, 0};
    return real->address == CL_KERNEL_ARG_ADDRESS_PRIVATE ? &value : &pointer;
}

cl_int clGetKernelArgInfo(cl_kernel kernel, cl_uint index, QUERY)
{
    cl_int status = check_index(kernel, index);
    if (status)
        return status;
    cl_program program = kernel->object.parent;
    const struct parameter *parameter = &kernel->signature.parameters[index];
    if (settings.personality->invents_parameter_types && program->from_binary)
        parameter = invented_parameter(parameter);
    else if (settings.no_arg_info || !program->has_argument_info)
        return CL_KERNEL_ARG_INFO_NOT_AVAILABLE;
    const struct answer answers[] = {
        TEXT(CL_KERNEL_ARG_NAME, parameter->name),
        TEXT(CL_KERNEL_ARG_TYPE_NAME, parameter->type),
        VALUE(CL_KERNEL_ARG_ADDRESS_QUALIFIER, cl_uint, parameter->address),
        VALUE(CL_KERNEL_ARG_ACCESS_QUALIFIER, cl_uint, parameter->access),
        VALUE(CL_KERNEL_ARG_TYPE_QUALIFIER, cl_bitfield, parameter->qualifiers),
    };
    return REPLY(answers);
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device, QUERY)
{
    if (!is(kernel, KERNEL))
        return KERNEL;
    const struct answer answers[] = {
        VALUE(CL_KERNEL_WORK_GROUP_SIZE, size_t, MAX_WORK_GROUP),
        VALUE(CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, size_t, 32),
        VALUE(CL_KERNEL_LOCAL_MEM_SIZE, cl_ulong, 0),
        VALUE(CL_KERNEL_PRIVATE_MEM_SIZE, cl_ulong, 0),
        {CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof(size_t[3]), kernel->signature.required_size},
    };
    return REPLY(answers);
}

cl_int clGetKernelSubGroupInfo(cl_kernel kernel, cl_device_id device, cl_kernel_sub_group_info name, size_t input_size,
                               const void *input, size_t size, void *value, size_t *size_ret)
{
    const struct answer answers[] = {
        VALUE(CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, size_t, 1),
        VALUE(CL_KERNEL_MAX_NUM_SUB_GROUPS, size_t, MAX_WORK_GROUP),
        VALUE(CL_KERNEL_COMPILE_NUM_SUB_GROUPS, size_t, 0),
    };
    return is(kernel, KERNEL) ? REPLY(answers) : KERNEL;
}

static cl_int check_work_sizes(cl_kernel kernel, cl_uint dimensions, const size_t *global, const size_t *local)
{
    if (dimensions < 1 || dimensions > 3)
        return CL_INVALID_WORK_DIMENSION;
    if (!global || (settings.device_version < 21 && !size_product(global, dimensions)))
        return CL_INVALID_GLOBAL_WORK_SIZE;
    bool may_be_uneven = is(kernel, KERNEL) && ((cl_program)kernel->object.parent)->has_uneven_groups;
    size_t items = 1;
    for (cl_uint axis = 0; local && axis < dimensions; axis++) {
        items = size_multiply(items, local[axis]);
        if (local[axis] == 0 || items > MAX_WORK_GROUP || (global[axis] % local[axis] && !may_be_uneven))
            return CL_INVALID_WORK_GROUP_SIZE;
    }
    return CL_SUCCESS;
}

static bool is_named(cl_kernel kernel, const char *prefix)
{
    return strncmp(kernel->signature.name, prefix, strlen(prefix)) == 0;
}

static cl_int launch(cl_command_queue queue, cl_command_type type, cl_kernel kernel, WAITS)
{
    if (!is(kernel, KERNEL))
        return KERNEL;
    if (!is(queue, QUEUE))
        return QUEUE;
    bool is_foreign = queue->object.context != kernel->object.context;
    if (is_foreign || !program_was_built_for(kernel->object.parent, queue->device)) {
        if (is_foreign ? settings.personality->crashes_on_foreign_kernel : settings.personality->one_build_status)
            abort();
        return is_foreign ? CONTEXT : CL_INVALID_PROGRAM_EXECUTABLE;
    }
    if (kernel->arguments_set != (1ULL << kernel->signature.count) - 1)
        return CL_INVALID_KERNEL_ARGS;
    return ENQUEUE(type, .outcome = is_named(kernel, "fail") ? CL_OUT_OF_RESOURCES : CL_COMPLETE,
                   .faults = is_named(kernel, "fault"));
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                              const size_t *global, const size_t *local, WAITS)
{
    cl_int status = check_work_sizes(kernel, dimensions, global, local);
    return status ? status : launch(queue, CL_COMMAND_NDRANGE_KERNEL, kernel, wait_count, waits, event);
}

cl_int clEnqueueTask(cl_command_queue queue, cl_kernel kernel, WAITS)
{
    return launch(queue, CL_COMMAND_TASK, kernel, wait_count, waits, event);
}

/* The devices do not claim CL_EXEC_NATIVE_KERNEL. */
cl_int clEnqueueNativeKernel(cl_command_queue queue, void(CL_CALLBACK *function)(void *), void *arguments, size_t size,
                             cl_uint count, const cl_mem *objects, const void **locations, WAITS)
{
    return is(queue, QUEUE) ? CL_INVALID_OPERATION : QUEUE;
}
