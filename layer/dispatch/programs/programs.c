/* Creating programs. */
#include "call/finding.h"
#include "dispatch/areas.h"
#include "dispatch/extensions.h"
#include "source/binaries.h"
#include "validate/api/build.h"
#include "validate/api/not_offered.h"
#include "validate/api/pointer.h"
#include "validate/api/setup.h"

static struct program *record_program(struct call *call, enum program_source source)
{
    struct program *program = call_add_object(call, OBJECT_PROGRAM, NULL);
    if (program) {
        program->source = source;
        program->may_have_uneven_groups = true;
    }
    return program;
}

static cl_program CL_API_CALL create_with_source(cl_context context, cl_uint count, const char **strings,
                                                 const size_t *lengths, cl_int *errcode_ret)
{
    struct call call = CALL(clCreateProgramWithSource);
    CHECK(&call, context);
    bool has_text = check_sources(&call, count, strings, lengths);
    FORWARD_CREATE(&call, clCreateProgramWithSource, context, count, strings, lengths);
    struct program *program = record_program(&call, PROGRAM_FROM_TEXT);
    if (program && has_text)
        program_set_text(program, count, strings, lengths);
    return call_end_create(&call, OBJECT_PROGRAM, errcode_ret);
}

static cl_program CL_API_CALL create_with_binary(cl_context context, cl_uint num_devices,
                                                 const cl_device_id *device_list, const size_t *lengths,
                                                 const unsigned char **binaries, cl_int *binary_status,
                                                 cl_int *errcode_ret)
{
    struct call call = CALL(clCreateProgramWithBinary);
    CHECK(&call, context);
    check_device_list(&call, device_list, num_devices, true);
    check_binaries(&call, num_devices, lengths, binaries);
    if (binary_status && !call.is_invalid)
        check_array(&call, "binary_status", binary_status, num_devices, sizeof *binary_status);
    FORWARD_CREATE(&call, clCreateProgramWithBinary, context, num_devices, device_list, lengths, binaries,
                   binary_status);
    struct program *program = record_program(&call, PROGRAM_FROM_BINARY);
    if (program && call.context && !call.is_invalid)
        recall_binaries(program, num_devices, device_list, lengths, binaries);
    explain_build(&call, NULL);
    return call_end_create(&call, OBJECT_PROGRAM, errcode_ret);
}

static cl_program CL_API_CALL create_with_built_in_kernels(cl_context context, cl_uint num_devices,
                                                           const cl_device_id *device_list, const char *kernel_names,
                                                           cl_int *errcode_ret)
{
    struct call call = CALL(clCreateProgramWithBuiltInKernels);
    CHECK(&call, context);
    check_device_list(&call, device_list, num_devices, true);
    check_string(&call, "kernel_names", kernel_names);
    FORWARD_CREATE(&call, clCreateProgramWithBuiltInKernels, context, num_devices, device_list, kernel_names);
    record_program(&call, PROGRAM_BUILT_IN);
    if (call_failed_with(&call, CL_INVALID_VALUE))
        REPORT_NOT_OFFERED(&call, "not all of \"%s\" are among CL_DEVICE_BUILT_IN_KERNELS", kernel_names);
    return call_end_create(&call, OBJECT_PROGRAM, errcode_ret);
}

static cl_program end_il(struct call *call, size_t length, cl_int *errcode_ret)
{
    record_program(call, PROGRAM_FROM_IL);
    explain_unsupported(call, "an intermediate language");
    if (call_failed_with(call, CL_INVALID_VALUE))
        REPORT_REFUSAL(call, unless_probing(call, RULE_BUILD_BINARY),
                       "the %zu bytes given to %s are not an intermediate language that the driver knows", length,
                       call->api);
    return call_end_create(call, OBJECT_PROGRAM, errcode_ret);
}

#define CREATE_WITH_IL(name, function, forward)                                                                \
    static cl_program CL_API_CALL name(cl_context context, const void *il, size_t length, cl_int *errcode_ret) \
    {                                                                                                          \
        struct call call = CALL(function);                                                                     \
        CHECK(&call, context);                                                                                 \
        check_list(&call, "il", il, length, 1, LIST_REQUIRED);                                                 \
        forward(&call, function, context, il, length);                                                         \
        return end_il(&call, length, errcode_ret);                                                             \
    }

CREATE_WITH_IL(create_with_il, clCreateProgramWithIL, FORWARD_CREATE)
CREATE_WITH_IL(wrap_clCreateProgramWithILKHR, clCreateProgramWithILKHR, FORWARD_CREATE_EXTENSION)

static cl_int CL_API_CALL set_specialization_constant(cl_program program, cl_uint spec_id, size_t spec_size,
                                                      const void *spec_value)
{
    struct call call = CALL(clSetProgramSpecializationConstant);
    const struct program *record = CHECK(&call, program);
    check_array(&call, "spec_value", spec_value, spec_size, 1);
    if (record && record->source != PROGRAM_FROM_IL)
        REPORT(&call, RULE_BUILD_NO_SOURCE, "%s needs a program from clCreateProgramWithIL, but this one came from %s",
               call.api, record->object.api);
    FORWARD(&call, clSetProgramSpecializationConstant, program, spec_id, spec_size, spec_value);
    explain_unsupported(&call, "an intermediate language");
    if (call_failed_with(&call, CL_INVALID_SPEC_ID))
        REPORT(&call, RULE_PARAM_VALUE, "the program has no specialization constant %u", spec_id);
    else if (call_failed_with(&call, CL_INVALID_VALUE))
        REPORT(&call, RULE_PARAM_SIZE, "specialization constant %u does not have %zu bytes", spec_id, spec_size);
    return call_end(&call);
}

void install_programs(cl_icd_dispatch *table)
{
    table->clCreateProgramWithSource = create_with_source;
    table->clCreateProgramWithBinary = create_with_binary;
    table->clCreateProgramWithBuiltInKernels = create_with_built_in_kernels;
    table->clCreateProgramWithIL = create_with_il;
    table->clSetProgramSpecializationConstant = set_specialization_constant;
    WRAP(clCreateProgramWithILKHR);
}
