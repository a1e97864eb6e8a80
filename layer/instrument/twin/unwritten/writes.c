/* Works out the bytes that transfers, fills, copies, mappings and kernels without a shadow may write. */
#include "instrument/twin/unwritten/writes.h"

#include "instrument/twin/checks.h"
#include "instrument/twin/unwritten/shadow.h"
#include "objects/svm.h"

/* The host may write fine-grained memory at any time. */
static bool is_written_only_by_commands(const struct memory *root)
{
    if (root->object.kind == OBJECT_SVM)
        return !svm_is_fine_grained(root);
    return root->type == CL_MEM_OBJECT_BUFFER && !LOAD(root->is_written);
}

void start_shadow(struct memory *memory)
{
    if (memory->root == memory && memory->object.context && is_written_only_by_commands(memory) &&
        wanted_twin_checks() & TWIN_CHECK_BIT(TWIN_CHECK_UNWRITTEN))
        shadow_add(memory);
}

static void note_box(struct memory *root, const struct box *box)
{
    if (size_multiply(box->rows, box->slices) > MAX_WRITTEN_RANGES) {
        shadow_note_written(root, box->offset, box_end(box));
        return;
    }
    for (size_t i = 0; i < box->rows * box->slices; i++) {
        size_t start = box->offset + i / box->rows * box->slice_pitch + i % box->rows * box->row_pitch;
        shadow_note_written(root, start, start + box->width);
    }
}

/* The source of a plain copy between buffers, if all that writes it first is known by now. */
static const struct access *known_source(const struct command *command)
{
    const struct access *source = command->accesses;
    bool is_plain = command->kind == COMMAND_COPY && command->access_count == 2 && source[0].use == USE_READ &&
                    box_is_range(&source[0].box) && box_is_range(&source[1].box);
    return is_plain && !moment_is_blocked(&command->moment) ? source : NULL;
}

static void note_copy(const struct access *source, const struct access *destination)
{
    struct written_ranges written = shadow_possible_writes(source->memory->root);
    size_t from = source->box.offset, to = destination->box.offset;
    for (size_t i = 0; i < written.count; i++) {
        size_t start = size_max(written.ranges[i].start, from);
        size_t end = size_min(written.ranges[i].end, from + source->box.width);
        if (start < end)
            shadow_note_written(destination->memory->root, start - from + to, end - from + to);
    }
}

void note_writes_before(const struct command *command)
{
    FOR_EACH_ACCESS (access, command) {
        struct memory *root = access->memory->root;
        if (command->launched || !has_unwritten_bytes(root))
            continue;
        /* Pinned memory is mapped just to get at its address, and is then written through that. */
        if (command->kind == COMMAND_MAP && (root->flags & CL_MEM_ALLOC_HOST_PTR))
            shadow_note_written(root, 0, root->size);
        else if (access->use != USE_READ && known_source(command))
            note_copy(known_source(command), access);
        else if (access->use != USE_READ)
            note_box(root, &access->box);
    }
}

/* A cast can take a parameter's const away, and a pointer found in memory can lead into any argument's SVM. */
static bool may_write(const struct access *access)
{
    return access->use != USE_READ || access->memory->root->object.kind == OBJECT_SVM ||
           (access->parameter && access->parameter->kind == PARAMETER_GLOBAL && !access->is_never_written);
}

void note_writes_after(const struct command *command)
{
    FOR_EACH_ACCESS (access, command) {
        struct memory *memory = access->memory;
        if (command->launched && may_write(access) && has_unwritten_bytes(memory->root) &&
            (memory_is_image(memory) || !shadow_went_with(memory->root, command->moment.stamp)))
            shadow_note_written(memory->root, memory->offset,
                                memory_is_image(memory) ? SIZE_MAX : memory->offset + memory->size);
    }
}
