#include "validate/fault.h"

#include "base/text.h"
#include "state/driver.h"
#include "validate/finding.h"

#include <string.h>

enum { MAX_SUSPECTS = 16 };

/* The commands in flight, with those from one line counted together. */
struct suspects {
    struct suspect {
        struct origin origin;
        size_t count;
    } list[MAX_SUSPECTS];
    size_t count, commands, launches;
    const struct flights *source; /* of those being added, or NULL */
};

static void add_suspect(struct flight *flight, void *data)
{
    struct suspects *suspects = data;
    if (suspects->source && flight_is_cleared(suspects->source, flight))
        return;
    suspects->commands++;
    suspects->launches += flight->origin.kernel != NULL;
    size_t index = 0;
    while (index < suspects->count && (suspects->list[index].origin.site != flight->origin.site ||
                                       suspects->list[index].origin.kernel != flight->origin.kernel))
        index++;
    if (index == suspects->count && index < MAX_SUSPECTS)
        suspects->list[suspects->count++].origin = flight->origin;
    if (index < MAX_SUSPECTS)
        suspects->list[index].count++;
}

static void add_suspects_in(struct queue *queue, void *data)
{
    struct suspects *suspects = data;
    suspects->source = &queue->flights;
    flights_visit(queue, add_suspect, suspects);
}

static bool answers_queries(const struct context *context)
{
    cl_event event = driver.clCreateUserEvent(LOAD(context->object.handle), NULL);
    if (!event)
        return false;
    bool answers = event_status(event) >= CL_COMPLETE;
    driver.clSetUserEventStatus(event, CL_COMPLETE);
    driver.clReleaseEvent(event);
    return answers;
}

bool is_fault(const struct call *call)
{
    const struct context *context = call->context;
    bool is_launch = strcmp(call->api, "clEnqueueNDRangeKernel") == 0 || strcmp(call->api, "clEnqueueTask") == 0;
    if (call->status == context->cancelled_with && answers_queries(context))
        return false;
    switch (call->status) {
    case STATUS_CONTEXT_LOST:
        return true;
    case CL_INVALID_COMMAND_QUEUE:
        return context->platform->is_nvidia;
    case CL_OUT_OF_RESOURCES: /* also the answer to a kernel that needs too many registers */
        return context->platform->is_nvidia && !(is_launch && answers_queries(context));
    case CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST:
        return context->platform->is_nvidia && !context->has_failed_command;
    default:
        return false;
    }
}

void report_fault(struct context *context, const struct flight *collected, cl_int status, struct call *call)
{
    struct suspects suspects = {0};
    if (context->is_lost)
        return;
    for (const struct flight *flight = collected; flight; flight = flight->next)
        add_suspect((struct flight *)flight, &suspects);
    context_visit_queues(context, SIZE_MAX, add_suspects_in, &suspects);
    bool is_plausible = suspects.launches || (suspects.commands && status != CL_OUT_OF_RESOURCES);
    if (!is_plausible || atomic_exchange(&context->is_lost, true))
        return;

    const struct origin *blamed = &suspects.list[0].origin;
    for (size_t i = suspects.count; i-- > 0;)
        blamed = suspects.list[i].origin.kernel ? &suspects.list[i].origin : blamed;
    struct finding *finding = finding_open_at(blamed, RULE_EVENT_DEVICE_FAULT, 0);
    if (suspects.commands == 1) {
        finding_message(finding, "%s faulted on the device", command_name(blamed).text);
        finding_help(finding, "check its indices against the sizes of its buffers");
    } else {
        finding_message(finding, "one of %zu commands in flight faulted on the device", suspects.commands);
    }
    finding_message(finding, " with %s, and the context is lost", error_name(status).text);
    for (size_t i = 0; suspects.commands > 1 && i < suspects.count; i++) {
        const struct suspect *suspect = &suspects.list[i];
        finding_related(finding, suspect->origin.site, "in flight: %s, %zu time%s", command_name(&suspect->origin).text,
                        suspect->count, plural(suspect->count));
    }
    if (call)
        finding_related(finding, call_site(call), "%s noticed it here", call->api);
    finding_close(finding);
}
