#include "instrument/guard/batch.h"

#include "base/allocate.h"
#include "base/thread.h"
#include "driver/driver.h"
#include "instrument/guard/padding.h"
#include "instrument/guard/round.h"
#include "objects/registry.h"
#include "report/config/options.h"
#include "validate/api/handle.h"

#include <sched.h>
#include <time.h>

enum { MAX_SPARE = 2, PATIENCE_MS = 1000, YIELDS = 200, NAP_NS = 100000 };

/* The sealed batches of released queues, oldest first, and those that the driver may use for ever. */
static struct lock orphans_lock;
static _Atomic(struct batch *) orphans;
static struct batch *abandoned;

static struct batch *create(struct queue *queue)
{
    struct batch *batch = allocate(1, sizeof *batch);
    if (!batch)
        return NULL;
    batch->context = queue->object.context;
    batch->is_on_host = guards_are_on_host(batch->context);
    if (!batch->is_on_host && !device_check_open(batch)) {
        free(batch);
        return NULL;
    }
    batch->queue = queue;
    batch->ticket = 1;
    STORE(queue->batches.were_used, true);
    object_hold(&queue->object);
    object_hold(&batch->context->object);
    return batch;
}

void batch_keep_event(struct batch *batch, cl_event event)
{
    driver.clRetainEvent(event);
    batch->kept[batch->kept_count++] = event;
    batch->queue->hidden_children++;
}

static void release_event(struct batch *batch, cl_event event)
{
    driver.clReleaseEvent(event);
    batch->queue->hidden_children--;
}

static void release_events(struct batch *batch)
{
    while (batch->kept_count)
        release_event(batch, batch->kept[--batch->kept_count]);
    if (batch->fence)
        release_event(batch, batch->fence);
    batch->fence = batch->cleared = NULL;
    moment_drop(&batch->moment);
}

static void release_objects(struct batch *batch)
{
    release_events(batch);
    if (!batch->is_on_host)
        device_check_close(batch);
    object_drop(&batch->queue->object);
    object_drop(&batch->context->object);
}

static void destroy(struct batch *batch)
{
    release_objects(batch);
    free(batch);
}

/* The fence goes last, since it may be all that keeps the context alive for freeing SVM. */
static void empty(struct batch *batch)
{
    for (size_t i = 0; i < batch->count; i++) {
        if (batch->checked_arguments[i].guard)
            guard_drop(batch->checked_arguments[i].guard);
    }
    release_events(batch);
    batch->count = batch->scratch_used = 0;
    batch->is_blocked = batch->was_awaited = false;
    batch->ticket++;
}

static void abandon(struct batch *batch)
{
    release_objects(batch);
    lock_acquire(&orphans_lock);
    batch->next = abandoned;
    abandoned = batch;
    lock_release(&orphans_lock);
}

static void recycle(struct batch *batch)
{
    struct queue *queue = batch->queue;
    lock_acquire(&queue->object.lock);
    bool is_wanted = queue->batches.spare_count < MAX_SPARE && object_is_referenced(&queue->object);
    if (is_wanted) {
        batch->next = queue->batches.spare;
        queue->batches.spare = batch;
        queue->batches.spare_count++;
    }
    lock_release(&queue->object.lock);
    if (!is_wanted)
        destroy(batch);
}

static struct batch *joined(struct batch *front, struct batch *back)
{
    struct batch **end = &front;
    while (*end)
        end = &(*end)->next;
    *end = back;
    return front;
}

static cl_event enqueue_fence(struct batch *batch, cl_command_queue queue)
{
    bool is_in_order = !(batch->queue->properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_event marker = NULL, fence = NULL;
    if (batch->is_on_host || !is_in_order) {
        if (batch->context->platform->version >= 120)
            driver.clEnqueueMarkerWithWaitList(queue, 0, NULL, &marker);
        else
            driver.clEnqueueMarker(queue, &marker);
        if (batch->is_on_host || !marker)
            return marker;
    }
    driver.clEnqueueReadBuffer(queue, batch->ledger_buffer, CL_FALSE, 0, batch->count * sizeof(struct outcome),
                               batch->ledger.outcomes, marker != NULL, marker ? &marker : NULL, &fence);
    if (marker) {
        batch_keep_event(batch, marker);
        driver.clReleaseEvent(marker);
    }
    return fence;
}

static void seal(struct batch *batch)
{
    struct queue *queue = batch->queue;
    if (!batch->count) {
        recycle(batch);
        return;
    }
    cl_command_queue handle = LOAD(queue->object.handle);
    batch->fence = enqueue_fence(batch, handle);
    queue->hidden_children += batch->fence != NULL;
    batch->moment = queue_so_far(queue);
    batch->next = NULL;
    driver.clFlush(handle);
    lock_acquire(&queue->object.lock);
    queue->batches.sealed = joined(queue->batches.sealed, batch);
    lock_release(&queue->object.lock);
}

static cl_int fence_status(const struct batch *batch)
{
    return batch->fence ? event_status(batch->fence) : CL_OUT_OF_RESOURCES;
}

/* Polls, because no call of OpenCL waits with a time limit. */
static void await(struct batch *batch, uint64_t deadline)
{
    batch->was_awaited = true;
    for (unsigned i = 0; fence_status(batch) > CL_COMPLETE && monotonic_milliseconds() < deadline; i++) {
        if (i < YIELDS)
            sched_yield();
        else
            nanosleep(&(struct timespec){.tv_nsec = NAP_NS}, NULL);
    }
}

/* All that comes before the fence is over, so that is a matter of microseconds. */
static bool is_due(const struct batch *batch)
{
    return !batch->was_awaited &&
           ((options.sync && !batch->context->may_stall) || moment_has_really_ended(&batch->moment)) &&
           !moment_is_blocked(&batch->moment);
}

static void judge(struct batch *batch)
{
    for (size_t i = 0; !batch->is_on_host && i < batch->count; i++) {
        const struct outcome *outcome = &batch->ledger.outcomes[i];
        report_checked_argument(&batch->checked_arguments[i], outcome, batch->ticket);
        batch->needs_clearing |= outcome->sum || outcome->farthest[SIDE_FRONT] || outcome->farthest[SIDE_BACK];
    }
    empty(batch);
    recycle(batch);
}

/* Judges those that have ended, of one queue's batches, and returns the rest. After a fence has failed, its checks may
 * still be running: only a later fence tells that they are over. */
static struct batch *settle(struct batch *list)
{
    for (struct batch *batch = list; batch;) {
        if (is_due(batch))
            await(batch, monotonic_milliseconds() + PATIENCE_MS);
        cl_int status = fence_status(batch);
        if (status > CL_COMPLETE)
            break;
        struct batch *next = batch->next;
        for (struct batch *failed; status == CL_COMPLETE && (failed = list) != batch;) {
            list = failed->next;
            empty(failed);
            destroy(failed);
        }
        if (status == CL_COMPLETE) {
            judge(batch);
            list = next;
        }
        batch = next;
    }
    return list;
}

static struct batch *take_sealed(struct queue *queue)
{
    lock_acquire(&queue->object.lock);
    struct batch *list = queue->batches.sealed;
    queue->batches.sealed = NULL;
    lock_release(&queue->object.lock);
    return list;
}

static void add_orphans(struct batch *list)
{
    lock_acquire(&orphans_lock);
    orphans = joined(orphans, list);
    lock_release(&orphans_lock);
}

/* Those of the context `ending` are waited for and then given up; with `is_exit`, all are. */
static void collect_orphans(const struct context *ending, bool is_exit)
{
    if (LIKELY(!LOAD(orphans)) || callback_subject)
        return;
    lock_acquire(&orphans_lock);
    struct batch *list = atomic_exchange(&orphans, NULL);
    lock_release(&orphans_lock);

    uint64_t deadline = monotonic_milliseconds() + PATIENCE_MS;
    for (struct batch *batch; (batch = list);) {
        list = batch->next;
        batch->next = NULL;
        if (object_is_inherited(&batch->context->object)) {
            add_orphans(batch);
            continue;
        }
        bool is_last_chance = is_exit || batch->context == ending;
        if (is_last_chance && !batch->context->may_stall && !moment_is_blocked(&batch->moment))
            await(batch, deadline);
        cl_int status = fence_status(batch);
        if (status == CL_COMPLETE)
            judge(batch);
        else if (status < 0 || is_last_chance)
            abandon(batch);
        else
            add_orphans(batch);
    }
}

void batches_collect(struct queue *queue)
{
    /* Drivers hold locks in a callback. */
    if (LOAD(queue->batches.sealed) && !callback_subject) {
        struct batch *rest = settle(take_sealed(queue));
        lock_acquire(&queue->object.lock);
        queue->batches.sealed = joined(rest, queue->batches.sealed);
        lock_release(&queue->object.lock);
    }
    collect_orphans(NULL, false);
}

struct batch *batch_take(struct queue *queue, size_t checked_arguments, size_t scratch)
{
    struct batch *batch = atomic_exchange(&queue->batches.open, NULL);
    if (batch && batch->count + checked_arguments <= BATCH_ARGUMENTS && batch->scratch_used + scratch <= BATCH_SCRATCH)
        return batch;
    if (batch)
        seal(batch);
    batches_collect(queue);
    lock_acquire(&queue->object.lock);
    batch = queue->batches.spare;
    if (batch) {
        queue->batches.spare = batch->next;
        queue->batches.spare_count--;
    }
    lock_release(&queue->object.lock);
    batch = batch ? batch : create(queue);
    if (!batch || !batch->needs_clearing || device_check_clear(batch))
        return batch;
    destroy(batch);
    return NULL;
}

void batch_return(struct batch *batch)
{
    struct batch *other = atomic_exchange(&batch->queue->batches.open, batch);
    if (other)
        seal(other);
}

static struct batch *take_open(struct queue *queue)
{
    return LOAD(queue->batches.open) ? atomic_exchange(&queue->batches.open, NULL) : NULL;
}

void batches_seal(struct queue *queue)
{
    struct batch *batch = take_open(queue);
    if (batch)
        seal(batch);
}

void batches_seal_unblocked(struct queue *queue)
{
    struct batch *batch = take_open(queue);
    if (batch)
        (batch->is_blocked ? batch_return : seal)(batch);
}

void batches_fetch(struct queue *queue)
{
    if (!queue || callback_subject)
        return;
    batches_seal(queue);
    batches_collect(queue);
}

static void disown(struct queue *queue)
{
    batches_seal(queue);
    batches_collect(queue);
    add_orphans(take_sealed(queue));
}

void batches_trim(struct queue *queue)
{
    lock_acquire(&queue->object.lock);
    struct batch *spare = queue->batches.spare;
    queue->batches.spare = NULL;
    queue->batches.spare_count = 0;
    lock_release(&queue->object.lock);
    for (struct batch *batch; (batch = spare);) {
        spare = batch->next;
        destroy(batch);
    }
}

void batches_end_queue(struct queue *queue)
{
    if (!LOAD(queue->batches.were_used))
        return;
    disown(queue);
    batches_trim(queue);
    if (!object_is_referenced(&queue->object.context->object))
        batches_end_context(queue->object.context);
}

void batches_end_context(struct context *context)
{
    collect_orphans(context, false);
}

void batches_end_process(void)
{
    if (!options.features.hidden_commands)
        return;
    size_t count = 0;
    struct object **queues = registry_collect(OBJECT_QUEUE, &count);
    for (size_t i = 0; i < count; i++) {
        if (LOAD(((struct queue *)queues[i])->batches.were_used))
            disown((struct queue *)queues[i]);
        object_remove_dependent(queues[i]);
    }
    free(queues);
    collect_orphans(NULL, true);
}
