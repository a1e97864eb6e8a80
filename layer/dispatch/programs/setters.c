/* Giving a kernel pointers to shared memory. */
#include "dispatch/programs/setters.h"

#include "call/finding.h"
#include "dispatch/handlers.h"
#include "driver/unseen_effects.h"
#include "instrument/kernels.h"
#include "objects/svm.h"
#include "validate/api/setup.h"
#include "validate/api/svm.h"

void set_pointer_argument(struct call *call, struct kernel *kernel, cl_uint index, const void *pointer,
                          enum argument_form form)
{
    struct setter setter = begin_setter(call, kernel, index);
    if (setter.kernel)
        setter.setting = check_pointer_argument(call, kernel, index, pointer);
    forward_optional(call, "SVM");
    end_setter(call, &setter, form, &pointer, sizeof pointer);
}

void set_address_argument(struct call *call, struct kernel *kernel, cl_uint index, cl_ulong address)
{
    struct setter setter = begin_setter(call, kernel, index);
    if (setter.kernel)
        check_pointer_argument(call, kernel, index, NULL);
    unseen_effects_add_because(UNSEEN_CONTENTS, "a kernel argument is a device address, which names no buffer");
    forward(call);
    end_setter(call, &setter, FORM_DEVICE_ADDRESS, &address, sizeof address);
}

static void mark_indirect_svm(void *const *pointers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        struct memory *allocation = svm_find(pointers[i]);
        if (allocation)
            memory_mark_external(allocation);
    }
}

void set_kernel_exec_info(struct call *call, struct kernel *kernel, cl_kernel_exec_info name, size_t size,
                          const void *value)
{
    bool is_list = name == CL_KERNEL_EXEC_INFO_SVM_PTRS, is_switch = name == CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM;
    if ((is_list && size % sizeof(void *)) || (is_switch && size != sizeof(cl_bool)))
        REPORT(call, RULE_PARAM_SIZE, "param_value_size is %zu, which is not the size of %s", size,
               is_list ? "an array of pointers" : "a cl_bool");
    else if (size)
        check_array(call, "param_value", value, size, 1);
    if (is_switch)
        unseen_effects_add_because(UNSEEN_HOST_MEMORY, "a kernel may use any memory of the host");
    if (!is_list && !is_switch)
        unseen_effects_add_because(UNSEEN_CONTENTS, "an extension lets a kernel reach buffers that are no argument");
    forward_optional(call, is_switch ? "fine-grained system SVM" : "SVM");
    if (call->status == CL_SUCCESS)
        instrument_exec_info(kernel, name, size, value);
    if (is_list && call->status == CL_SUCCESS)
        mark_indirect_svm(value, size / sizeof(void *));
    else if (is_list)
        explain_svm_pointers(call, value, size / sizeof(void *));
    else if (!is_switch && call_failed_with(call, CL_INVALID_VALUE))
        REPORT(call, RULE_PARAM_VALUE, "param_name is %#x, which the driver does not know", name);
}
