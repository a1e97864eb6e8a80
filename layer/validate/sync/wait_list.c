/* Checks a command's wait list. */
#include "validate/sync/wait_list.h"

#include "call/finding.h"
#include "validate/api/handle.h"
#include "validate/api/pointer.h"
#include "validate/sync/failure.h"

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
