#include "call/command.h"

#include "base/allocate.h"
#include "call/finding.h"
#include "validate/api/handle.h"
#include "validate/api/pointer.h"
#include "validate/sync/failure.h"

#include <stdio.h>
#include <string.h>

static bool make_room(struct command *command)
{
    bool is_inline = command->accesses == command->few_accesses;
    struct access *accesses = reserve(is_inline ? NULL : command->accesses, &command->access_capacity,
                                      command->access_count + 1, sizeof *accesses);
    if (accesses && is_inline)
        memcpy(accesses, command->few_accesses, sizeof command->few_accesses);
    command->accesses = accesses ? accesses : command->accesses;
    return accesses;
}

struct access *command_add_access(struct command *command, struct memory *memory, struct box box, enum use use)
{
    if (UNLIKELY(command->access_count == command->access_capacity) && !make_room(command))
        return NULL;
    box.offset += memory->offset;
    struct access *access = &command->accesses[command->access_count++];
    *access = (struct access){.memory = memory, .box = box, .use = use};
    return access;
}

void check_wait_list(struct command *command)
{
    struct call *call = &command->call;
    const cl_event *list = command->wait_list;
    if (!list != !command->wait_count) {
        REPORT(call, RULE_PARAM_WAIT_LIST, "the wait list of %s is %s, but its count is %u", call->api,
               list ? "given" : "NULL", command->wait_count);
        return;
    }
    if (!list || !check_array(call, "event_wait_list", list, command->wait_count, sizeof(cl_event)))
        return;
    for (cl_uint i = 0; i < command->wait_count; i++) {
        struct event *event =
            check_handle_or(call, "an entry in the wait list", list[i], OBJECT_EVENT, command->invalid_wait);
        if (!event)
            continue;
        /* An in-order queue is after its own events anyway, and needs no clock for them. */
        if (!command->queue || event_queue(event) != command->queue || !command->queue->order.in_order)
            clock_add_moment(&command->waits, &event->moment);
        if (UNLIKELY(LOAD(event->failure)))
            check_failed_wait(command, event);
    }
}

struct name access_name(const struct access *access)
{
    struct name name;
    const struct parameter *parameter = access->parameter;
    int length = snprintf(name.text, sizeof name.text, "the %s", memory_name(access->memory));
    if (parameter)
        snprintf(name.text + length, sizeof name.text - (size_t)length,
                 *parameter->name ? " of argument %u '%s'" : " of argument %u%s", parameter->index, parameter->name);
    return name;
}
