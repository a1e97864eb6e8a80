/* The tracks of the host's threads: their calls, and the findings made during them. */
#include "trace/timeline/timeline.h"

#include "base/own_stack.h"
#include "call/entry.h"
#include "objects/registry.h"
#include "report/output/json_format.h"
#include "report/output/output.h"
#include "trace/timeline/arrows.h"
#include "trace/timeline/marks.h"

#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

#define CALL_LINE "{\"ph\":\"X\",\"cat\":\"call\",\"name\":"

static bool is_shown[ENTRY_COUNT];
static _Thread_local unsigned own_track;

/* Queries, references and kernel arguments take nanoseconds, and would be most of the file. */
static bool is_worth_a_slice(const struct entry_row *row)
{
    bool has_answer = entry_find_parameter(row, API_ANSWER) < row->parameter_count;
    bool changes_kernel = row->parameters[0].type == API_KERNEL && row->result == API_STATUS;
    return !has_answer && !changes_kernel && row->form != ENTRY_FORM_RETAIN && row->form != ENTRY_FORM_RELEASE;
}

static void forget_track(void)
{
    own_track = 0;
}

void timeline_start(void)
{
    for (size_t id = 0; id < ENTRY_COUNT; id++)
        is_shown[id] = is_worth_a_slice(&entry_rows[id]);
    pthread_atfork(NULL, NULL, forget_track);
    writer_start();
}

static void finish_writing(void *unused)
{
    (void)unused;
    writer_finish();
}

void timeline_finish(void)
{
    run_on_own_stack(finish_writing, NULL);
}

/* Under the writer's lock. */
static unsigned track_of_this_thread(void)
{
    if (UNLIKELY(!own_track)) {
        char name[32] = "main thread";
        if (gettid() != getpid())
            snprintf(name, sizeof name, "thread %d", gettid());
        own_track = writer_add_track(name, 0);
    }
    return own_track;
}

/* Before the driver is called, since a callback may release the event. */
static void start_arrows_of_user_event(const struct observation *observation)
{
    struct object *event = registry_find(GIVEN(observation->call, EVENT));
    if (!event || event->kind != OBJECT_EVENT || !object_is_referenced(event))
        return;
    writer_lock();
    arrows_start_at((struct event *)event, (struct spot){track_of_this_thread(), observation->start + 1});
    writer_unlock();
}

void timeline_begin_call(struct observation *observation)
{
    enum entry_id id = observation->call->row->id;
    if (is_shown[id])
        observation->start = writer_now();
    if (id == ENTRY_clSetUserEventStatus)
        start_arrows_of_user_event(observation);
}

void timeline_end_call(const struct observation *observation)
{
    struct call *call = observation->call;
    if (!is_shown[call->row->id])
        return;
    int64_t now = writer_now();
    const struct words *name = words_of_name(call->api), *place = words_of_site(call_site(call));
    /* A program may _exit() or crash as soon as it has its results. */
    bool has_waited = call->row->id == ENTRY_clFinish || call->row->id == ENTRY_clWaitForEvents ||
                      (call->row->form == ENTRY_FORM_COMMAND && CONTAINER_OF(call, struct command, call)->blocking);
    writer_lock();
    writer_begin_slice(CALL_LINE, name, (struct spot){track_of_this_thread(), observation->start}, now);
    writer_end_slice(place);
    writer_flush(now, has_waited);
    writer_unlock();
}

static void add_finding(void *argument)
{
    const struct observed_finding *finding = argument;
    const struct diagnostic *diagnostic = finding->diagnostic;
    struct text members = {0}, place = {0};
    format_place(&place, &diagnostic->location, output_style().folder);
    json_format_member(&members, "name", diagnostic->rule);
    text_printf(&members, ",\"args\":{");
    json_format_member(&members, "severity", severity_name(diagnostic->severity));
    json_format_member(&members, "message", diagnostic->message);
    json_format_member(&members, "line", place.bytes);
    text_printf(&members, "}");
    if (!members.truncated) {
        int64_t now = writer_now();
        writer_lock();
        writer_add_mark(members.bytes, (struct spot){track_of_this_thread(), now});
        marks_add(finding, members.bytes);
        writer_flush(now, true);
        writer_unlock();
    }
    text_free(&members);
    text_free(&place);
}

void timeline_add_finding(const struct observed_finding *finding)
{
    run_on_own_stack(add_finding, (void *)finding);
}
