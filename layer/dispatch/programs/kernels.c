/* Creating kernels, and asking about them. */
#include "instrument/kernels.h"
#include "call/finding.h"
#include "dispatch/handlers.h"
#include "driver/unseen_effects.h"
#include "validate/api/build_failure.h"
#include "validate/api/kernel_name.h"
#include "validate/api/pointer.h"
#include "validate/host/memory.h"
#include "validate/launch/argument.h"

static void record_kernel(struct call *call, struct program *program, cl_kernel handle)
{
    if (!program || !kernel_add(handle, program, call->api, call_site(call)))
        unseen_effects_add_because(UNSEEN_OBJECTS, "an object could not be recorded");
}

void create_kernel(struct call *call, struct program *program, const char *name)
{
    check_string(call, "kernel_name", name);
    forward(call);
    if (call->result)
        record_kernel(call, program, call->result);
    explain_missing_executable(call, program);
    explain_kernel_name(call, program, name);
}

void create_kernels_in_program(struct call *call, struct program *program, cl_uint capacity, cl_kernel *kernels)
{
    if (forward_listing(call, kernels, capacity) == CL_SUCCESS && kernels)
        check_host_array(call, "kernels", kernels, call->filled, sizeof(cl_kernel));
    for (size_t i = 0; kernels && i < call->filled; i++)
        record_kernel(call, program, kernels[i]);
    cl_uint count = 0;
    if (call_failed_with(call, CL_INVALID_VALUE) &&
        driver.clCreateKernelsInProgram(GIVEN(call, PROGRAM), 0, NULL, &count) == CL_SUCCESS)
        REPORT(call, RULE_PARAM_LIST, "the program has %u kernels, but the array has room for %u", count, capacity);
    explain_missing_executable(call, program);
    if (call->status != CL_SUCCESS && kernels)
        note_failed_creation(call, OBJECT_KERNEL);
}

void clone_kernel(struct call *call, struct kernel *original)
{
    forward(call);
    struct kernel *clone =
        call->result && original ? kernel_add_clone(call->result, original, call->api, call_site(call)) : NULL;
    if (call->result && !clone)
        unseen_effects_add_because(UNSEEN_OBJECTS, "an object could not be recorded");
    instrument_clone(clone, original);
}

void get_kernel_argument_info(struct call *call, struct kernel *kernel, cl_uint index)
{
    if (kernel && check_argument_index(call, kernel, index) && kernel->signature->program->withholds_argument_info)
        call_refuse(call, CL_KERNEL_ARG_INFO_NOT_AVAILABLE);
    forward_query(call, CL_KERNEL_ARG_ADDRESS_QUALIFIER, CL_KERNEL_ARG_NAME);
    call->explained |= call->status == CL_KERNEL_ARG_INFO_NOT_AVAILABLE;
}

static void explain_missing_device(struct call *call)
{
    if (call_failed_with(call, CL_INVALID_DEVICE) && !GIVEN(call, OPTIONAL_DEVICE))
        REPORT(call, RULE_HANDLE_NULL, "device of %s is NULL, but the kernel has more than one device", call->api);
}

void get_work_group_info(struct call *call)
{
    forward_query(call, CL_KERNEL_WORK_GROUP_SIZE, CL_KERNEL_GLOBAL_WORK_SIZE);
    explain_missing_device(call);
}

void get_sub_group_info(struct call *call, cl_uint name, size_t input_size, const void *input, size_t size,
                        void *answer)
{
    check_sub_group_query(call, name, input_size, input, size, answer);
    if (forward(call) == CL_SUCCESS)
        call->filled = name == CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT ? size : sizeof(size_t);
    call->explained |= call->status == CL_INVALID_OPERATION; /* how a device says that it has no sub-groups */
    explain_missing_device(call);
}
