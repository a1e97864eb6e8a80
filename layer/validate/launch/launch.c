/* Checks a launch's work sizes, local memory and constant buffers against the limits of the device and the kernel. */
#include "validate/launch/launch.h"

#include "base/sizes.h"
#include "call/finding.h"
#include "driver/unseen_effects.h"
#include "validate/api/handle.h"
#include "validate/api/pointer.h"
#include "validate/footprint/describe.h"
#include "validate/launch/argument.h"

#include <inttypes.h>
#include <string.h>

#define REPORT_LAUNCH(command, rule, ...)                                                             \
    do {                                                                                              \
        struct finding *finding = finding_open_for_kernel(&(command)->call, rule, (command)->kernel); \
        if (finding) {                                                                                \
            finding_message(finding, "kernel '%s' is launched with ", (command)->kernel);             \
            finding_message(finding, __VA_ARGS__);                                                    \
            finding_close(finding);                                                                   \
        }                                                                                             \
    } while (0)

static bool may_be_empty(const struct device *device)
{
    return device->limits.version >= 210;
}

static bool check_global_sizes(struct command *command, const struct launch *launch, const struct device *device)
{
    size_t largest = device->limits.address_bits == 32 ? UINT32_MAX : SIZE_MAX / 2;
    for (cl_uint i = 0; i < launch->dimensions; i++) {
        size_t global = launch->global[i], offset = launch->offset ? launch->offset[i] : 0;
        if (!global && !may_be_empty(device))
            REPORT_LAUNCH(command, RULE_LAUNCH_GLOBAL_SIZE, "a global size of %s, and before OpenCL 2.1 none may be 0",
                          extent_name(launch->global, launch->dimensions).text);
        else if (global > largest || size_add(global, offset) > (largest == UINT32_MAX ? largest : SIZE_MAX - 1))
            REPORT_LAUNCH(command, RULE_LAUNCH_GLOBAL_SIZE,
                          "a global size of %zu at offset %zu in dimension %u, which is more than the device can count",
                          global, offset, i);
        else if (global)
            continue;
        return false;
    }
    return true;
}

/* Returns whether the range is valid and has work-items. */
static bool check_range(struct command *command, const struct launch *launch, const struct device *device)
{
    struct call *call = &command->call;
    unsigned earlier_errors = call->error_count;
    cl_uint dimensions = launch->dimensions,
            most = (cl_uint)size_min(device->limits.dimensions, LENGTH(device->limits.items));
    if (!dimensions || dimensions > most) {
        if (!dimensions || dimensions > device->limits.dimensions)
            REPORT_LAUNCH(command, RULE_LAUNCH_DIMENSIONS, "%u dimensions, but the device has 1 to %u", dimensions,
                          most);
        return false;
    }
    if (launch->offset && device->limits.version < 110)
        REPORT_LAUNCH(command, RULE_PARAM_VERSION, "a global offset, which needs OpenCL 1.1");
    if (!launch->global && !may_be_empty(device))
        REPORT_LAUNCH(command, RULE_LAUNCH_GLOBAL_SIZE, "a global size of NULL");
    if (!launch->global || !check_array(call, "global_work_size", launch->global, dimensions, sizeof(size_t)) ||
        (launch->offset && !check_array(call, "global_work_offset", launch->offset, dimensions, sizeof(size_t))) ||
        (launch->local && !check_array(call, "local_work_size", launch->local, dimensions, sizeof(size_t))))
        return false;
    return check_global_sizes(command, launch, device) && call->error_count == earlier_errors;
}

static void check_required_group(struct command *command, const struct launch *launch, const size_t required[3])
{
    size_t local[3] = {1, 1, 1};
    memcpy(local, launch->local, launch->dimensions * sizeof *local);
    if (memcmp(local, required, sizeof local) != 0)
        REPORT_LAUNCH(command, RULE_LAUNCH_REQUIRED_GROUP, "work-groups of %s, but its reqd_work_group_size is %s",
                      extent_name(local, 3).text, extent_name(required, 3).text);
}

static void check_division(struct command *command, const struct launch *launch, const size_t *local)
{
    for (cl_uint i = 0; i < launch->dimensions; i++) {
        size_t global = launch->global[i];
        if (global % local[i] == 0)
            continue;
        struct finding *finding = finding_open_for_kernel(&command->call, RULE_LAUNCH_UNEVEN_GROUPS, command->kernel);
        finding_message(finding,
                        "kernel '%s' is launched with a global size of %zu in dimension %u, which is no multiple of "
                        "the work-group's %zu",
                        command->kernel, global, i, local[i]);
        finding_help(finding, "round it up to %zu, and in the kernel %s", global - global % local[i] + local[i],
                     advice_for_extra_items(launch->kernel->signature));
        if (command->queue->device->limits.uneven_groups)
            finding_note(finding,
                         "the device has uneven work-groups only for programs built with -cl-std=CL2.0 or later");
        finding_close(finding);
        return;
    }
}

static void check_kernel_group(struct command *command, const struct launch *launch, const struct kernel_limits *limits)
{
    size_t size = size_product(launch->local, launch->dimensions);
    if (limits && limits->group && size > limits->group)
        REPORT_LAUNCH(command, RULE_LAUNCH_GROUP_SIZE,
                      "%zu work-items in a group, but its CL_KERNEL_WORK_GROUP_SIZE is %zu", size, limits->group);
}

static void check_group(struct command *command, const struct launch *launch, const struct device *device,
                        const struct kernel_limits *limits)
{
    const size_t *local = launch->local;
    unsigned earlier_errors = command->call.error_count;
    size_t size = size_product(local, launch->dimensions);
    /* A kernel with a reqd_work_group_size can have more on AMD's devices than they state. */
    if (!size || size > size_max(device->limits.group, limits ? limits->group : 0)) {
        REPORT_LAUNCH(command, RULE_LAUNCH_GROUP_SIZE,
                      "work-groups of %s, but the device allows 1 to %zu work-items in a group",
                      extent_name(local, launch->dimensions).text, device->limits.group);
        return;
    }
    for (cl_uint i = 0; i < launch->dimensions; i++) {
        if (local[i] > device->limits.items[i])
            REPORT_LAUNCH(command, RULE_LAUNCH_GROUP_SIZE,
                          "a work-group size of %zu in dimension %u, but the device allows %zu there", local[i], i,
                          device->limits.items[i]);
    }
    if (limits && limits->required_group[0] && command->call.error_count == earlier_errors)
        check_required_group(command, launch, limits->required_group);
    if (!device->platform->quirks.understates_kernel_group && command->call.error_count == earlier_errors)
        check_kernel_group(command, launch, limits);
    if (command->call.error_count != earlier_errors)
        return;
    if (!device->limits.uneven_groups || !LOAD(launch->kernel->signature->program->may_have_uneven_groups))
        check_division(command, launch, local);
}

static void check_local_memory(struct command *command, const struct kernel *kernel, const struct device *device,
                               const struct kernel_limits *limits)
{
    size_t requested = 0, own = limits ? limits->local_memory : 0;
    for (cl_uint i = 0; i < kernel->signature->count; i++) {
        if (!LOAD(kernel->arguments[i].object))
            requested = size_add(requested, LOAD(kernel->arguments[i].amount));
    }
    size_t total = size_add(requested, device->platform->quirks.overstates_kernel_local_memory && requested ? 0 : own);
    if (UNLIKELY(total > device->limits.local_memory) && !may_have_unseen(UNSEEN_ARGUMENTS))
        REPORT_LAUNCH(command, RULE_LAUNCH_LOCAL_MEMORY,
                      "%zu bytes of local memory in arguments and %zu of its own, but the device has %" PRIu64,
                      requested, own, (uint64_t)device->limits.local_memory);
}

static void check_constant_memory(struct command *command, const struct limits *limits)
{
    cl_uint count = 0;
    FOR_EACH_ACCESS (access, command) {
        if (access->parameter->kind != PARAMETER_CONSTANT)
            continue;
        count++;
        if (access->memory->type != CL_MEM_OBJECT_BUFFER || access->memory->size <= limits->constant_buffer)
            continue;
        struct finding *finding =
            finding_about_parameter(&command->call, RULE_LAUNCH_CONSTANT_MEMORY, access->parameter);
        finding_message(finding, " is given %zu bytes, but CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE is %" PRIu64,
                        access->memory->size, (uint64_t)limits->constant_buffer);
        relate_object(finding, &access->memory->object);
        finding_close(finding);
    }
    if (count > limits->constant_arguments)
        REPORT_LAUNCH(command, RULE_LAUNCH_CONSTANT_MEMORY,
                      "%u constant buffers, but CL_DEVICE_MAX_CONSTANT_ARGS is %u", count, limits->constant_arguments);
}

static void report_not_built(struct command *command, const struct device *device)
{
    REPORT(&command->call, RULE_BUILD_NOT_BUILT, "kernel '%s' has not been built for the queue's device, '%s'",
           command->kernel, device->name);
}

/* Drivers differ on what a build for a device means for its parts, so those are left to them. */
static COLD void check_built(struct command *command, const struct program *program, const struct device *device)
{
    const struct context *context = program->object.context;
    bool is_plain = context && context == command->queue->object.context && !device->object.parent;
    for (size_t i = 0; is_plain && i < context->device_count; i++)
        is_plain = !context->devices[i]->object.parent;
    if (!is_plain || program->source == PROGRAM_BUILT_IN || program_is_built_for(program, device))
        return;
    report_not_built(command, device);
    if (device->platform->quirks.one_build_status)
        call_refuse(&command->call, CL_INVALID_PROGRAM_EXECUTABLE);
}

bool check_launch(struct command *command, const struct launch *launch)
{
    const struct device *device = command->queue->device;
    const struct kernel_limits *limits = signature_limits(launch->kernel->signature, device);
    if (UNLIKELY(!limits))
        check_built(command, launch->kernel->signature->program, device);
    check_local_memory(command, launch->kernel, device, limits);
    check_constant_memory(command, &device->limits);
    bool has_work = check_range(command, launch, device);
    if (has_work && launch->local)
        check_group(command, launch, device, limits);
    /* An empty launch has its place in the order of commands, but touches no memory. */
    if (UNLIKELY(!has_work) && !command->call.is_invalid && launch->dimensions <= 3)
        command->access_count = 0;
    return has_work && !command->call.is_invalid;
}

void explain_launch(struct command *command, const struct launch *launch)
{
    struct call *call = &command->call;
    const struct device *device = command->queue->device;
    const struct kernel_limits *limits = signature_limits(launch->kernel->signature, device);
    if (call->status == CL_INVALID_KERNEL_ARGS && command->has_rejected_argument)
        call->explained = true;
    if (call_failed_with(call, CL_INVALID_PROGRAM_EXECUTABLE))
        report_not_built(command, device);
    if (call_failed_with(call, CL_INVALID_GLOBAL_WORK_SIZE) && launch->dimensions <= 3)
        REPORT_LAUNCH(command, RULE_LAUNCH_GLOBAL_SIZE, "a global size of %s, which the driver does not take",
                      launch->global ? extent_name(launch->global, launch->dimensions).text : "NULL");

    bool blames_group = call_failed_with(call, CL_INVALID_WORK_GROUP_SIZE);
    if (!launch->global || launch->dimensions > 3 || !(blames_group || call_failed_with(call, CL_OUT_OF_RESOURCES)))
        return;
    if (launch->local && size_product(launch->local, launch->dimensions)) {
        check_kernel_group(command, launch, limits);
        if (blames_group)
            check_division(command, launch, launch->local);
    } else if (blames_group && launch->local) { /* of an empty launch, which other drivers do not look at */
        check_group(command, launch, device, limits);
    } else if (blames_group && limits && limits->required_group[0]) {
        REPORT_LAUNCH(command, RULE_LAUNCH_REQUIRED_GROUP,
                      "a global size of %s and no work-group size, but its reqd_work_group_size is %s",
                      extent_name(launch->global, launch->dimensions).text,
                      extent_name(limits->required_group, 3).text);
    }
}
