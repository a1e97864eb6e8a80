/* Each buffer's record, and the life of its shadow on the device. */
#include "instrument/twin/unwritten/shadow.h"

#include "base/sizes.h"
#include "driver/driver.h"
#include "driver/unseen_effects.h"
#include "instrument/fill.h"
#include "instrument/hidden_references.h"
#include "instrument/twin/shadow_budget.h"
#include "objects/attachment.h"
#include "report/unchecked.h"

#include <sys/queue.h>

struct shadow {
    struct attachment attachment;
    struct memory *root;
    atomic_bool is_complete;

    /* Under the lock. */
    struct written_ranges written, lacking;
    bool is_taken;
    cl_mem buffer;
    struct stamp last_launch;
    struct shadow_writer writer;
    LIST_ENTRY(shadow) link; /* while it has a buffer */
};

static struct lock lock;
static LIST_HEAD(, shadow) on_device;

/* Under the lock. Returns the buffer to release, unless a thread is using it, which will then do so. */
static cl_mem complete(struct shadow *shadow)
{
    STORE(shadow->is_complete, true);
    cl_mem buffer = shadow->is_taken ? NULL : shadow->buffer;
    if (buffer) {
        LIST_REMOVE(shadow, link);
        shadow->buffer = NULL;
    }
    return buffer;
}

static void release_buffer(struct context *context, cl_mem buffer, size_t size)
{
    if (!buffer)
        return;
    driver.clReleaseMemObject(buffer);
    hidden_references_add(&context->object, -1);
    shadow_budget_give_back(context, size);
}

static void dispose(struct attachment *attachment, struct object *object)
{
    lock_acquire(&lock);
    cl_mem buffer = complete((struct shadow *)attachment);
    lock_release(&lock);
    release_buffer(object->context, buffer, ((struct memory *)object)->size);
}

static const struct attachment_kind kind = {sizeof(struct shadow), dispose};

void shadow_add(struct memory *root)
{
    struct shadow *shadow = attachment_get(&root->object, &kind);
    if (shadow)
        shadow->root = root;
}

static struct shadow *find_incomplete(const struct memory *root)
{
    struct shadow *shadow = attachment_find(&root->object, &kind);
    return shadow && !LOAD(shadow->is_complete) ? shadow : NULL;
}

bool has_unwritten_bytes(const struct memory *root)
{
    unsigned of_svm = root->object.kind == OBJECT_SVM ? UNSEEN_POINTERS | UNSEEN_HOST_MEMORY : 0;
    return find_incomplete(root) && !LOAD(root->is_external) && !may_have_unseen(UNSEEN_CONTENTS | of_svm);
}

void shadow_note_written(struct memory *root, size_t start, size_t end)
{
    struct shadow *shadow = find_incomplete(root);
    end = size_min(end, root->size);
    if (!shadow || start >= end)
        return;
    lock_acquire(&lock);
    ranges_add(&shadow->written, start, end);
    ranges_add(&shadow->lacking, start, end);
    bool is_whole = !shadow->written.ranges->start && shadow->written.ranges->end == root->size;
    cl_mem buffer = is_whole ? complete(shadow) : NULL;
    lock_release(&lock);
    release_buffer(root->object.context, buffer, root->size);
}

struct written_ranges shadow_possible_writes(struct memory *root)
{
    struct written_ranges written = {1, {{0, root->size}}};
    const struct shadow *shadow = has_unwritten_bytes(root) ? find_incomplete(root) : NULL;
    lock_acquire(&lock);
    if (shadow && !shadow->writer.origin.api && !shadow->is_taken && !LOAD(shadow->is_complete))
        written = shadow->written;
    lock_release(&lock);
    return written;
}

/* Behind a user event, a command may come to follow writes that are not enqueued yet. */
bool shadow_take(struct memory *root, const struct moment *command, struct shadow_use *use)
{
    struct shadow *shadow = find_incomplete(root);
    if (!shadow || !command->stamp.sequence || moment_is_blocked(command))
        return false;
    lock_acquire(&lock);
    bool is_free = !shadow->is_taken && !LOAD(shadow->is_complete) &&
                   (stamp_has_really_ended(shadow->last_launch) || moment_follows(command, shadow->last_launch));
    if (is_free) {
        *use = (struct shadow_use){shadow, root, shadow->buffer, false, shadow->lacking, shadow->writer};
        shadow->lacking.count = 0;
        shadow->is_taken = true;
    }
    lock_release(&lock);
    return is_free;
}

static void report_no_room(void)
{
    report_unchecked("unwritten values in some buffers", "the device has no room for their shadow memory", NULL);
}

bool shadow_create_buffer(struct shadow_use *use)
{
    struct context *context = use->root->object.context;
    if (shadow_budget_take(context, use->root->size)) {
        size_t size = size_round_up(use->root->size, LONG_PATTERN);
        use->buffer = driver.clCreateBuffer(LOAD(context->object.handle), CL_MEM_READ_WRITE, size, NULL, NULL);
        if (!use->buffer)
            shadow_budget_give_back(context, use->root->size);
    }
    if (!use->buffer) {
        STORE(use->shadow->is_complete, true);
        report_no_room();
        return false;
    }
    hidden_references_add(&context->object, 1);
    use->is_new = true;
    lock_acquire(&lock);
    use->shadow->buffer = use->buffer;
    LIST_INSERT_HEAD(&on_device, use->shadow, link);
    lock_release(&lock);
    return true;
}

void shadow_put_back(const struct shadow_use *use, const struct stamp *launch)
{
    struct shadow *shadow = use->shadow;
    lock_acquire(&lock);
    shadow->is_taken = false;
    if (launch) {
        shadow->last_launch = *launch;
        shadow->writer = use->writer;
    }
    for (size_t i = 0; !launch && i < use->lacking.count; i++)
        ranges_add(&shadow->lacking, use->lacking.ranges[i].start, use->lacking.ranges[i].end);
    cl_mem buffer = LOAD(shadow->is_complete) || (use->is_new && !launch) ? complete(shadow) : NULL;
    lock_release(&lock);
    release_buffer(use->root->object.context, buffer, use->root->size);
}

bool shadow_went_with(struct memory *root, struct stamp launch)
{
    const struct shadow *shadow = attachment_find(&root->object, &kind);
    lock_acquire(&lock);
    bool is_last =
        launch.sequence && shadow->last_launch.sequence == launch.sequence && shadow->last_launch.tick == launch.tick;
    lock_release(&lock);
    return is_last;
}

void shadows_trim(const struct context *context)
{
    for (;;) {
        lock_acquire(&lock);
        struct shadow *shadow = LIST_FIRST(&on_device);
        while (shadow && (shadow->root->object.context != context || LOAD(shadow->is_complete)))
            shadow = LIST_NEXT(shadow, link);
        struct context *owner = shadow ? shadow->root->object.context : NULL;
        size_t size = shadow ? shadow->root->size : 0;
        cl_mem buffer = shadow ? complete(shadow) : NULL;
        lock_release(&lock);
        if (!shadow)
            return;
        release_buffer(owner, buffer, size);
        report_no_room();
    }
}
