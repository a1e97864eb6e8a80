/* One batch: its buffer, its checks and the command that closes it. */
#include "instrument/batch.h"

#include "base/allocate.h"
#include "base/sizes.h"
#include "driver/driver.h"
#include "history/pending_command.h"
#include "instrument/batch_internal.h"
#include "instrument/hidden_references.h"

#include <string.h>

enum {
    MAX_CHECKS = 128,
    USUAL_CHECKS = 32, /* a new buffer has room for this many like the first, within these bounds */
    LEAST_CAPACITY = 4 << 10,
    GREATEST_CAPACITY = 1 << 20,
    ALIGNMENT = 128,
    OTHER_EVENTS = 5,         /* than a check's commands have: one to clear, two to follow its launch, two to close */
    USES_BEFORE_PINNING = 32, /* which takes as long as a hundred slow reads */
};

static size_t capacity_for(size_t size)
{
    size_t usual = size_max(LEAST_CAPACITY, size_min(size_multiply(size, USUAL_CHECKS), GREATEST_CAPACITY));
    return size ? (size_max(size, usual) + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT : 0;
}

static bool create_buffer(struct batch *batch, const struct check *check)
{
    batch->results_capacity = capacity_for(check->results_size);
    batch->scratch_capacity = capacity_for(check->scratch_size);
    batch->results = allocate(1, batch->results_capacity);
    if (batch->results)
        batch->buffer = driver.clCreateBuffer(LOAD(batch->context->object.handle), CL_MEM_READ_WRITE,
                                              batch->results_capacity + batch->scratch_capacity, NULL, NULL);
    if (batch->buffer)
        hidden_references_add(&batch->context->object, 1);
    batch->needs_clearing = true;
    return batch->buffer;
}

struct batch *batch_create(struct queue *queue, const struct check *check)
{
    struct batch *batch = allocate(1, sizeof *batch);
    if (!batch)
        return NULL;
    *batch = (struct batch){.checker = check->checker,
                            .queue = queue,
                            .context = queue->object.context,
                            .device = LOAD(queue->device->object.handle),
                            .serial = 1};
    object_hold(&queue->object);
    object_hold(&batch->context->object);
    if (!check->results_size || create_buffer(batch, check))
        return batch;
    batch_destroy(batch);
    return NULL;
}

bool batch_has_room(const struct batch *batch, const struct check *check)
{
    return batch->check_count < MAX_CHECKS && check->results_size <= batch->results_capacity - batch->results_used &&
           check->scratch_size <= batch->scratch_capacity - batch->scratch_used;
}

bool batch_is_large_enough(const struct batch *batch, const struct check *check)
{
    return batch->results_capacity >= capacity_for(check->results_size) &&
           batch->scratch_capacity >= capacity_for(check->scratch_size);
}

static cl_command_queue own_queue(struct batch *batch)
{
    if (!batch->own_queue) {
        batch->own_queue = driver.clCreateCommandQueue(LOAD(batch->context->object.handle), batch->device, 0, NULL);
        hidden_references_add(&batch->context->object, batch->own_queue != NULL);
    }
    return batch->own_queue;
}

/* For an empty batch. If the driver refuses, it stays as it is. */
static void pin_results(struct batch *batch)
{
    cl_mem pinned =
        driver.clCreateBuffer(LOAD(batch->context->object.handle), CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR,
                              batch->results_capacity, NULL, NULL);
    void *mapping = pinned && own_queue(batch)
                        ? driver.clEnqueueMapBuffer(batch->own_queue, pinned, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                                    batch->results_capacity, 0, NULL, NULL, NULL)
                        : NULL;
    if (mapping) {
        free(batch->results);
        batch->results = mapping;
        batch->pinned = pinned;
        hidden_references_add(&batch->context->object, 1);
    } else if (pinned) {
        driver.clReleaseMemObject(pinned);
    }
}

static void free_results(struct batch *batch)
{
    if (!batch->pinned) {
        free(batch->results);
        return;
    }
    driver.clEnqueueUnmapMemObject(batch->own_queue, batch->pinned, batch->results, 0, NULL, NULL);
    driver.clReleaseMemObject(batch->pinned);
    hidden_references_add(&batch->context->object, -1);
}

/* With a command, since NVIDIA's driver waits for the whole queue to take contents from CL_MEM_COPY_HOST_PTR. */
bool batch_clear(struct batch *batch)
{
    if (batch->serial == USES_BEFORE_PINNING && batch->buffer && !batch->pinned && !callback_subject &&
        batch->context->platform->quirks.reads_slowly_unless_pinned)
        pin_results(batch);
    if (!batch->needs_clearing)
        return true;
    memset(batch->results, 0, batch->results_capacity);
    if (driver.clEnqueueWriteBuffer(LOAD(batch->queue->object.handle), batch->buffer, CL_FALSE, 0,
                                    batch->results_capacity, batch->results, 0, NULL, &batch->cleared) != CL_SUCCESS)
        return false;
    batch_keep_event(batch, batch->cleared);
    batch->needs_clearing = false;
    return true;
}

void batch_add(struct batch *batch, struct check *check)
{
    check->batch = batch;
    check->results_offset = batch->results_used;
    check->scratch_offset = batch->results_capacity + batch->scratch_used;
    batch->results_used += check->results_size;
    batch->scratch_used += check->scratch_size;
    *(batch->first_check ? &batch->last_check->next : &batch->first_check) = check;
    batch->last_check = check;
    batch->check_count++;
}

bool batch_reserve_events(struct batch *batch, const struct check *check)
{
    size_t count = batch->kept_count + check->commands[PASS_BEFORE] + check->commands[PASS_AFTER] + OTHER_EVENTS;
    cl_event *events = reserve(batch->kept_events, &batch->kept_capacity, count, sizeof(cl_event));
    if (events)
        batch->kept_events = events;
    return events;
}

void batch_keep_event(struct batch *batch, cl_event event)
{
    batch->kept_events[batch->kept_count++] = event;
    hidden_references_add(&batch->queue->object, 1);
}

static cl_event kept(struct batch *batch, cl_event event)
{
    if (event)
        batch_keep_event(batch, event);
    return event;
}

/* It follows all of the queue's commands so far. */
static cl_event enqueue_marker(struct batch *batch)
{
    cl_command_queue queue = LOAD(batch->queue->object.handle);
    cl_event marker = NULL;
    if (batch->context->platform->version >= 120)
        driver.clEnqueueMarkerWithWaitList(queue, 0, NULL, &marker);
    else
        driver.clEnqueueMarker(queue, &marker);
    return kept(batch, marker);
}

static void CL_CALLBACK do_nothing(void *unused)
{
    (void)unused;
}

/* Reads the first bytes of the results, or does nothing if the checks run on the host. It takes the place of a marker
 * with a wait list, which on PoCL 3 waits for all earlier commands as well. */
static cl_event enqueue_read(struct batch *batch, size_t size, cl_uint wait_count, const cl_event *waits)
{
    cl_command_queue queue = LOAD(batch->queue->object.handle);
    cl_event event = NULL;
    waits = wait_count ? waits : NULL;
    if (batch->buffer)
        driver.clEnqueueReadBuffer(queue, batch->buffer, CL_FALSE, 0, size, batch->results, wait_count, waits, &event);
    else
        driver.clEnqueueNativeKernel(queue, do_nothing, NULL, 0, 0, NULL, NULL, wait_count, waits, &event);
    return kept(batch, event);
}

/* Through a command, since a reference of the layer's would show in the event's count. */
void batch_follow_event(struct batch *batch, cl_event event)
{
    if (!enqueue_read(batch, 1, 1, &event))
        batch->misses_command = true;
}

/* Moves the events of commands that have not ended to the front, and returns how many they are. */
static cl_uint gather_pending_events(struct batch *batch)
{
    cl_uint count = 0;
    for (size_t i = 0; i < batch->kept_count; i++) {
        cl_event event = batch->kept_events[i];
        if (event_status(event) > CL_COMPLETE) {
            batch->kept_events[i] = batch->kept_events[count];
            batch->kept_events[count++] = event;
        }
    }
    return count;
}

static bool is_unordered(const struct batch *batch)
{
    return batch->queue->properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
}

/* In an out-of-order queue it waits for the batch's own commands alone, since waiting for all would cost the driver
 * ever more. It leaves out those that have ended, because PoCL 3 hangs on one that has failed. */
static cl_event enqueue_end(struct batch *batch)
{
    if (is_unordered(batch) && !batch->misses_command)
        return enqueue_read(batch, batch->results_used, gather_pending_events(batch), batch->kept_events);
    if (batch->buffer && !is_unordered(batch))
        return enqueue_read(batch, batch->results_used, 0, NULL);
    cl_event marker = enqueue_marker(batch);
    return marker && batch->buffer ? enqueue_read(batch, batch->results_used, 1, &marker) : marker;
}

void batch_follow_launch(struct batch *batch, const struct moment *launch)
{
    if (is_unordered(batch))
        clock_add_moment(&batch->moment.after, launch);
}

void batch_enqueue_end(struct batch *batch)
{
    batch->end = enqueue_end(batch);
    if (!is_unordered(batch) || batch->misses_command) {
        moment_drop(&batch->moment);
        batch->moment = queue_so_far(batch->queue);
    }
    driver.clFlush(LOAD(batch->queue->object.handle));
}

cl_int batch_status(const struct batch *batch)
{
    return batch->end ? event_status(batch->end) : CL_OUT_OF_RESOURCES;
}

bool batch_read(struct batch *batch, size_t offset, size_t size, void *destination)
{
    return own_queue(batch) && driver.clEnqueueReadBuffer(batch->own_queue, batch->buffer, CL_TRUE, offset, size,
                                                          destination, 0, NULL, NULL) == CL_SUCCESS;
}

static void release_events(struct batch *batch)
{
    hidden_references_add(&batch->queue->object, -(int)batch->kept_count);
    while (batch->kept_count)
        driver.clReleaseEvent(batch->kept_events[--batch->kept_count]);
    batch->end = batch->cleared = NULL;
    moment_drop(&batch->moment);
}

/* The events go last, since they may be all that keeps the context alive for freeing SVM. */
static void empty(struct batch *batch)
{
    for (struct check *check; (check = batch->first_check);) {
        batch->first_check = check->next;
        batch->checker->destroy(check);
    }
    release_events(batch);
    batch->check_count = batch->results_used = batch->scratch_used = 0;
    batch->is_blocked = batch->was_awaited = batch->misses_command = false;
    batch->serial++;
}

void batch_report(struct batch *batch)
{
    for (struct check *check = batch->first_check; check && batch->buffer; check = check->next)
        batch->needs_clearing |= batch->checker->report(check, (char *)batch->results + check->results_offset);
    empty(batch);
}

static void release_objects(struct batch *batch)
{
    release_events(batch);
    if (batch->kernel)
        driver.clReleaseKernel(batch->kernel);
    if (batch->own_queue) {
        driver.clReleaseCommandQueue(batch->own_queue);
        hidden_references_add(&batch->context->object, -1);
    }
    if (batch->buffer) {
        driver.clReleaseMemObject(batch->buffer);
        hidden_references_add(&batch->context->object, -1);
    }
    object_drop(&batch->queue->object);
    object_drop(&batch->context->object);
}

void batch_destroy(struct batch *batch)
{
    empty(batch);
    free_results(batch);
    release_objects(batch);
    free(batch->kept_events);
    free(batch);
}

void batch_discard(struct batch *batch)
{
    bool may_still_run = is_unordered(batch) && (batch->misses_command || gather_pending_events(batch));
    (may_still_run ? batch_abandon : batch_destroy)(batch);
}

void batch_abandon(struct batch *batch)
{
    static _Atomic(struct batch *) abandoned; /* so that they are no leak to the application's leak checker */
    /* Behind a user event the launches may never have started. */
    for (struct check *check = batch->first_check; check && !batch->is_blocked; check = check->next)
        batch->checker->give_up(check);
    release_objects(batch);
    batch->next = atomic_exchange(&abandoned, batch);
}
