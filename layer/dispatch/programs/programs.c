/* Creating programs, and asking about them. */
#include "call/finding.h"
#include "dispatch/handlers.h"
#include "source/binaries.h"
#include "validate/api/build.h"
#include "validate/api/build_failure.h"
#include "validate/api/not_offered.h"
#include "validate/api/pointer.h"
#include "validate/api/setup.h"

static struct program *forward_and_record(struct call *call, enum program_source source)
{
    forward(call);
    struct program *program = call_add_object(call, OBJECT_PROGRAM, NULL);
    if (program) {
        program->source = source;
        program->may_have_uneven_groups = true;
    }
    return program;
}

void create_program_with_source(struct call *call, cl_uint count, const char **strings, const size_t *lengths)
{
    bool has_text = check_sources(call, count, strings, lengths);
    struct program *program = forward_and_record(call, PROGRAM_FROM_TEXT);
    if (program && has_text)
        program_set_text(program, count, strings, lengths);
}

void create_program_with_binary(struct call *call, cl_uint device_count, const cl_device_id *devices,
                                const size_t *lengths, const unsigned char **binaries, cl_int *statuses)
{
    check_device_list(call, devices, device_count, true);
    check_binaries(call, device_count, lengths, binaries);
    if (statuses && !call->is_invalid)
        check_array(call, "binary_status", statuses, device_count, sizeof *statuses);
    struct program *program = forward_and_record(call, PROGRAM_FROM_BINARY);
    if (program && call->context && !call->is_invalid)
        recall_binaries(program, device_count, devices, lengths, binaries);
    call->filled = device_count;
    explain_build(call, NULL);
}

void create_program_with_built_in_kernels(struct call *call, cl_uint device_count, const cl_device_id *devices,
                                          const char *names)
{
    check_device_list(call, devices, device_count, true);
    check_string(call, "kernel_names", names);
    forward_and_record(call, PROGRAM_BUILT_IN);
    if (call_failed_with(call, CL_INVALID_VALUE))
        REPORT_NOT_OFFERED(call, "not all of \"%s\" are among CL_DEVICE_BUILT_IN_KERNELS", names);
}

void create_program_with_il(struct call *call, const void *il, size_t length)
{
    check_list(call, "il", il, length, 1, LIST_REQUIRED);
    forward_and_record(call, PROGRAM_FROM_IL);
    explain_unsupported(call, "an intermediate language");
    if (call_failed_with(call, CL_INVALID_VALUE))
        REPORT_REFUSAL(call, unless_probing(call, RULE_BUILD_BINARY),
                       "the %zu bytes given to %s are not an intermediate language that the driver knows", length,
                       call->api);
}

void set_specialization_constant(struct call *call, const struct program *program, cl_uint id, size_t size,
                                 const void *value)
{
    check_array(call, "spec_value", value, size, 1);
    if (program && program->source != PROGRAM_FROM_IL)
        REPORT(call, RULE_BUILD_NO_SOURCE, "%s needs a program from clCreateProgramWithIL, but this one came from %s",
               call->api, program->object.api);
    forward_optional(call, "an intermediate language");
    if (call_failed_with(call, CL_INVALID_SPEC_ID))
        REPORT(call, RULE_PARAM_VALUE, "the program has no specialization constant %u", id);
    else if (call_failed_with(call, CL_INVALID_VALUE))
        REPORT(call, RULE_PARAM_SIZE, "specialization constant %u does not have %zu bytes", id, size);
}

void get_program_info(struct call *call, struct program *program, cl_uint name, size_t size, void *answer)
{
    forward_query(call, CL_PROGRAM_REFERENCE_COUNT, CL_PROGRAM_BUILD_STATUS - 1);
    if (program && name == CL_PROGRAM_BINARIES && answer && call->status == CL_SUCCESS && !call->is_invalid)
        remember_binaries(program, answer, size / sizeof(unsigned char *));
    explain_missing_executable(call, program);
}
