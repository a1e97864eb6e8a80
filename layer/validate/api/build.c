/* Checks what goes into a program and its builds. */
#include "validate/api/build.h"

#include "base/text.h"
#include "validate/api/handle.h"
#include "validate/api/not_offered.h"
#include "validate/api/pointer.h"

bool check_sources(struct call *call, cl_uint count, const char **strings, const size_t *lengths)
{
    bool are_readable = check_list(call, "strings", strings, count, sizeof *strings, LIST_REQUIRED) &&
                        (!lengths || check_array(call, "lengths", lengths, count, sizeof *lengths));
    for (cl_uint i = 0; are_readable && i < count; i++) {
        are_readable = lengths && lengths[i] ? check_array(call, "an entry of strings", strings[i], lengths[i], 1)
                                             : check_string(call, "an entry of strings", strings[i]);
    }
    return are_readable;
}

void check_binaries(struct call *call, cl_uint count, const size_t *lengths, const unsigned char **binaries)
{
    if (call->is_invalid || !check_array(call, "lengths", lengths, count, sizeof *lengths) ||
        !check_array(call, "binaries", binaries, count, sizeof *binaries))
        return;
    for (cl_uint i = 0; i < count; i++) {
        if (lengths[i])
            check_array(call, "an entry of binaries", binaries[i], lengths[i], 1);
        else
            REPORT(call, RULE_PARAM_SIZE, "the length of binary %u is 0", i);
    }
}

static void report_no_source(struct call *call, const struct program *program)
{
    struct finding *finding = finding_open(call, RULE_BUILD_NO_SOURCE);
    finding_message(finding, "%s cannot work on a program that came from %s", call->api, program->object.api);
    relate_object(finding, &program->object);
    finding_close(finding);
}

void check_buildable(struct call *call, const struct program *program, bool only_compiles)
{
    /* cl_khr_spir has its binaries compiled. */
    bool is_binary = program->source == PROGRAM_FROM_BINARY && call->context && !call->context->loosest.spir;
    if (program->source == PROGRAM_LINKED || (only_compiles && is_binary))
        report_no_source(call, program);
}

bool check_rebuild(struct call *call, const struct program *program)
{
    unsigned kernels = program->kernel_count;
    struct finding *finding = kernels ? finding_open(call, RULE_BUILD_HAS_KERNELS) : NULL;
    finding_message(finding, "the program is built again, but it still has %u kernel%s", kernels, plural(kernels));
    finding_related(finding, program->built_at, "it was built here");
    finding_close(finding);
    return !kernels;
}

uint64_t devices_of_build(const struct context *context, cl_uint count, const cl_device_id *list)
{
    if (!context || !list || !is_readable(list, count * sizeof *list))
        return ALL_DEVICES;
    uint64_t devices = 0;
    for (cl_uint entry = 0; entry < count; entry++)
        devices |= context_device_bit(context, list[entry]);
    return devices;
}

void explain_build(struct call *call, const struct program *program)
{
    cl_int status = call->explained ? CL_SUCCESS : call->status;
    /* Trying a cached binary is the only way to learn whether it is out of date. */
    if (status == CL_INVALID_BINARY)
        REPORT_REFUSAL(call, program ? RULE_PARAM_NOT_OFFERED : unless_probing(call, RULE_BUILD_BINARY),
                       "%s is given a binary that is damaged, or is for another device or driver", call->api);
    else if (status == CL_COMPILER_NOT_AVAILABLE || status == CL_LINKER_NOT_AVAILABLE)
        REPORT_NOT_OFFERED(call, "%s needs a %s, and the device has none", call->api,
                           status == CL_LINKER_NOT_AVAILABLE ? "linker" : "compiler");
    else if (program && program->source == PROGRAM_FROM_BINARY && status == CL_INVALID_DEVICE)
        REPORT(call, RULE_HANDLE_WRONG_DEVICE, "device_list names a device for which the program was given no binary");
    else if (program && program->source >= PROGRAM_FROM_BINARY && status == CL_INVALID_OPERATION)
        report_no_source(call, program);
    else if (program && status == CL_INVALID_OPERATION)
        REPORT(call, RULE_BUILD_HAS_KERNELS,
               "the program is built again, but its last build or a command with one of its kernels has not ended");
}
