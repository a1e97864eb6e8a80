/* The steps of every enqueue function. The entry point starts the command, and records it after the handler:
 *
 *     command_uses_buffer(command, buffer, box_of_range(offset, size), USE_WRITE);
 *     command_submit(command);
 */
#pragma once

#include "dispatch/forward.h"
#include "validate/api/range.h"

#include <string.h>

/* Leaves its call alone. */
static HOT_INLINE struct command *command_init(struct command *command)
{
    size_t start = offsetof(struct command, queue);
    memset((char *)command + start, 0, offsetof(struct command, few_accesses) - start);
    command->has_no_event = true;
    command->invalid_wait = CL_INVALID_EVENT_WAIT_LIST;
    command->accesses = command->few_accesses;
    command->access_capacity = LENGTH(command->few_accesses);
    return command;
}

/* Checks the command as it has been described, and gives it its place in the queue. */
void command_validate(struct command *command);

static inline cl_int command_submit(struct command *command)
{
    command_validate(command);
    return forward(&command->call);
}

/* Also concludes its call. */
void command_record(struct command *command);

/* For an array of memory objects that the command does not read or write. Returns whether it could be read. */
bool check_memory_list(struct call *call, cl_uint count, const cl_mem *list, bool is_required);
