/* Launching kernels. */
#include "call/finding.h"
#include "dispatch/handlers.h"
#include "driver/unseen_effects.h"
#include "host/heap/heap.h"
#include "instrument/launch.h"
#include "report/config/options.h"
#include "validate/advice/portability.h"
#include "validate/api/pointer.h"
#include "validate/footprint/launch_footprint.h"
#include "validate/launch/shared_kernel.h"

/* Returns whether the launch is valid, and has work-items. */
static bool check_kernel(struct command *command, struct launch *launch)
{
    command->launched = launch->kernel;
    command->kernel = launch->kernel->signature->name;
    check_launch_arguments(command, launch->kernel);
    if (launch->kernel->argument_threads)
        check_replaced_arguments(&command->call, launch->kernel);
    return command->queue && check_launch(command, launch);
}

void enqueue_launch(struct command *command, struct launch *launch)
{
    bool is_instrumented = options.features.hidden_commands;
    struct instrumented_launch instrumented;
    bool has_work = launch->kernel && check_kernel(command, launch);
    if (has_work)
        add_footprint(command, launch);
    if (is_instrumented)
        instrument_begin_launch(&instrumented, command, launch);
    if (has_work)
        check_footprint(command, launch);
    command_validate(command);

    heap_pause(true);
    if (!is_instrumented || !instrument_before_launch(&instrumented, command, launch))
        forward(&command->call);
    if (is_instrumented)
        instrument_after_launch(&instrumented, command);
    heap_pause(false);
    if (UNLIKELY(command->call.status != CL_SUCCESS) && command->queue && launch->kernel)
        explain_launch(command, launch);
    else if (UNLIKELY(targets.count))
        check_launch_for_targets(command, launch);
}

void enqueue_task(struct command *command, struct kernel *kernel)
{
    static const size_t one = 1;
    enqueue_launch(command, &(struct launch){kernel, 1, NULL, &one, &one});
}

void enqueue_native_kernel(struct command *command, native_kernel function, void *arguments, size_t size,
                           cl_uint buffer_count, const cl_mem *buffers, const void **places)
{
    struct call *call = &command->call;
    command->hands_over = true;
    unseen_effects_add_because(UNSEEN_HOST_MEMORY, "the program runs a native kernel");
    if (command->queue && !(command->queue->device->limits.execution & CL_EXEC_NATIVE_KERNEL))
        REPORT(call, RULE_PARAM_UNSUPPORTED, "'%s' cannot run native kernels", command->queue->device->name);
    check_not_null(call, "user_func", (void *)function);
    check_list(call, "args", arguments, size, 1, buffer_count ? LIST_REQUIRED : LIST_OPTIONAL);
    check_list(call, "args_mem_loc", places, buffer_count, sizeof(void *), LIST_OPTIONAL);
    bool has_buffers = check_list(call, "mem_list", buffers, buffer_count, sizeof(cl_mem), LIST_OPTIONAL);
    for (cl_uint i = 0; has_buffers && i < buffer_count; i++) {
        struct memory *buffer =
            buffers[i] ? check_memory(call, "an entry of mem_list", buffers[i], CL_MEM_OBJECT_BUFFER) : NULL;
        if (buffer)
            command_add_access(command, buffer, memory_box(buffer), USE_MAYBE_WRITE);
    }
    command_submit(command);
}
