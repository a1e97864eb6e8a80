/* Each queue lists the reads of shadows that are under way. A range without gaps then counts as written. */
#include "instrument/twin/unwritten/read_back.h"

#include "base/allocate.h"
#include "call/finding.h"
#include "driver/driver.h"
#include "instrument/hidden_references.h"
#include "instrument/twin/unwritten/shadow.h"
#include "objects/attachment.h"
#include "validate/api/driver_error.h"

#include <string.h>

struct fetch {
    struct fetch *next;
    cl_event event;
    struct origin origin;
    struct memory *root; /* held */
    size_t memory_offset;
    struct box box;
    struct shadow_writer writer;
    struct written_ranges lacking;
    unsigned char bytes[]; /* from the box's start to its end */
};

struct fetches {
    struct attachment attachment;
    _Atomic(struct fetch *) first;
};

static const struct attachment_kind kind = {sizeof(struct fetches), NULL};

static void push(struct fetches *fetches, struct fetch *fetch)
{
    fetch->next = fetches->first;
    while (!atomic_compare_exchange_weak(&fetches->first, &fetch->next, fetch))
        ;
}

static bool is_covered(const struct written_ranges *written, const struct box *box)
{
    for (size_t i = 0; i < written->count; i++) {
        if (written->ranges[i].start <= box->offset && box_end(box) <= written->ranges[i].end)
            return true;
    }
    return false;
}

static void start_fetch(struct command *command, const struct access *access, const struct shadow_use *use)
{
    size_t size = box_end(&access->box) - access->box.offset;
    struct fetches *fetches = attachment_get(&command->queue->object, &kind);
    struct fetch *fetch = fetches ? allocate(1, sizeof *fetch + size) : NULL;
    if (!fetch)
        return;
    *fetch = (struct fetch){.origin = command_origin(command),
                            .root = use->root,
                            .memory_offset = access->memory->offset,
                            .box = access->box,
                            .writer = use->writer,
                            .lacking = use->lacking};
    bool was_muted = driver_is_muted;
    driver_is_muted = true;
    cl_int status =
        driver.clEnqueueReadBuffer(LOAD(command->queue->object.handle), use->buffer, CL_FALSE, access->box.offset, size,
                                   fetch->bytes, command->wait_count, command->wait_list, &fetch->event);
    driver_is_muted = was_muted;
    if (status != CL_SUCCESS) {
        free(fetch);
        return;
    }
    object_hold(&use->root->object);
    hidden_references_add(&command->queue->object, 1);
    push(fetches, fetch);
}

void fetch_shadow_for_read(struct command *command)
{
    const struct access *access = command->accesses;
    struct shadow_use use;
    if (!command->access_count || command->launched || command->kind == COMMAND_COPY ||
        command->kind == COMMAND_UNMAP || command->call.is_invalid || command->upstream_failure ||
        access->use != USE_READ || access->memory->type != CL_MEM_OBJECT_BUFFER ||
        !has_unwritten_bytes(access->memory->root) || !shadow_take(access->memory->root, &command->moment, &use))
        return;
    if (use.buffer && use.writer.element_size && !is_covered(&use.lacking, &access->box))
        start_fetch(command, access, &use);
    shadow_put_back(&use, NULL);
}

/* Runs of unwritten bytes. One that is shorter than an element is padding, or a member that nobody uses. */
struct gaps {
    struct byte_range first;
    size_t count, bytes;
};

static void find_gaps(const struct fetch *fetch, size_t start, struct gaps *gaps)
{
    const unsigned char *at = fetch->bytes + start, *end = at + fetch->box.width;
    while ((at = memchr(at, SHADOW_UNWRITTEN, (size_t)(end - at)))) {
        size_t length = 1;
        while (at + length < end && at[length] == SHADOW_UNWRITTEN)
            length++;
        size_t offset = fetch->box.offset + (size_t)(at - fetch->bytes) - fetch->memory_offset;
        if (length >= fetch->writer.element_size) {
            gaps->first = gaps->count++ ? gaps->first : (struct byte_range){offset, offset + length};
            gaps->bytes += length;
        }
        at += length;
    }
}

static void report(const struct fetch *fetch, const struct gaps *gaps)
{
    struct finding *finding = finding_open_at(&fetch->origin, RULE_MEMORY_UNWRITTEN, 0);
    if (!finding)
        return;
    finding_message(finding, "%s reads bytes %zu to %zu of the buffer, which kernel '%s' has left unwritten",
                    fetch->origin.api, gaps->first.start, gaps->first.end - 1, fetch->writer.origin.kernel);
    if (gaps->count > 1)
        finding_note(finding, "there are %zu such gaps, of %zu bytes in all", gaps->count, gaps->bytes);
    finding_related(finding, fetch->writer.origin.site, "the kernel was launched here");
    finding_created(finding, fetch->root->object.created, "buffer");
    finding_help(finding,
                 "check the kernel's range and conditions, fill the buffer first, or read only what it writes");
    finding_close(finding);
}

static void examine(struct fetch *fetch)
{
    const struct box *box = &fetch->box;
    for (size_t i = 0; i < fetch->lacking.count; i++) {
        size_t start = size_max(fetch->lacking.ranges[i].start, box->offset);
        size_t end = size_min(fetch->lacking.ranges[i].end, box_end(box));
        if (start < end)
            memset(fetch->bytes + (start - box->offset), 0, end - start);
    }
    struct gaps gaps = {0};
    for (size_t i = 0; i < box->rows * box->slices; i++)
        find_gaps(fetch, i / box->rows * box->slice_pitch + i % box->rows * box->row_pitch, &gaps);
    if (gaps.count)
        report(fetch, &gaps);
    else if (box_is_range(box))
        shadow_note_written(fetch->root, box->offset, box_end(box));
}

void check_fetched_shadows(struct queue *queue, bool is_end)
{
    struct fetches *fetches = attachment_find(&queue->object, &kind);
    struct fetch *next = fetches && LOAD(fetches->first) ? atomic_exchange(&fetches->first, NULL) : NULL;
    for (struct fetch *fetch = next; fetch; fetch = next) {
        next = fetch->next;
        if (is_end && !callback_subject)
            driver.clWaitForEvents(1, &fetch->event);
        cl_int status = event_status(fetch->event);
        if (status > CL_COMPLETE) {
            push(fetches, fetch);
            continue;
        }
        if (status == CL_COMPLETE)
            examine(fetch);
        driver.clReleaseEvent(fetch->event);
        hidden_references_add(&queue->object, -1);
        object_drop(&fetch->root->object);
        free(fetch);
    }
}
