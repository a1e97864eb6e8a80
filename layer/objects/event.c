/* Records of events and semaphores. */
#include "objects/event.h"

#include "objects/queue.h"

void event_make_user_event(struct event *event)
{
    struct sequence *user_event = sequence_open(event->object.created, NULL);
    event->is_user_event = true;
    if (user_event)
        event->moment.stamp = sequence_issue(user_event);
}

void event_dispose(struct object *object)
{
    struct event *event = (struct event *)object;
    if (event->is_user_event && event->moment.stamp.sequence) {
        stamp_forget(event->moment.stamp);
        sequence_close(event->moment.stamp.sequence);
    }
    moment_drop(&event->moment);
}

void semaphore_dispose(struct object *object)
{
    moment_drop(&((struct semaphore *)object)->signal);
}
