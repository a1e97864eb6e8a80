/* Creating kernels and setting their arguments. */
#include "call/finding.h"
#include "dispatch/areas.h"
#include "dispatch/extensions.h"
#include "driver/unseen_effects.h"
#include "host/heap/heap.h"
#include "validate/api/build_failure.h"
#include "validate/api/kernel_name.h"
#include "validate/api/pointer.h"
#include "validate/api/setup.h"
#include "validate/api/svm.h"
#include "validate/host/memory.h"
#include "validate/launch/argument.h"
#include "validate/launch/routine_argument.h"
#include "validate/launch/shared_kernel.h"

static void record_kernel(struct call *call, struct program *program, cl_kernel handle)
{
    if (!program || !kernel_add(handle, program, call->api, call_site(call)))
        unseen_effects_add(UNSEEN_OBJECTS);
}

static cl_kernel CL_API_CALL create_kernel(cl_program program, const char *kernel_name, cl_int *errcode_ret)
{
    struct call call = CALL(clCreateKernel);
    struct program *record = CHECK(&call, program);
    check_string(&call, "kernel_name", kernel_name);
    if (FORWARD_CREATE(&call, clCreateKernel, program, kernel_name))
        record_kernel(&call, record, call.result);
    explain_missing_executable(&call, record);
    explain_kernel_name(&call, record, kernel_name);
    return call_end_create(&call, OBJECT_KERNEL, errcode_ret);
}

static cl_int CL_API_CALL create_kernels_in_program(cl_program program, cl_uint num_kernels, cl_kernel *kernels,
                                                    cl_uint *num_kernels_ret)
{
    struct call call = CALL(clCreateKernelsInProgram);
    struct program *record = CHECK(&call, program);
    cl_uint count = 0;
    num_kernels_ret = num_kernels_ret || !kernels ? num_kernels_ret : &count;
    if (FORWARD(&call, clCreateKernelsInProgram, program, num_kernels, kernels, num_kernels_ret) == CL_SUCCESS &&
        kernels) {
        count = *num_kernels_ret < num_kernels ? *num_kernels_ret : num_kernels;
        check_host_array(&call, "kernels", kernels, count, sizeof(cl_kernel));
        for (cl_uint i = 0; i < count; i++)
            record_kernel(&call, record, kernels[i]);
    }
    if (call_failed_with(&call, CL_INVALID_VALUE) && !driver.clCreateKernelsInProgram(program, 0, NULL, &count))
        REPORT(&call, RULE_PARAM_LIST, "the program has %u kernels, but the array has room for %u", count, num_kernels);
    explain_missing_executable(&call, record);
    if (call.status != CL_SUCCESS && kernels)
        note_failed_creation(&call, OBJECT_KERNEL);
    return call_end(&call);
}

static cl_kernel CL_API_CALL clone_kernel(cl_kernel source_kernel, cl_int *errcode_ret)
{
    struct call call = CALL(clCloneKernel);
    struct kernel *original = CHECK(&call, source_kernel);
    if (FORWARD_CREATE(&call, clCloneKernel, source_kernel) &&
        !(original && kernel_add_clone(call.result, original, call.api, call_site(&call))))
        unseen_effects_add(UNSEEN_OBJECTS);
    return call_end_create(&call, OBJECT_KERNEL, errcode_ret);
}

/* One call that sets an argument. */
struct setter {
    struct kernel *kernel; /* NULL if there is nothing to record */
    cl_uint index;
    bool is_alone;
    struct setting setting;
};

static HOT_INLINE struct setter begin_setter(struct call *call, cl_kernel kernel, cl_uint index)
{
    struct kernel *record = CHECK(call, kernel);
    if (!record || !check_argument_index(call, record, index))
        return (struct setter){0};
    return (struct setter){record, index, check_sole_setter(call, record), {0}};
}

static HOT_INLINE cl_int end_setter(struct call *call, const struct setter *setter, enum argument_form form,
                                    const void *value, size_t size)
{
    struct kernel *kernel = setter->kernel;
    if (!kernel)
        return call_end(call);
    struct argument *argument = &kernel->arguments[setter->index];
    if (UNLIKELY(call->status != CL_SUCCESS)) {
        explain_argument(call, kernel, setter->index, size);
        enum argument_state unset = ARGUMENT_UNSET;
        atomic_compare_exchange_strong(&argument->state, &unset, ARGUMENT_REJECTED);
    } else {
        if (UNLIKELY(kernel->turns))
            record_turn(kernel, setter->index, call->is_invalid ? NULL : value, size);
        argument_set(argument, setter->setting.object, setter->setting.amount, call_site(call));
        if (UNLIKELY(call->explained) && value && !is_readable(value, size))
            kernel_store_value(kernel, setter->index, FORM_UNKNOWN, NULL, 0);
        else
            kernel_store_value(kernel, setter->index, form, value, size);
    }
    if (setter->is_alone)
        leave_setter(kernel);
    return call_end(call);
}

static cl_int CL_API_CALL set_kernel_arg(cl_kernel kernel, cl_uint arg_index, size_t arg_size, const void *arg_value)
{
    struct call call = CALL(clSetKernelArg);
    struct setter setter = begin_setter(&call, kernel, arg_index);
    if (setter.kernel && !is_routine_argument(&call, &setter.kernel->signature->entries[arg_index], arg_size, arg_value,
                                              &setter.setting))
        setter.setting = check_argument(&call, setter.kernel, arg_index, arg_size, arg_value);
    heap_pause(true);
    FORWARD(&call, clSetKernelArg, kernel, arg_index, arg_size, arg_value);
    heap_pause(false);
    return end_setter(&call, &setter, FORM_BYTES, arg_value, arg_size);
}

#define SET_POINTER(name, function, forward, form)                                               \
    static cl_int CL_API_CALL name(cl_kernel kernel, cl_uint arg_index, const void *arg_value)   \
    {                                                                                            \
        struct call call = CALL(function);                                                       \
        struct setter setter = begin_setter(&call, kernel, arg_index);                           \
        if (setter.kernel)                                                                       \
            setter.setting = check_pointer_argument(&call, setter.kernel, arg_index, arg_value); \
        forward(&call, function, kernel, arg_index, arg_value);                                  \
        explain_unsupported(&call, "SVM");                                                       \
        return end_setter(&call, &setter, form, &arg_value, sizeof arg_value);                   \
    }

SET_POINTER(set_kernel_arg_svm_pointer, clSetKernelArgSVMPointer, FORWARD, FORM_SVM_POINTER)
SET_POINTER(wrap_clSetKernelArgMemPointerINTEL, clSetKernelArgMemPointerINTEL, FORWARD_EXTENSION, FORM_UNKNOWN)
SET_POINTER(wrap_clSetKernelArgSVMPointerARM, clSetKernelArgSVMPointerARM, FORWARD_EXTENSION, FORM_UNKNOWN)

static cl_int CL_API_CALL wrap_clSetKernelArgDevicePointerEXT(cl_kernel kernel, cl_uint arg_index, cl_ulong arg_value)
{
    struct call call = CALL(clSetKernelArgDevicePointerEXT);
    struct setter setter = begin_setter(&call, kernel, arg_index);
    if (setter.kernel)
        check_pointer_argument(&call, setter.kernel, arg_index, NULL);
    unseen_effects_add(UNSEEN_CONTENTS); /* the address does not say which buffer it is in */
    FORWARD_EXTENSION(&call, clSetKernelArgDevicePointerEXT, kernel, arg_index, arg_value);
    return end_setter(&call, &setter, FORM_UNKNOWN, &arg_value, sizeof arg_value);
}

static cl_int CL_API_CALL set_kernel_exec_info(cl_kernel kernel, cl_kernel_exec_info param_name,
                                               size_t param_value_size, const void *param_value)
{
    struct call call = CALL(clSetKernelExecInfo);
    CHECK(&call, kernel);
    bool is_list = param_name == CL_KERNEL_EXEC_INFO_SVM_PTRS,
         is_switch = param_name == CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM;
    if ((is_list && param_value_size % sizeof(void *)) || (is_switch && param_value_size != sizeof(cl_bool)))
        REPORT(&call, RULE_PARAM_SIZE, "param_value_size is %zu, which is not the size of %s", param_value_size,
               is_list ? "an array of pointers" : "a cl_bool");
    else if (param_value_size)
        check_array(&call, "param_value", param_value, param_value_size, 1);
    if (is_switch)
        unseen_effects_add(UNSEEN_HOST_MEMORY);
    if (!is_list && !is_switch)
        unseen_effects_add(UNSEEN_CONTENTS); /* extensions let kernels reach buffers that are no argument */
    FORWARD(&call, clSetKernelExecInfo, kernel, param_name, param_value_size, param_value);
    explain_unsupported(&call, is_switch ? "fine-grained system SVM" : "SVM");
    if (is_list)
        explain_svm_pointers(&call, param_value, param_value_size / sizeof(void *));
    else if (!is_switch && call_failed_with(&call, CL_INVALID_VALUE))
        REPORT(&call, RULE_PARAM_VALUE, "param_name is %#x, which the driver does not know", param_name);
    return call_end(&call);
}

void install_kernels(cl_icd_dispatch *table)
{
    table->clCreateKernel = create_kernel;
    table->clCreateKernelsInProgram = create_kernels_in_program;
    table->clCloneKernel = clone_kernel;
    table->clSetKernelArg = set_kernel_arg;
    table->clSetKernelArgSVMPointer = set_kernel_arg_svm_pointer;
    table->clSetKernelExecInfo = set_kernel_exec_info;
    WRAP(clSetKernelArgMemPointerINTEL);
    WRAP(clSetKernelArgSVMPointerARM);
    WRAP(clSetKernelArgDevicePointerEXT);
}
