/* The frame of every enqueue function:
 *
 *     struct command command;
 *     command_begin(&command, CALL(clEnqueueFillBuffer), queue, CL_FALSE, WAIT_ARGUMENTS);
 *     command_uses_buffer(&command, "buffer", buffer, box_of_range(offset, size), USE_WRITE);
 *     command_validate(&command);
 *     FORWARD(&command.call, clEnqueueFillBuffer, queue, buffer, ..., num_waits, waits, command.event);
 *     return command_record(&command);
 */
#pragma once

#include "dispatch/forward.h"
#include "validate/api/range.h"

/* The last three parameters of an enqueue function. */
#define WAIT_PARAMETERS cl_uint num_waits, const cl_event *waits, cl_event *event
#define WAIT_ARGUMENTS num_waits, waits, event

/* For a command whose `call` is filled in. */
void command_begin_on(struct command *command, struct queue *queue, cl_bool blocking, WAIT_PARAMETERS);

static HOT_INLINE void command_begin(struct command *command, struct call call, cl_command_queue command_queue,
                                     cl_bool blocking, WAIT_PARAMETERS)
{
    command->call = call;
    command_begin_on(command, CHECK(&command->call, command_queue), blocking, WAIT_ARGUMENTS);
}

void command_validate(struct command *command);

/* Ends the call. */
cl_int command_record(struct command *command);
void *command_record_pointer(struct command *command, cl_int *errcode_ret);

/* For an array of memory objects that the command does not read or write. Returns whether it could be read. */
bool check_memory_list(struct call *call, cl_uint count, const cl_mem *list, bool is_required);
