#include "call/finding.h"
#include "dispatch/areas.h"
#include "dispatch/command.h"
#include "driver/unseen_effects.h"
#include "host/heap/heap.h"
#include "instrument/launch.h"
#include "report/config/options.h"
#include "validate/api/pointer.h"
#include "validate/launch/launch.h"
#include "validate/launch/shared_kernel.h"

static void validate_launch(struct command *command, cl_kernel kernel, struct launch *launch,
                            struct instrumented_launch *added)
{
    launch->kernel = command->launched = CHECK(&command->call, kernel);
    if (launch->kernel) {
        command->kernel = launch->kernel->signature->name;
        check_launch_arguments(command, launch->kernel);
        if (launch->kernel->turns)
            check_turns(&command->call, launch->kernel);
        if (command->queue)
            check_launch(command, launch);
    }
    command_validate(command);
    added->check = NULL;
    heap_pause(true);
    if (options.features.hidden_commands)
        instrument_before_launch(added, command, launch);
}

static cl_int record_launch(struct command *command, const struct launch *launch, struct instrumented_launch *added)
{
    if (added->check)
        instrument_after_launch(added, command);
    heap_pause(false);
    if (UNLIKELY(command->call.status != CL_SUCCESS) && command->queue && launch->kernel)
        explain_launch(command, launch);
    return command_record(command);
}

static cl_int CL_API_CALL enqueue_nd_range(cl_command_queue queue, cl_kernel kernel, cl_uint work_dim,
                                           const size_t *global_work_offset, const size_t *global_work_size,
                                           const size_t *local_work_size, WAIT_PARAMETERS)
{
    struct command command;
    struct instrumented_launch added;
    struct launch launch = {NULL, work_dim, global_work_offset, global_work_size, local_work_size};
    command_begin(&command, CALL(clEnqueueNDRangeKernel), queue, CL_FALSE, WAIT_ARGUMENTS);
    validate_launch(&command, kernel, &launch, &added);
    num_waits = command.wait_count;
    waits = command.wait_list;
    FORWARD(&command.call, clEnqueueNDRangeKernel, queue, kernel, work_dim, global_work_offset, global_work_size,
            local_work_size, num_waits, waits, command.event);
    return record_launch(&command, &launch, &added);
}

static cl_int CL_API_CALL enqueue_task(cl_command_queue queue, cl_kernel kernel, WAIT_PARAMETERS)
{
    static const size_t one = 1;
    struct command command;
    struct instrumented_launch added;
    struct launch launch = {NULL, 1, NULL, &one, &one};
    command_begin(&command, CALL(clEnqueueTask), queue, CL_FALSE, WAIT_ARGUMENTS);
    validate_launch(&command, kernel, &launch, &added);
    num_waits = command.wait_count;
    waits = command.wait_list;
    FORWARD(&command.call, clEnqueueTask, queue, kernel, num_waits, waits, command.event);
    return record_launch(&command, &launch, &added);
}

static cl_int CL_API_CALL enqueue_native_kernel(cl_command_queue queue, void(CL_CALLBACK *user_func)(void *),
                                                void *args, size_t cb_args, cl_uint num_mem_objects,
                                                const cl_mem *mem_list, const void **args_mem_loc, WAIT_PARAMETERS)
{
    struct command command;
    struct call *call = &command.call;
    command_begin(&command, CALL(clEnqueueNativeKernel), queue, CL_FALSE, WAIT_ARGUMENTS);
    command.hands_over = true;
    unseen_effects_add(UNSEEN_HOST_MEMORY);
    if (command.queue && !(command.queue->device->limits.execution & CL_EXEC_NATIVE_KERNEL))
        REPORT(call, RULE_PARAM_UNSUPPORTED, "'%s' cannot run native kernels", command.queue->device->name);
    check_not_null(call, "user_func", (void *)user_func);
    check_list(call, "args", args, cb_args, 1, num_mem_objects ? LIST_REQUIRED : LIST_OPTIONAL);
    check_list(call, "args_mem_loc", args_mem_loc, num_mem_objects, sizeof(void *), LIST_OPTIONAL);
    bool has_buffers = check_list(call, "mem_list", mem_list, num_mem_objects, sizeof(cl_mem), LIST_OPTIONAL);
    for (cl_uint i = 0; has_buffers && i < num_mem_objects; i++) {
        struct memory *buffer =
            mem_list[i] ? check_memory(call, "an entry of mem_list", mem_list[i], CL_MEM_OBJECT_BUFFER) : NULL;
        if (buffer)
            command_add_access(&command, buffer, memory_box(buffer), USE_MAYBE_WRITE);
    }
    command_validate(&command);
    FORWARD(call, clEnqueueNativeKernel, queue, user_func, args, cb_args, num_mem_objects, mem_list, args_mem_loc,
            num_waits, waits, command.event);
    return command_record(&command);
}

void install_launches(cl_icd_dispatch *table)
{
    table->clEnqueueNDRangeKernel = enqueue_nd_range;
    table->clEnqueueTask = enqueue_task;
    table->clEnqueueNativeKernel = enqueue_native_kernel;
}
