/* The open, closed and spare batches of each queue, and when to look at the closed ones. */
#include "base/allocate.h"
#include "base/thread.h"
#include "driver/driver.h"
#include "instrument/batch_internal.h"
#include "objects/attachment.h"
#include "objects/registry.h"
#include "report/config/options.h"

#include <sched.h>
#include <time.h>

enum {
    MAX_SPARE = 2,
    BUSY_QUEUES_VISITED = 2, /* released queues that a collection finds still at work before it stops */
    DUE_WAIT_MS = 1000,
    YIELDS = 200,
    NAP_NS = 100000,
};

/* Oldest first. */
struct batch_list {
    struct batch *first, *last;
};

struct queue_batches {
    struct attachment attachment;
    struct queue *queue;
    _Atomic(struct batch *) open[CHECKER_COUNT];
    atomic_bool has_closed;

    /* Under the queue's lock. */
    struct batch_list closed;
    struct batch *spare[CHECKER_COUNT][MAX_SPARE];

    /* Under the context's lock. */
    bool is_listed;
    struct queue_batches *next_released;
};

/* The queues of a context that were released before their batches had ended. Each is held. Under the context's lock. */
struct released_queues {
    struct attachment attachment;
    struct queue_batches *first, *last;
    atomic_size_t count;
};

static const struct attachment_kind queue_kind = {sizeof(struct queue_batches), NULL};
static const struct attachment_kind context_kind = {sizeof(struct released_queues), NULL};

/* NULL if the queue has never had a batch. */
static struct queue_batches *find_batches(const struct queue *queue)
{
    return attachment_find(&queue->object, &queue_kind);
}

/* For a queue that has had one. */
static struct queue_batches *batches_of(const struct queue *queue)
{
    struct queue_batches *batches = find_batches(queue);
    if (!batches)
        __builtin_unreachable();
    return batches;
}

static struct batch_list joined(struct batch_list front, struct batch_list back)
{
    if (!front.first || !back.first)
        return front.first ? front : back;
    front.last->next = back.first;
    return (struct batch_list){front.first, back.last};
}

static void recycle(struct batch *batch)
{
    struct queue *queue = batch->queue;
    struct batch **spare = batches_of(queue)->spare[batch->checker->index];
    lock_acquire(&queue->object.lock);
    for (size_t i = 0; batch && i < MAX_SPARE && object_is_referenced(&queue->object); i++) {
        if (!spare[i]) {
            spare[i] = batch;
            batch = NULL;
        }
    }
    lock_release(&queue->object.lock);
    if (batch)
        batch_destroy(batch);
}

static struct batch *take_spare(struct queue *queue, enum checker_index index)
{
    struct batch **spare = batches_of(queue)->spare[index], *batch = NULL;
    lock_acquire(&queue->object.lock);
    for (size_t i = 0; !batch && i < MAX_SPARE; i++) {
        batch = spare[i];
        spare[i] = NULL;
    }
    lock_release(&queue->object.lock);
    return batch;
}

static void close_batch(struct batch *batch)
{
    struct queue *queue = batch->queue;
    struct queue_batches *batches = batches_of(queue);
    batch_enqueue_end(batch);
    batch->next = NULL;
    lock_acquire(&queue->object.lock);
    batches->closed = joined(batches->closed, (struct batch_list){batch, batch});
    STORE(batches->has_closed, true);
    lock_release(&queue->object.lock);
}

/* Polls, because no call of OpenCL waits with a time limit. */
static void await(struct batch *batch, uint64_t deadline)
{
    batch->was_awaited = true;
    for (unsigned i = 0; batch_status(batch) > CL_COMPLETE && monotonic_milliseconds() < deadline; i++) {
        if (i < YIELDS)
            sched_yield();
        else
            nanosleep(&(struct timespec){.tv_nsec = NAP_NS}, NULL);
    }
}

/* All of the application's commands before its end are over, so the rest is a matter of microseconds. */
static bool is_due(const struct batch *batch)
{
    return !batch->was_awaited &&
           ((options.sync && !batch->context->may_stall) || moment_has_really_ended(&batch->moment)) &&
           !moment_is_blocked(&batch->moment);
}

/* Reports those that have ended, and returns the rest. If a batch's last command has failed, its checks may still be
 * running: only the end of a later batch tells that they are over. */
static struct batch_list report_ended(struct batch_list list)
{
    for (struct batch *batch = list.first, *next; batch; batch = next) {
        if (is_due(batch))
            await(batch, monotonic_milliseconds() + DUE_WAIT_MS);
        cl_int status = batch_status(batch);
        if (status > CL_COMPLETE)
            break;
        next = batch->next;
        if (status < 0)
            continue;
        for (struct batch *failed; (failed = list.first) != batch;) {
            list.first = failed->next;
            batch_discard(failed);
        }
        list.first = next;
        batch_report(batch);
        recycle(batch);
    }
    return list;
}

static struct batch_list take_closed(struct queue *queue)
{
    struct queue_batches *batches = batches_of(queue);
    lock_acquire(&queue->object.lock);
    struct batch_list list = batches->closed;
    batches->closed = (struct batch_list){0};
    STORE(batches->has_closed, false);
    lock_release(&queue->object.lock);
    return list;
}

static void list_as_released(struct queue *queue)
{
    struct queue_batches *batches = batches_of(queue);
    struct object *context = &queue->object.context->object;
    struct released_queues *released = attachment_get(context, &context_kind);
    lock_acquire(&context->lock);
    if (released && !batches->is_listed) {
        object_hold(&queue->object);
        batches->queue = queue;
        batches->is_listed = true;
        batches->next_released = NULL;
        *(released->first ? &released->last->next_released : &released->first) = batches;
        released->last = batches;
        released->count++;
    }
    lock_release(&context->lock);
}

/* The caller gets the hold. */
static struct queue *take_released(struct context *context, struct released_queues *released)
{
    lock_acquire(&context->object.lock);
    struct queue_batches *batches = released->first;
    struct queue *queue = batches ? batches->queue : NULL;
    if (batches) {
        released->first = batches->next_released;
        released->count--;
        batches->is_listed = false;
    }
    lock_release(&context->object.lock);
    return queue;
}

/* Returns whether some have not ended yet. */
static bool collect(struct queue *queue)
{
    struct queue_batches *batches = find_batches(queue);
    if (!batches || !LOAD(batches->has_closed))
        return false;
    struct batch_list rest = report_ended(take_closed(queue));
    if (!rest.first)
        return false;
    lock_acquire(&queue->object.lock);
    batches->closed = joined(rest, batches->closed);
    STORE(batches->has_closed, true);
    lock_release(&queue->object.lock);
    if (!object_is_referenced(&queue->object))
        list_as_released(queue);
    return true;
}

/* In turns, so that the cost of one collection does not grow with their number. */
static void collect_released(struct context *context)
{
    struct released_queues *released = attachment_find(&context->object, &context_kind);
    struct queue *queue = NULL;
    for (unsigned busy = 0; busy < BUSY_QUEUES_VISITED && released && LOAD(released->count) &&
                            (queue = take_released(context, released));) {
        busy += collect(queue);
        object_drop(&queue->object);
    }
}

void batches_collect(struct queue *queue)
{
    if (callback_subject) /* drivers hold locks in a callback */
        return;
    collect(queue);
    collect_released(queue->object.context);
}

static struct batch *take_empty(struct queue *queue, const struct check *check)
{
    batches_collect(queue);
    struct batch *batch = take_spare(queue, check->checker->index);
    if (batch && !batch_is_large_enough(batch, check)) {
        batch_destroy(batch);
        batch = NULL;
    }
    batch = batch ? batch : batch_create(queue, check);
    if (!batch || (batch_reserve_events(batch, check) && batch_clear(batch)))
        return batch;
    batch_destroy(batch);
    return NULL;
}

bool batch_take(struct queue *queue, struct check *check)
{
    struct queue_batches *batches = attachment_get(&queue->object, &queue_kind);
    if (!batches)
        return false;
    struct batch *batch = atomic_exchange(&batches->open[check->checker->index], NULL);
    if (batch && !(batch_has_room(batch, check) && batch_reserve_events(batch, check))) {
        close_batch(batch);
        batch = NULL;
    }
    batch = batch ? batch : take_empty(queue, check);
    if (batch)
        batch_add(batch, check);
    return batch;
}

void batch_put_back(struct batch *batch)
{
    struct batch *other = atomic_exchange(&batches_of(batch->queue)->open[batch->checker->index], batch);
    if (other)
        close_batch(other);
}

static void close_open(struct queue *queue, bool even_if_blocked)
{
    struct queue_batches *batches = find_batches(queue);
    for (size_t i = 0; batches && i < CHECKER_COUNT; i++) {
        struct batch *batch = LOAD(batches->open[i]) ? atomic_exchange(&batches->open[i], NULL) : NULL;
        if (batch)
            (batch->is_blocked && !even_if_blocked ? batch_put_back : close_batch)(batch);
    }
}

void batches_close(struct queue *queue)
{
    close_open(queue, true);
}

void batches_close_unblocked(struct queue *queue)
{
    close_open(queue, false);
}

void batches_trim(struct queue *queue)
{
    for (enum checker_index index = 0; find_batches(queue) && index < CHECKER_COUNT; index++) {
        for (struct batch *batch; (batch = take_spare(queue, index));)
            batch_destroy(batch);
    }
}

/* The last chance for a queue's batches. The time that they get counts from `start`. */
static void await_or_abandon(struct queue *queue, uint64_t start)
{
    for (struct batch *batch = take_closed(queue).first, *next; batch; batch = next) {
        next = batch->next;
        if (!batch->context->may_stall && !moment_is_blocked(&batch->moment))
            await(batch, start + batch->checker->final_wait_ms);
        if (batch_status(batch) == CL_COMPLETE) {
            batch_report(batch);
            recycle(batch);
        } else {
            batch_abandon(batch);
        }
    }
}

static void end_released_queues(struct context *context, uint64_t start)
{
    struct released_queues *released = attachment_find(&context->object, &context_kind);
    for (struct queue *queue; released && (queue = take_released(context, released));) {
        await_or_abandon(queue, start);
        object_drop(&queue->object);
    }
}

/* Contexts whose last release came in a callback, where nothing can be waited for. Each is held. */
struct late_context {
    struct late_context *next;
    struct context *context;
};

static _Atomic(struct late_context *) late_contexts;

static void end_late_contexts(uint64_t start)
{
    for (struct late_context *late = atomic_exchange(&late_contexts, NULL), *next; late; late = next) {
        next = late->next;
        if (!object_is_inherited(&late->context->object))
            end_released_queues(late->context, start);
        object_drop(&late->context->object);
        free(late);
    }
}

static void end_later(struct context *context)
{
    struct late_context *late = duplicate(&(struct late_context){late_contexts, context}, sizeof *late);
    if (!late)
        return;
    object_hold(&context->object);
    while (!atomic_compare_exchange_weak(&late_contexts, &late->next, late))
        continue;
}

void batches_end_context(struct context *context)
{
    const struct released_queues *released = attachment_find(&context->object, &context_kind);
    if (callback_subject && released && released->count) {
        end_later(context);
    } else if (!callback_subject) {
        uint64_t start = monotonic_milliseconds();
        end_released_queues(context, start);
        end_late_contexts(start);
    }
}

void batches_end_queue(struct queue *queue)
{
    struct queue_batches *batches = find_batches(queue);
    if (!batches)
        return;
    batches_close(queue);
    batches_collect(queue);
    if (LOAD(batches->has_closed))
        list_as_released(queue);
    batches_trim(queue);
    if (!object_is_referenced(&queue->object.context->object))
        batches_end_context(queue->object.context);
}

void batches_end_process(void)
{
    uint64_t start = monotonic_milliseconds();
    size_t count = 0;
    struct object **queues = registry_collect(OBJECT_QUEUE, &count);
    for (size_t i = 0; i < count; i++)
        batches_close((struct queue *)queues[i]);
    for (size_t i = 0; i < count; i++) {
        if (find_batches((struct queue *)queues[i]))
            await_or_abandon((struct queue *)queues[i], start);
        object_remove_dependent(queues[i]);
    }
    free(queues);

    struct object **contexts = registry_collect(OBJECT_CONTEXT, &count);
    for (size_t i = 0; i < count; i++) {
        end_released_queues((struct context *)contexts[i], start);
        object_remove_dependent(contexts[i]);
    }
    free(contexts);
    end_late_contexts(start);
}
