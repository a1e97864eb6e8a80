/* The check for devices that work on host memory. It needs no compiler, and reports before the launch's event ends. */
#include "base/allocate.h"
#include "base/hash.h"
#include "base/sizes.h"
#include "driver/driver.h"
#include "host/heap/heap.h"
#include "instrument/batch.h"
#include "instrument/guard/check.h"

#include <pthread.h>
#include <string.h>

enum { PIECE = 4 * PATTERN_PERIOD };

static unsigned char pattern[PIECE + PATTERN_PERIOD];

static void write_pattern(void)
{
    for (size_t i = 0; i < sizeof pattern; i++)
        pattern[i] = (unsigned char)PATTERN(i);
}

static COLD void note_changes(struct checked_argument *argument, cl_long offset, const unsigned char *expected,
                              size_t length)
{
    struct outcome *outcome = &argument->outcome_on_host;
    for (cl_long at = offset; at < offset + (cl_long)length; at++) {
        if ((unsigned char)argument->address[at] == *expected++)
            continue;
        enum side side = at < 0 ? SIDE_FRONT : SIDE_BACK;
        size_t distance = at < 0 ? (size_t)-at : (size_t)at - argument->layout.size + 1;
        outcome->inverted_nearest[side] = (cl_uint)size_max(outcome->inverted_nearest[side], ~(cl_uint)distance);
        outcome->farthest[side] = (cl_uint)size_max(outcome->farthest[side], distance);
    }
}

static void check_zone(struct checked_argument *argument, const struct byte_range *zone, enum pass pass)
{
    const unsigned char *expected = pattern + zone->expected;
    for (cl_long done = 0; done < zone->length; done += PIECE) {
        char *bytes = argument->address + zone->offset + done;
        size_t length = size_min((size_t)(zone->length - done), PIECE);
        if (memcmp(bytes, expected, length) == 0)
            continue;
        if (pass == PASS_AFTER)
            note_changes(argument, zone->offset + done, expected, length);
        memcpy(bytes, expected, length);
    }
}

static void check_parent(struct checked_argument *argument, const struct byte_range *range, enum pass pass,
                         unsigned char *scratch)
{
    const char *bytes = argument->address + range->offset;
    unsigned char *copy = scratch + range->expected;
    if (pass == PASS_BEFORE)
        memcpy(copy, bytes, range->length);
    else if (memcmp(copy, bytes, range->length) != 0)
        note_changes(argument, range->offset, copy, range->length);
}

static void check_argument(struct guard_check *check, struct checked_argument *argument, enum pass pass)
{
    const struct check_layout *layout = &argument->layout;
    struct outcome *outcome = &argument->outcome_on_host;
    outcome->prepared |= pass == PASS_BEFORE || layout->is_ready;
    if (!outcome->prepared)
        return;
    for (enum side side = SIDE_FRONT; side < SIDE_COUNT; side++) {
        check_zone(argument, &layout->zones[side], pass);
        if (layout->in_parent[side].length)
            check_parent(argument, &layout->in_parent[side], pass, check->scratch);
    }
    if (layout->is_summed) {
        cl_uint sum = (cl_uint)hash_bytes(argument->address, layout->size, 0);
        outcome->sum += pass == PASS_BEFORE ? sum : -sum;
    }
    outcome->compared = pass == PASS_AFTER;
}

/* The application may free its own memory as soon as it has released the buffer over it. */
static void check_unless_released(struct guard_check *check, struct checked_argument *argument, enum pass pass)
{
    sleeping_lock_acquire(&argument->guard->release_lock, LOCK_RANK_OUTERMOST);
    if (!argument->guard->is_released)
        check_argument(check, argument, pass);
    sleeping_lock_release(&argument->guard->release_lock);
}

struct native_arguments {
    struct guard_check *check;
    enum pass pass;
};

static void CL_CALLBACK run_pass(void *arguments)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, write_pattern);
    /* A thread that has never enqueued is one of the driver's workers, which allocate for every kernel. */
    if (!ticks_of_this_thread())
        heap_pause(true);
    const struct native_arguments *given = arguments;
    struct guard_check *check = given->check;
    for (struct checked_argument *argument = check->arguments; argument < check->arguments + check->count; argument++) {
        (argument->is_over_host_memory ? check_unless_released : check_argument)(check, argument, given->pass);
        if (argument->outcome_on_host.compared)
            report_outcome(check, argument, &argument->outcome_on_host);
        /* A released buffer's block need not wait for the batch. Freeing SVM has to, since it calls the driver. */
        if (given->pass == PASS_AFTER && argument->buffer) {
            guard_drop(argument->guard);
            argument->guard = NULL;
        }
    }
}

/* It names no buffers, because PoCL 7 writes to stray addresses when a native kernel's buffer has relatives. */
static cl_int enqueue(struct check *check, enum pass pass, unsigned index, struct command_events events)
{
    (void)index;
    struct native_arguments arguments = {(struct guard_check *)check, pass};
    return driver.clEnqueueNativeKernel(LOAD(check->batch->queue->object.handle), run_pass, &arguments,
                                        sizeof arguments, 0, NULL, NULL, events.wait_count, events.waits, events.event);
}

bool prepare_check_on_host(struct guard_check *check, bool needs_first_pass)
{
    static const struct checker checker = {
        .index = CHECKER_GUARDS,
        .final_wait_ms = GUARD_FINAL_WAIT_MS,
        .enqueue = enqueue,
        .give_up = guard_check_give_up,
        .destroy = guard_check_destroy,
    };
    check->check = (struct check){.checker = &checker, .commands = {needs_first_pass, 1}};
    check->scratch = check->scratch_used ? allocate(check->scratch_used, 1) : NULL;
    return check->scratch || !check->scratch_used;
}
