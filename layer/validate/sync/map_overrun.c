/* Compares the bytes after a mapping at its unmap with what they were at its map.
 *
 * That is only sound where they are known to belong with the mapping, and while nothing else can have changed those
 * bytes. */
#include "validate/sync/map_overrun.h"

#include "base/text.h"
#include "base/thread.h"
#include "call/finding.h"
#include "driver/unseen_effects.h"
#include "history/accesses.h"
#include "host/stack/peek.h"
#include "objects/attachment.h"
#include "validate/api/handle.h"

enum { COPY_ALIGNMENT = 128 };

struct command_counter {
    struct attachment attachment;
    atomic_uint count; /* of the commands that have used the root since it was first mapped */
};

static const struct attachment_kind counter_kind = {sizeof(struct command_counter), NULL};

/* Another thread's blocking command leaves no record while it runs. */
static atomic_uint first_thread;
static atomic_bool has_several_threads;

void note_commands_near_mappings(const struct command *command)
{
    FOR_EACH_ACCESS (access, command) {
        unsigned first = 0;
        if (LOAD(first_thread) != thread_number() &&
            !atomic_compare_exchange_strong(&first_thread, &first, thread_number()))
            has_several_threads = true;
        struct command_counter *counter = attachment_find(&access->memory->root->object, &counter_kind);
        if (counter)
            counter->count++;
    }
}

/* How many bytes after the mapping are no other object's. */
static size_t room_after(const struct command *map, const struct mapping *mapping)
{
    const struct memory *root = mapping->memory->root;
    const struct device *device = map->queue->device;
    const struct quirks *quirks = &device->platform->quirks;
    if (!root->object.context || root->object.context->device_count > 1)
        return 0;
    if (quirks->maps_in_place && (device->limits.type & CL_DEVICE_TYPE_CPU))
        return root->size + root->padding - box_end(&mapping->box);
    return quirks->aligns_mapped_copies ? -((uintptr_t)mapping->pointer + mapping->box.width) % COPY_ALIGNMENT : 0;
}

void plan_overrun_check(const struct command *map, struct mapping *mapping)
{
    struct memory *root = mapping->memory->root;
    /* The host memory of CL_MEM_USE_HOST_PTR is the program's own, and a repeated map of SVM may have been larger. */
    if (!mapping->writes || mapping->was_blocked || mapping->repeats || mapping->memory->image || root->image ||
        root->backing)
        return;
    struct box after =
        box_of_range(box_end(&mapping->box), size_min(room_after(map, mapping), sizeof mapping->after.bytes));
    struct touch pending;
    struct command_counter *counter = attachment_get(&root->object, &counter_kind);
    if (!counter || history_find_pending(root, &map->moment, &pending) ||
        mapping_find_overlapping(root, &after, ALL_MAPPINGS, NULL, NULL, NULL))
        return;
    mapping->after.size = after.width;
    mapping->after.are_spare = after.offset == root->size && after.width <= root->padding;
    mapping->after.commands = counter->count;
}

void check_overrun(struct call *call, const struct mapping *mapping)
{
    const struct bytes_after *before = &mapping->after;
    const struct command_counter *counter = attachment_find(&mapping->memory->root->object, &counter_kind);
    unsigned char now[sizeof before->bytes];
    if (!before->are_copied || counter->count != before->commands || has_several_threads ||
        may_have_unseen(UNSEEN_CONTENTS | UNSEEN_MAPPINGS | UNSEEN_ORDER | UNSEEN_HOST_MEMORY) ||
        !peek(now, mapping->pointer + mapping->box.width, before->size))
        return;
    size_t changed = before->size;
    while (changed && now[changed - 1] == before->bytes[changed - 1])
        changed--;
    if (!changed)
        return;
    struct finding *finding = finding_open(call, RULE_MAP_OVERRUN);
    finding_message(finding, "%zu byte%s of the %s were mapped, but the host has stored at least %zu past their end",
                    mapping->box.width, plural(mapping->box.width), memory_name(mapping->memory), changed);
    finding_related(finding, mapping->origin.site, "they were mapped here");
    relate_object(finding, &mapping->memory->object);
    finding_close(finding);
}
