/* The checks of a queue's launches, gathered so that one command fetches the outcomes of many.
 *
 * A batch is open, then sealed by that command (its fence), then judged and used again. A thread takes the open batch
 * away from the queue while it enqueues, so no lock is held across the driver's calls. */
#pragma once

#include "instrument/guard/checked_argument.h"
#include "objects/queue.h"

enum { BATCH_ARGUMENTS = 128, BATCH_SCRATCH = 64 << 10 };

/* On the device, and as the host last saw it. */
struct ledger {
    struct outcome outcomes[BATCH_ARGUMENTS];
    unsigned char scratch[BATCH_SCRATCH];
};

struct batch {
    struct batch *next;
    struct queue *queue;     /* held */
    struct context *context; /* held */
    bool is_on_host, is_blocked, was_awaited;
    cl_uint ticket;
    size_t count, scratch_used;

    cl_event fence;       /* NULL if the driver refused it */
    struct moment moment; /* what the fence waits for */

    /* PoCL 3 crashes when a command fails whose event nobody has, so these are kept until the fence has passed. */
    cl_event kept[2 * BATCH_ARGUMENTS + 2];
    size_t kept_count;

    /* on_device.c's. */
    cl_kernel kernel;
    cl_mem ledger_buffer;
    bool needs_clearing;
    cl_event cleared; /* kept; NULL once the ledger is known to be clear */
    size_t bound;     /* the kernel's pointers from this one on are NULL */

    struct checked_argument checked_arguments[BATCH_ARGUMENTS];
    struct ledger ledger;
};

/* A batch with this much room, if an empty one has it. NULL if there can be no checks. */
struct batch *batch_take(struct queue *queue, size_t checked_arguments, size_t scratch);
void batch_return(struct batch *batch);

/* Retains the event of a check that a user event may yet cancel. */
void batch_keep_event(struct batch *batch, cl_event event);

/* Before the host waits for the queue, so that the outcomes come with what it waits for. */
void batches_seal(struct queue *queue);

/* Before a command that may stay in the queue for ever, so that earlier outcomes do not stay behind it. */
void batches_seal_unblocked(struct queue *queue);

/* After the host has waited: reports what has been found. */
void batches_collect(struct queue *queue);

/* Both, for a wait that the layer only hears of when it is over. */
void batches_fetch(struct queue *queue);

/* Frees the unused ones, through whose ledgers a driver may hold on to the queue. */
void batches_trim(struct queue *queue);

/* At the last release of each, and at exit. These wait a little for checks that are still running. */
void batches_end_queue(struct queue *queue);
void batches_end_context(struct context *context);
void batches_end_process(void);
