#include "state/event.h"

#include "state/driver.h"
#include "state/queue.h"

enum { MAX_AWAITED = 2048 }; /* timelines behind one wait list */

void event_make_gate(struct event *event)
{
    struct timeline *gate = timeline_open(event->object.created, NULL);
    event->is_user_event = true;
    if (gate)
        event->moment.stamp = timeline_issue(gate);
}

void event_dispose(struct object *object)
{
    struct event *event = (struct event *)object;
    if (event->is_user_event && event->moment.stamp.timeline) {
        stamp_forget(event->moment.stamp);
        timeline_close(event->moment.stamp.timeline);
    }
    if (event->launch) {
        driver.clReleaseEvent(event->launch);
        event_queue(event)->hidden_children--;
    }
    moment_drop(&event->moment);
}

void clock_add_moment(struct clock **clock, const struct moment *moment)
{
    struct stamp stamp = moment->stamp;
    clock_add_clock(clock, moment->after);
    clock_add_stamps(clock, &stamp, 1);
    clock_limit(*clock, MAX_AWAITED);
}

void semaphore_dispose(struct object *object)
{
    moment_drop(&((struct semaphore *)object)->signal);
}
