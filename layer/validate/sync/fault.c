/* Recognises a device fault, and lists the commands that may have caused it. */
#include "validate/sync/fault.h"

#include "base/text.h"
#include "call/finding.h"
#include "driver/driver.h"

#include <string.h>

enum { MAX_CANDIDATES = 16 };

/* The commands in flight, with those from one line counted together. */
struct candidates {
    struct candidate {
        struct origin origin;
        size_t count;
    } list[MAX_CANDIDATES];
    size_t count, commands, launches;
    const struct pending_commands *source; /* of those being added, or NULL */
};

static void add_candidate(struct pending_command *pending_command, void *data)
{
    struct candidates *candidates = data;
    if (candidates->source && pending_command_is_cleared(candidates->source, pending_command))
        return;
    candidates->commands++;
    candidates->launches += pending_command->origin.kernel != NULL;
    size_t index = 0;
    while (index < candidates->count && (candidates->list[index].origin.site != pending_command->origin.site ||
                                         candidates->list[index].origin.kernel != pending_command->origin.kernel))
        index++;
    if (index == candidates->count && index < MAX_CANDIDATES)
        candidates->list[candidates->count++].origin = pending_command->origin;
    if (index < MAX_CANDIDATES)
        candidates->list[index].count++;
}

static void add_candidates_in(struct queue *queue, void *data)
{
    struct candidates *candidates = data;
    candidates->source = &queue->pending_commands;
    pending_commands_visit(queue, add_candidate, candidates);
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
        return context->platform->quirks.calls_report_faults;
    case CL_OUT_OF_RESOURCES: /* also the answer to a kernel that needs too many registers */
        return context->platform->quirks.calls_report_faults && !(is_launch && answers_queries(context));
    case CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST:
        return context->platform->quirks.calls_report_faults && !context->has_failed_command;
    default:
        return false;
    }
}

void report_fault(struct context *context, const struct pending_command *collected, cl_int status, struct call *call)
{
    struct candidates candidates = {0};
    if (context->is_lost)
        return;
    for (const struct pending_command *pending_command = collected; pending_command;
         pending_command = pending_command->next)
        add_candidate((struct pending_command *)pending_command, &candidates);
    context_visit_queues(context, SIZE_MAX, add_candidates_in, &candidates);
    bool is_plausible = candidates.launches || (candidates.commands && status != CL_OUT_OF_RESOURCES);
    if (!is_plausible || atomic_exchange(&context->is_lost, true))
        return;

    const struct origin *blamed = &candidates.list[0].origin;
    for (size_t i = candidates.count; i-- > 0;)
        blamed = candidates.list[i].origin.kernel ? &candidates.list[i].origin : blamed;
    struct finding *finding = finding_open_at(blamed, RULE_EVENT_DEVICE_FAULT, 0);
    if (candidates.commands == 1) {
        finding_message(finding, "%s faulted on the device", command_name(blamed).text);
        finding_help(finding, "check its indices against the sizes of its buffers");
    } else {
        finding_message(finding, "one of %zu commands in flight faulted on the device", candidates.commands);
    }
    finding_message(finding, " with %s, and the context is lost", error_name(status).text);
    for (size_t i = 0; candidates.commands > 1 && i < candidates.count; i++) {
        const struct candidate *candidate = &candidates.list[i];
        finding_related(finding, candidate->origin.site, "in flight: %s, %zu time%s",
                        command_name(&candidate->origin).text, candidate->count, plural(candidate->count));
    }
    if (call)
        finding_related(finding, call_site(call), "%s noticed it here", call->api);
    finding_close(finding);
}
