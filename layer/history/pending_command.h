/* Commands that have been enqueued and whose end the layer has not seen. A driver may fail a command in silence, so
 * their status is read at the next synchronisation. */
#pragma once

#include "objects/origin.h"
#include "objects/queue.h"

/* Is told once, just before the layer lets go of a command's event. */
struct command_observer {
    void (*end)(struct command_observer *observer, cl_event handle);
};

struct pending_command {
    struct pending_command *next;
    struct origin origin;
    struct moment moment;
    cl_event handle;                   /* NULL where events tell nothing */
    struct event *event;               /* held; NULL if the application asked for none */
    struct command_observer *observer; /* only with a handle; may be NULL */
    cl_int status;                     /* of one that has failed */
    cl_int upstream_failure;           /* the status of a failure, already reported, that this one depends on */
};

/* The status that every event of a context has after a fault on NVIDIA. Stands for any event that cannot be asked. */
enum { STATUS_CONTEXT_LOST = -9999 };

enum thoroughness {
    COLLECT_QUICKLY,    /* stop soon after a command that has not ended */
    COLLECT_PATIENTLY,  /* stop after many of them, for a call that may come once for each command */
    COLLECT_THOROUGHLY, /* look at all */
    COLLECT_FOR_GOOD,   /* and give up those that have not ended */
};

/* Takes over the moment and the event of `model`. True when so many have piled up that it is time to collect. */
bool pending_commands_add(struct queue *queue, const struct pending_command *model);

/* Removes the commands that have ended. Those that failed are appended to `*failed`, for pending_commands_free(). */
void pending_commands_collect(struct queue *queue, enum thoroughness thoroughness, struct pending_command **failed);

void pending_commands_free(struct pending_command *list);

/* After a fault NVIDIA's callbacks report success, so from now on only a wait clears a command. Accepts NULL. */
void pending_commands_expect_callback(struct queue *queue);

/* Whether a command that is still listed is known to have ended well. */
bool pending_command_is_cleared(const struct pending_commands *pending_commands,
                                const struct pending_command *pending_command);

/* Calls `visit` for each, oldest first, under the queue's lock. */
void pending_commands_visit(struct queue *queue, void (*visit)(struct pending_command *pending_command, void *data),
                            void *data);

/* How many there are, and how many of them have an event that the application did not ask for. */
size_t pending_commands_count(struct queue *queue, size_t *hidden_events);

cl_int event_status(cl_event handle);
