/* Carries results back. The checks of a queue's launches share a buffer, so that one command reads those of many.
 *
 * A batch is open, then closed by that command, then reported and used again. A thread takes the open batch away from
 * its queue while it enqueues, so no lock is held across the driver's calls. */
#pragma once

#include "instrument/check.h"
#include "objects/queue.h"

struct batch {
    struct batch *next;
    const struct checker *checker;
    struct queue *queue;     /* held */
    struct context *context; /* held */
    cl_device_id device;
    cl_uint serial;  /* rises each time that the batch is used again; never 0 */
    bool is_blocked; /* one of its launches waits for a user event */
    bool was_awaited;

    struct check *first_check, *last_check;
    size_t check_count;

    /* Results, and after them scratch memory. NULL for checks that need no device memory. */
    cl_mem buffer;
    size_t results_used, results_capacity, scratch_used, scratch_capacity;
    void *results; /* the host's copy */
    cl_mem pinned; /* NULL, or the buffer of which that copy is a mapping */
    bool needs_clearing;
    cl_event cleared; /* among the kept events; NULL once the results are known to be clear */

    cl_kernel kernel; /* for the checker to set arguments on while it has the batch; released with the batch */
    cl_command_queue own_queue; /* for what must not wait for the application's commands */

    cl_event end;         /* of the command that closed it; NULL if the driver refused that */
    struct moment moment; /* what that command waits for */

    /* In an out-of-order queue, the batch is over when these are, unless it misses one. */
    cl_event *kept_events;
    size_t kept_count, kept_capacity;
    bool misses_command;
};

/* Takes a batch and adds the check to it, which the batch then owns. False if there is none to be had. */
bool batch_take(struct queue *queue, struct check *check);
void batch_put_back(struct batch *batch);

/* The launch that a check is for. */
void batch_follow_launch(struct batch *batch, const struct moment *launch);

/* Takes over a reference to the event of a hidden command, until the batch has ended. */
void batch_keep_event(struct batch *batch, cl_event event);

/* The batch must not end before this event does, which stays its owner's. */
void batch_follow_event(struct batch *batch, cl_event event);

/* While its results are being reported: fetches more of its buffer, through a queue that nothing else holds up. */
bool batch_read(struct batch *batch, size_t offset, size_t size, void *destination);

/* Before the host waits for the queue, so that the results come with what it waits for. */
void batches_close(struct queue *queue);

/* Before a command that may stay in the queue for ever, so that earlier results do not stay behind it. */
void batches_close_unblocked(struct queue *queue);

/* Reports the results that have arrived. */
void batches_collect(struct queue *queue);

/* Frees the unused ones, through whose buffers a driver may hold on to the queue. */
void batches_trim(struct queue *queue);

/* At the last release of each, and at exit. The last two wait for checks that are still running. */
void batches_end_queue(struct queue *queue);
void batches_end_context(struct context *context);
void batches_end_process(void);
