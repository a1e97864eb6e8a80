#include "validate/query.h"

#include "state/doubt.h"
#include "state/queue.h"
#include "validate/finding.h"
#include "validate/handle.h"
#include "validate/host_memory.h"

/* These names belong to extensions, and asking for one is how a program finds out whether it is there. */
enum { FIRST_EXTENSION_NAME = 0x1290, LAST_EXTENSION_NAME = 0xfffff };

void check_query(struct call *call, struct query *query)
{
    if (!query->value)
        return;
    query->size_ret = query->size_ret ? query->size_ret : &query->stored;
    check_host_query(call, query->value, query->size);
}

void explain_query(struct call *call, const struct query *query, size_t needed)
{
    if (call->status == CL_SUCCESS && query->value) {
        needed = *query->size_ret;
        if (needed < query->size && !call->explained)
            check_host_query_filled(call, query->value, query->size, needed);
    }
    if (call->explained || (call->status != CL_SUCCESS && call->status != CL_INVALID_VALUE))
        return;
    if (query->value && needed > query->size) {
        REPORT(call, RULE_PARAM_QUERY_SIZE, "the answer to query %#x of %s has %zu bytes, but param_value_size is %zu",
               query->name, call->api, needed, query->size);
    } else if (call->status == CL_INVALID_VALUE) {
        call->explained = (query->name >= query->first_name && query->name <= query->last_name) ||
                          (query->name >= FIRST_EXTENSION_NAME && query->name <= LAST_EXTENSION_NAME);
        if (!call->explained)
            REPORT(call, RULE_PARAM_QUERY_NAME, "param_name is %#x, which is not a query of %s", query->name,
                   call->api);
    }
}

void check_profiling(struct call *call, const struct event *event)
{
    const struct queue *queue = event_queue(event);
    struct finding *finding = NULL;
    if (event->is_user_event) {
        finding = finding_open(call, RULE_PARAM_PROFILING);
        finding_message(finding, "a user event has no profiling information");
    } else if (queue && !(LOAD(queue->properties) & CL_QUEUE_PROFILING_ENABLE)) {
        finding = finding_open(call, RULE_PARAM_PROFILING);
        finding_message(finding, "the event's queue was created without CL_QUEUE_PROFILING_ENABLE");
        relate_object(finding, &queue->object);
    } else if (!stamp_is_complete(event->moment.stamp) && !in_doubt(DOUBT_ORDER)) {
        finding = finding_open(call, RULE_PARAM_PROFILING_TOO_EARLY);
        finding_message(finding, "the times of a command are asked for, but nothing has waited for it to complete");
        call->explained = true;
    }
    relate_object(finding, &event->object);
    finding_close(finding);
}
