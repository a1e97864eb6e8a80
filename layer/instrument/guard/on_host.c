/* The check for devices that work on host memory. It needs no compiler, and reports before the launch's event ends. */
#include "base/hash.h"
#include "base/sizes.h"
#include "driver/driver.h"
#include "host/heap/heap.h"
#include "instrument/guard/round.h"

#include <pthread.h>
#include <string.h>

enum { PIECE = 32 * PATTERN_PERIOD };

static unsigned char pattern[PIECE + PATTERN_PERIOD];

static void write_pattern(void)
{
    for (size_t i = 0; i < sizeof pattern; i++)
        pattern[i] = (unsigned char)PATTERN(i);
}

static COLD void note_changes(const struct checked_argument *checked_argument, cl_long offset,
                              const unsigned char *expected, size_t length, struct outcome *outcome)
{
    for (cl_long at = offset; at < offset + (cl_long)length; at++) {
        if ((unsigned char)checked_argument->address[at] == *expected++)
            continue;
        enum side side = at < 0 ? SIDE_FRONT : SIDE_BACK;
        size_t distance = at < 0 ? (size_t)-at : (size_t)at - checked_argument->check_layout.size + 1;
        outcome->inverted_nearest[side] = (cl_uint)size_max(outcome->inverted_nearest[side], ~(cl_uint)distance);
        outcome->farthest[side] = (cl_uint)size_max(outcome->farthest[side], distance);
    }
}

static void visit_zone(const struct checked_argument *checked_argument, const struct stretch *zone, enum pass pass,
                       struct outcome *outcome)
{
    const unsigned char *expected = pattern + zone->reference;
    for (cl_long done = 0; done < zone->length; done += PIECE) {
        char *bytes = checked_argument->address + zone->offset + done;
        size_t length = size_min((size_t)(zone->length - done), PIECE);
        if (memcmp(bytes, expected, length) == 0)
            continue;
        if (pass == PASS_AFTER)
            note_changes(checked_argument, zone->offset + done, expected, length, outcome);
        memcpy(bytes, expected, length);
    }
}

static void visit_neighbour(const struct checked_argument *checked_argument, const struct stretch *neighbour,
                            enum pass pass, unsigned char *scratch, struct outcome *outcome)
{
    const char *bytes = checked_argument->address + neighbour->offset;
    unsigned char *copy = scratch + neighbour->reference;
    if (pass == PASS_BEFORE)
        memcpy(copy, bytes, neighbour->length);
    else if (memcmp(copy, bytes, neighbour->length) != 0)
        note_changes(checked_argument, neighbour->offset, copy, neighbour->length, outcome);
}

static void visit(struct batch *batch, size_t index, enum pass pass)
{
    const struct checked_argument *checked_argument = &batch->checked_arguments[index];
    const struct check_layout *check_layout = &checked_argument->check_layout;
    struct outcome *outcome = &batch->ledger.outcomes[index];
    if (pass == PASS_BEFORE || check_layout->is_ready)
        *outcome = (struct outcome){.prepared = batch->ticket};
    if (outcome->prepared != batch->ticket)
        return;
    for (enum side side = SIDE_FRONT; side < SIDE_COUNT; side++) {
        visit_zone(checked_argument, &check_layout->zones[side], pass, outcome);
        visit_neighbour(checked_argument, &check_layout->neighbours[side], pass, batch->ledger.scratch, outcome);
    }
    if (check_layout->is_summed) {
        cl_uint sum = (cl_uint)hash_bytes(checked_argument->address, check_layout->size, 0);
        outcome->sum += pass == PASS_BEFORE ? sum : -sum;
    }
    if (pass == PASS_AFTER) {
        outcome->compared = batch->ticket;
        report_checked_argument(checked_argument, outcome, batch->ticket);
    }
}

/* The application may free its own memory as soon as it has released the buffer over it. */
static void visit_if_lent(struct batch *batch, size_t index, enum pass pass)
{
    struct guard *guard = batch->checked_arguments[index].guard;
    lock_acquire(&guard->loan);
    if (!guard->is_released)
        visit(batch, index, pass);
    lock_release(&guard->loan);
}

static void CL_CALLBACK run(void *arguments)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, write_pattern);
    /* A thread that has never enqueued is one of the driver's workers, which allocate for every kernel. */
    if (!ticks_of_this_thread())
        heap_pause(true);
    const struct round *round = arguments;
    for (size_t i = round->first; i < round->first + round->count; i++) {
        struct checked_argument *checked_argument = &round->batch->checked_arguments[i];
        (checked_argument->is_over_host_memory ? visit_if_lent : visit)(round->batch, i, round->pass);
        /* A released buffer's block need not wait for the batch. Freeing SVM has to, since it calls the driver. */
        if (round->pass == PASS_AFTER && checked_argument->buffer) {
            guard_drop(checked_argument->guard);
            checked_argument->guard = NULL;
        }
    }
}

/* It names no buffers, because PoCL 7 writes to stray addresses when a native kernel's buffer has relatives. */
cl_int enqueue_round_on_host(const struct round *round, cl_uint num_waits, const cl_event *waits, cl_event *event)
{
    return driver.clEnqueueNativeKernel(LOAD(round->batch->queue->object.handle), run, (void *)round, sizeof *round, 0,
                                        NULL, NULL, num_waits, waits, event);
}
