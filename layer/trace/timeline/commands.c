/* The tracks of queues: their commands, at the times that the device gives for them. */
#include "trace/timeline/timeline.h"

#include "base/allocate.h"
#include "base/sizes.h"
#include "call/entry.h"
#include "driver/driver.h"
#include "objects/attachment.h"
#include "objects/registry.h"
#include "trace/object_names.h"
#include "trace/timeline/arrows.h"
#include "trace/timeline/file.h"
#include "trace/timeline/marks.h"

#include <errno.h>

#define OTHER_COMMAND_LINE "{\"ph\":\"X\",\"cat\":\"command\",\"name\":"

enum {
    MAX_LANES = 32,
    MAX_SPARE = 1024,
    SHORTEST_SLICE_NS = 3, /* has room inside for both ends of arrows */
};

/* The slices of a track must not overlap, so an out-of-order queue gets as many tracks as it needs. */
struct queue_tracks {
    struct attachment attachment;
    size_t lane_count;
    struct spot lanes[MAX_LANES]; /* where the last slice of each ends */
};

struct device_clock {
    struct attachment attachment;
    bool is_known;
    int64_t offset; /* from the device's times to the timeline's */
};

static const struct attachment_kind tracks_kind = {sizeof(struct queue_tracks), NULL};
static const struct attachment_kind clock_kind = {sizeof(struct device_clock), NULL};

struct timed_command {
    struct command_observer observer;
    struct command_key key;
    int64_t returned;      /* from the driver's call */
    struct queue *queue;   /* held */
    struct device *device; /* held */
    struct device_clock *clock;
    struct event *event; /* held, or NULL */
    bool is_blocking, is_transfer;
    size_t amount; /* of bytes, or of a launch's work-items */
    uint64_t first_arrow, arrow_count;
    struct timed_command *next_spare;
};

struct device_times {
    cl_ulong queued, start, end;
};

/* Commands end in bursts that are too large for malloc()'s own cache. */
static struct lock spare_lock;
static struct timed_command *spare;
static size_t spare_count;

static struct timed_command *take_record(void)
{
    lock_acquire(&spare_lock);
    struct timed_command *record = spare;
    if (record) {
        spare = record->next_spare;
        spare_count--;
    }
    lock_release(&spare_lock);
    return record ? record : allocate(1, sizeof *record);
}

static void return_record(struct timed_command *record)
{
    lock_acquire(&spare_lock);
    bool is_kept = spare_count < MAX_SPARE;
    if (is_kept) {
        record->next_spare = spare;
        spare = record;
        spare_count++;
    }
    lock_release(&spare_lock);
    if (!is_kept)
        free(record);
}

/* The device's clock has another start than the host's, and may drift. But a command is queued during its call, and a
 * blocking one ends during it too. The offset starts at the latest that this allows, and moves only when it must. */
static void update_offset(struct device_clock *clock, const struct timed_command *command, struct device_times times)
{
    int64_t least = command->key.enqueued - (int64_t)times.queued;
    int64_t most = command->returned - (int64_t)(command->is_blocking ? times.end : times.queued);
    if (!clock->is_known || clock->offset > most)
        clock->offset = most;
    else if (clock->offset < least)
        clock->offset = least;
    clock->is_known = true;
}

static void add_lane(struct queue_tracks *tracks, struct queue *queue)
{
    struct text name = {0};
    unsigned long number = write_stable_name(&name, &queue->object);
    if (tracks->lane_count)
        text_printf(&name, ", lane %zu", tracks->lane_count + 1);
    if (object_exists(&queue->object))
        text_printf(&name, " on %s", queue->device->name);
    unsigned order = (unsigned)(number * MAX_LANES + tracks->lane_count);
    tracks->lanes[tracks->lane_count++] = (struct spot){writer_add_track(text_string(&name), order), INT64_MIN};
    text_free(&name);
}

/* The first lane that is free by then, or else the one that is free soonest. */
static struct spot *choose_lane(struct queue_tracks *tracks, struct queue *queue, int64_t start)
{
    struct spot *soonest = tracks->lanes;
    for (struct spot *lane = tracks->lanes; lane < tracks->lanes + tracks->lane_count; lane++) {
        if (lane->time <= start)
            return lane;
        soonest = lane->time < soonest->time ? lane : soonest;
    }
    bool is_in_order = !(LOAD(queue->properties) & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    if (tracks->lane_count == (is_in_order ? 1 : MAX_LANES))
        return soonest;
    add_lane(tracks, queue);
    return &tracks->lanes[tracks->lane_count - 1];
}

/* Returns where its own arrows start. */
static struct spot write_command(const struct timed_command *command, struct queue_tracks *tracks,
                                 struct device_times times, const struct words *place)
{
    const struct origin *origin = &command->key.origin;
    int64_t time = (int64_t)times.start + command->clock->offset;
    int64_t duration =
        times.end > times.start + SHORTEST_SLICE_NS ? (int64_t)(times.end - times.start) : SHORTEST_SLICE_NS;
    struct spot *lane = choose_lane(tracks, command->queue, time);
    struct spot start = {lane->track, time > lane->time ? time : lane->time};
    lane->time = start.time + duration;

    const char *line_start = origin->kernel ? KERNEL_LINE : command->is_transfer ? TRANSFER_LINE : OTHER_COMMAND_LINE;
    writer_begin_slice(line_start, words_of_name(origin->kernel ? origin->kernel : origin->api), start, lane->time);
    if (origin->kernel || command->is_transfer)
        writer_add_number(origin->kernel ? "work_items" : "bytes", command->amount);
    writer_end_slice(place);

    start.time++;
    for (uint64_t i = 0; i < command->arrow_count; i++)
        writer_add_arrow_end(command->first_arrow + i, true, start);
    marks_place_command(&command->key, start);
    return (struct spot){lane->track, lane->time - 1};
}

/* A command that has failed, or was given up, has no times and no slice. */
static void end_command(struct command_observer *observer, cl_event handle)
{
    struct timed_command *command = CONTAINER_OF(observer, struct timed_command, observer);
    int saved_errno = errno;
    struct device_times times;
    bool has_times = QUERY(times.end, driver.clGetEventProfilingInfo, handle, CL_PROFILING_COMMAND_END) &&
                     QUERY(times.start, driver.clGetEventProfilingInfo, handle, CL_PROFILING_COMMAND_START) &&
                     QUERY(times.queued, driver.clGetEventProfilingInfo, handle, CL_PROFILING_COMMAND_QUEUED) &&
                     times.start && times.start <= times.end;
    const struct words *place = words_of_site(command->key.origin.site);
    struct queue_tracks *tracks = has_times ? attachment_get(&command->queue->object, &tracks_kind) : NULL;
    struct spot end = {0};
    writer_lock();
    if (tracks) {
        times.queued = times.queued && times.queued <= times.start ? times.queued : times.start;
        update_offset(command->clock, command, times);
        end = write_command(command, tracks, times, place);
    }
    if (command->event)
        arrows_start_at(command->event, end);
    writer_unlock();
    object_drop((struct object *)command->event);
    object_drop(&command->queue->object);
    object_drop(&command->device->object);
    return_record(command);
    errno = saved_errno;
}

static size_t box_bytes(const struct box *box)
{
    return size_multiply(box->width, size_multiply(box->rows, box->slices));
}

static size_t count_work_items(const struct call *call)
{
    if (call->row->id != ENTRY_clEnqueueNDRangeKernel || call->is_invalid || !GIVEN(call, WORK_SIZE))
        return call->row->id == ENTRY_clEnqueueTask;
    return size_product(GIVEN(call, WORK_SIZE), GIVEN(call, COUNT));
}

static void measure(struct timed_command *timed, const struct command *command)
{
    if (command->kernel) {
        timed->amount = count_work_items(&command->call);
    } else if (!command->hands_over) {
        timed->amount = box_bytes(command->access_count ? &command->accesses->box : &command->source.box);
        timed->is_transfer = timed->amount && !(command->access_count && access_is_formal(command, command->accesses));
    }
}

/* The command's own wait list may be one that the layer has made longer. */
static void add_arrows(struct timed_command *timed, const struct call *call)
{
    if (call->is_invalid || entry_find_parameter(call->row, API_WAIT_LIST) == call->row->parameter_count)
        return;
    const cl_event *handles = GIVEN(call, WAIT_LIST);
    writer_lock();
    for (cl_uint i = 0, count = GIVEN(call, WAIT_COUNT); i < count; i++) {
        struct object *source = registry_find(handles[i]);
        if (source && source->kind == OBJECT_EVENT && object_exists(source))
            timed->first_arrow = arrows_add((struct event *)source) - timed->arrow_count++;
    }
    writer_unlock();
}

struct command_observer *timeline_add_command(struct command *command, struct event *event)
{
    struct device_clock *clock = attachment_get(&command->queue->device->object, &clock_kind);
    struct timed_command *timed = clock ? take_record() : NULL;
    if (!timed)
        return NULL;
    *timed = (struct timed_command){.observer.end = end_command,
                                    .key = {command_origin(command), command->moment.stamp, current_observation->start},
                                    .returned = writer_now(),
                                    .queue = command->queue,
                                    .device = command->queue->device,
                                    .clock = clock,
                                    .event = event,
                                    .is_blocking = command->blocking};
    object_hold(&timed->device->object);
    object_hold(&timed->queue->object);
    object_hold((struct object *)event);
    measure(timed, command);
    if (command->wait_count)
        add_arrows(timed, &command->call);
    return &timed->observer;
}
