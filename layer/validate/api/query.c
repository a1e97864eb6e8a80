/* Checks the names and sizes given to the clGet*Info functions. */
#include "validate/api/query.h"

#include "call/finding.h"
#include "call/names.h"
#include "driver/unseen_effects.h"
#include "objects/queue.h"
#include "validate/api/handle.h"
#include "validate/api/pointer.h"
#include "validate/host/memory.h"

/* These names belong to extensions, and asking for one is how a program finds out whether it is there. */
enum { FIRST_EXTENSION_NAME = 0x1290, LAST_EXTENSION_NAME = 0xfffff };

void check_query(struct call *call, struct query *query)
{
    if (!query->value)
        return;
    query->size_ret = query->size_ret ? query->size_ret : &query->stored;
    check_host_query(call, query->value, query->size);
}

static bool is_of_extension(cl_uint name)
{
    return name >= FIRST_EXTENSION_NAME && name <= LAST_EXTENSION_NAME;
}

static bool check_name(struct call *call, cl_uint name, cl_uint first, cl_uint last)
{
    if ((name >= first && name <= last) || is_of_extension(name))
        return true;
    REPORT(call, RULE_PARAM_QUERY_NAME, "param_name is %s, which is not a query of %s", constant_name(name).text,
           call->api);
    return false;
}

static void report_size(struct call *call, cl_uint name, size_t needed, size_t size)
{
    REPORT(call, RULE_PARAM_QUERY_SIZE, "the answer of %s to %s has %zu bytes, but param_value_size is %zu", call->api,
           constant_name(name).text, needed, size);
}

void explain_query(struct call *call, const struct query *query, size_t needed)
{
    if (call->status == CL_SUCCESS && query->value) {
        needed = *query->size_ret;
        if (needed < query->size && !call->is_invalid)
            check_host_query_filled(call, query->value, query->size, needed);
    }
    call->explained |= call->status == CL_INVALID_OPERATION && is_of_extension(query->name);
    if (call->explained || (call->status != CL_SUCCESS && call->status != CL_INVALID_VALUE))
        return;
    if (query->value && needed > query->size) {
        report_size(call, query->name, needed, query->size);
    } else if (call->status == CL_INVALID_VALUE && query->last_name == CL_KERNEL_GLOBAL_WORK_SIZE &&
               query->name == CL_KERNEL_GLOBAL_WORK_SIZE) {
        REPORT(call, RULE_PARAM_QUERY_NAME, "CL_KERNEL_GLOBAL_WORK_SIZE is a query of built-in kernels only");
    } else if (call->status == CL_INVALID_VALUE) {
        check_name(call, query->name, query->first_name, query->last_name);
        call->explained = true;
    }
}

void check_sub_group_query(struct call *call, cl_uint name, size_t input_size, const void *input, size_t size,
                           const void *value)
{
    size_t most = name == CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE || name == CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE
                      ? 3
                      : name == CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT;
    if (!check_name(call, name, CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, CL_KERNEL_COMPILE_NUM_SUB_GROUPS))
        return;
    if (most && (!input_size || input_size % sizeof(size_t) || input_size > most * sizeof(size_t)))
        REPORT(call, RULE_PARAM_SIZE, "input_value_size is %zu, but %s takes %s size_t of %zu bytes", input_size,
               constant_name(name).text, most == 1 ? "one" : "one to three", sizeof(size_t));
    else if (most)
        check_array(call, "input_value", input, input_size / sizeof(size_t), sizeof(size_t));
    if (value && size < sizeof(size_t))
        report_size(call, name, sizeof(size_t), size);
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
    } else if (!stamp_is_complete(event->moment.stamp) && !may_have_unseen(UNSEEN_ORDER)) {
        finding = finding_open(call, RULE_PARAM_PROFILING_TOO_EARLY);
        finding_message(finding, "the times of a command are asked for, but nothing has waited for it to complete");
        call->explained = true;
    }
    relate_object(finding, &event->object);
    finding_close(finding);
}
