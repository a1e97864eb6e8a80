/* Reports commands that failed or were cancelled, each with those that failed because of it. */
#include "validate/sync/failure.h"

#include "base/text.h"
#include "call/finding.h"
#include "objects/registry.h"
#include "validate/sync/fault.h"

/* The commands in flight that wait for one stamp. */
struct dependents {
    struct stamp cause;
    cl_int upstream_failure; /* to give them, or 0 */
    size_t count;
    struct pending_command first; /* a copy, without its clock */
};

/* What drivers give the commands behind one that failed, if not its own status. */
static bool follows_from(cl_int status, cl_int upstream_failure)
{
    return upstream_failure &&
           (status == upstream_failure || status == -1 || status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
}

static void mark_failed(struct event *event, cl_int status)
{
    if (event) {
        event->failure_reported = true;
        event->failure = status;
    }
}

static void count_dependent(struct pending_command *pending_command, void *data)
{
    struct dependents *dependents = data;
    if (!moment_follows(&pending_command->moment, dependents->cause))
        return;
    /* Queues are visited in no order, so prefer a command that the one found so far comes after. */
    bool is_earlier = !dependents->count++ || moment_follows(&dependents->first.moment, pending_command->moment.stamp);
    if (is_earlier) {
        moment_drop(&dependents->first.moment);
        dependents->first = (struct pending_command){.origin = pending_command->origin,
                                                     .moment = moment_copy(&pending_command->moment)};
    }
    if (dependents->upstream_failure)
        pending_command->upstream_failure = dependents->upstream_failure;
}

static void count_dependents_in(struct queue *queue, void *dependents)
{
    pending_commands_visit(queue, count_dependent, dependents);
}

static struct dependents find_dependents(struct context *context, struct stamp cause, cl_int upstream_failure)
{
    struct dependents dependents = {.cause = cause, .upstream_failure = upstream_failure};
    if (context && cause.sequence)
        context_visit_queues(context, SIZE_MAX, count_dependents_in, &dependents);
    moment_drop(&dependents.first.moment);
    return dependents;
}

static void note_others(struct finding *finding, size_t count, const char *what)
{
    if (count)
        finding_note(finding, "%zu later command%s %s", count, plural(count), what);
}

/* One that is not settled yet, and waits for no other such. */
static struct pending_command *find_first_cause(struct pending_command *failed)
{
    struct pending_command *root = NULL;
    for (struct pending_command *pending_command = failed; pending_command; pending_command = pending_command->next) {
        if (pending_command->status && (!root || moment_follows(&root->moment, pending_command->moment.stamp)))
            root = pending_command;
    }
    return root;
}

/* Settles the root, and what failed or will fail because of it. Returns how many that are. */
static size_t settle_with_dependents(struct context *context, struct pending_command *failed,
                                     struct pending_command *root, cl_int cause)
{
    size_t folded = find_dependents(context, root->moment.stamp, cause).count;
    root->status = CL_COMPLETE;
    for (struct pending_command *pending_command = failed; pending_command; pending_command = pending_command->next) {
        if (follows_from(pending_command->status, cause) &&
            moment_follows(&pending_command->moment, root->moment.stamp)) {
            pending_command->status = CL_COMPLETE;
            folded++;
        }
    }
    return folded;
}

static void report_failure(struct context *context, const struct origin *origin, cl_int status, size_t folded)
{
    if (atomic_exchange(&context->has_failed_command, true) && status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
        return;
    struct finding *finding = finding_open_at(origin, RULE_EVENT_FAILED, 0);
    finding_message(finding, "%s ended abnormally with %s", command_name(origin).text, error_name(status).text);
    note_others(finding, folded, "depended on it");
    finding_close(finding);
}

static void report_failures(struct context *context, struct pending_command *failed)
{
    for (struct pending_command *root; (root = find_first_cause(failed));) {
        cl_int status = root->status;
        if (follows_from(status, root->upstream_failure))
            settle_with_dependents(context, failed, root, root->upstream_failure);
        else
            report_failure(context, &root->origin, status, settle_with_dependents(context, failed, root, status));
    }
}

struct collection {
    enum thoroughness thoroughness;
    struct pending_command *failed;
};

static void collect(struct queue *queue, void *data)
{
    struct collection *collection = data;
    pending_commands_collect(queue, collection->thoroughness, &collection->failed);
    if (!object_is_referenced(&queue->object) && !pending_commands_count(queue, NULL))
        context_unlist_queue(queue->object.context, queue);
}

static void report_collected(struct context *context, struct pending_command *failed)
{
    for (struct pending_command *pending_command = failed; pending_command; pending_command = pending_command->next) {
        mark_failed(pending_command->event, pending_command->status);
        if (pending_command->status == STATUS_CONTEXT_LOST)
            report_fault(context, failed, pending_command->status, NULL);
    }
    if (!context->is_lost)
        report_failures(context, failed);
    for (struct pending_command *pending_command = failed; pending_command; pending_command = pending_command->next)
        stamp_forget(pending_command->moment.stamp);
    pending_commands_free(failed);
}

void check_pending_commands(struct queue *queue, enum thoroughness thoroughness)
{
    struct context *context = queue->object.context;
    struct collection collection = {thoroughness, NULL};
    collect(queue, &collection);
    if (LIKELY(!collection.failed))
        return;
    /* The cause may be on another queue. */
    collection.thoroughness = COLLECT_THOROUGHLY;
    context_visit_queues(context, SIZE_MAX, collect, &collection);
    report_collected(context, collection.failed);
}

void check_context_pending_commands(struct context *context, enum thoroughness thoroughness)
{
    struct collection collection = {thoroughness, NULL};
    context_visit_queues(context, SIZE_MAX, collect, &collection);
    report_collected(context, collection.failed);
}

void explain_by_failure(struct call *call)
{
    struct context *context = call->context;
    if (!context || call->explained)
        return;
    if (is_fault(call))
        report_fault(context, NULL, call->status, call);
    check_context_pending_commands(context, COLLECT_THOROUGHLY);
    /* NVIDIA's calls return the user event's own status. */
    bool is_echo =
        call->status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST || call->status == context->cancelled_with;
    call->explained = context->is_lost || (context->has_failed_command && is_echo);
}

static void find_origin(struct pending_command *pending_command, void *data)
{
    struct pending_command *wanted = data;
    if (pending_command->moment.stamp.sequence == wanted->moment.stamp.sequence &&
        pending_command->moment.stamp.tick == wanted->moment.stamp.tick)
        wanted->origin = pending_command->origin;
}

/* On drivers whose events the layer does not watch, only the application's own query tells. */
static void report_unwatched(struct event *event, cl_int status)
{
    struct context *context = event->object.context;
    struct pending_command pending_command = {.origin = {event->object.api, event->object.created, NULL},
                                              .moment = event->moment};
    if (event_queue(event))
        pending_commands_visit(event_queue(event), find_origin, &pending_command);
    report_failure(context, &pending_command.origin, status, 0);
}

void check_failed_event(struct event *event, cl_int status)
{
    struct context *context = event->object.context;
    if (!context || event->is_user_event || event->failure_reported)
        return;
    if (status == STATUS_CONTEXT_LOST)
        report_fault(context, NULL, status, NULL);
    check_context_pending_commands(context, COLLECT_THOROUGHLY);
    if (context->platform->quirks.events_name_no_culprit && !context->has_failed_command && !context->is_lost)
        report_unwatched(event, status);
    mark_failed(event, status);
}

static struct event *find_event(cl_event handle)
{
    struct object *object = registry_find(handle);
    return object && object->kind == OBJECT_EVENT ? (struct event *)object : NULL;
}

void explain_failed_events(struct call *call, cl_uint count, const cl_event *handles)
{
    for (cl_uint i = 0; i < count; i++) {
        struct event *event = find_event(handles[i]);
        cl_int status = event && object_is_referenced(&event->object) ? event_status(handles[i]) : CL_COMPLETE;
        if (status >= CL_COMPLETE || status == STATUS_CONTEXT_LOST)
            continue;
        check_failed_event(event, status);
        /* A user event that the application has failed itself is no news to it. */
        call->explained |= event->is_user_event;
    }
}

static void note_cancellation(struct context *context, cl_int status)
{
    context->has_failed_command = true;
    context->cancelled_with = status;
}

void check_failed_wait(struct command *command, struct event *event)
{
    command->upstream_failure = event->failure;
    if (atomic_exchange(&event->failure_reported, true))
        return;
    struct origin origin = command_origin(command);
    if (event->object.context)
        note_cancellation(event->object.context, command->upstream_failure);
    struct finding *finding = finding_open_at(&origin, RULE_EVENT_CANCELLED, 0);
    finding_message(finding, "%s waits for a user event that has been set to %s", command_name(&origin).text,
                    error_name(command->upstream_failure).text);
    finding_created(finding, event->object.created, "user event");
    finding_note(finding, "drivers differ: the command may be skipped, may run, or may wait for ever");
    finding_close(finding);
}

void recheck_failed_waits(struct command *command)
{
    for (cl_uint i = 0; command->wait_list && i < command->wait_count; i++) {
        struct event *event = find_event(command->wait_list[i]);
        if (event && event->failure)
            check_failed_wait(command, event);
    }
}

void check_cancellation(struct call *call, struct event *user_event, cl_int status)
{
    struct dependents dependents = find_dependents(user_event->object.context, user_event->moment.stamp, status);
    user_event->failure_reported = dependents.count > 0;
    user_event->failure = status;
    if (!dependents.count)
        return;
    note_cancellation(user_event->object.context, status);
    const struct origin *origin = &dependents.first.origin;
    struct finding *finding = finding_open_at(origin, RULE_EVENT_CANCELLED, 0);
    finding_message(finding, "%s is terminated with %s by the user event that it waits for", command_name(origin).text,
                    error_name(status).text);
    finding_related(finding, call_site(call), "the status is set here");
    note_others(finding, dependents.count - 1, "depended on it");
    finding_close(finding);
}

void check_abandonment(struct call *call, const struct event *user_event)
{
    struct dependents dependents = find_dependents(user_event->object.context, user_event->moment.stamp, 0);
    if (!dependents.count)
        return;
    user_event->object.context->may_stall = true;
    struct finding *finding = finding_open(call, RULE_EVENT_ABANDONED);
    const struct origin *origin = &dependents.first.origin;
    finding_message(finding, "a user event is released without having been set, so %s can never start",
                    command_name(origin).text);
    finding_created(finding, user_event->object.created, "user event");
    finding_related(finding, origin->site, "the command was enqueued here");
    note_others(finding, dependents.count - 1, "cannot start either");
    finding_close(finding);
}
