/* Finds reads of device memory that nothing has written, and records what each command writes. */
#include "validate/launch/unwritten.h"

#include "base/hash.h"
#include "driver/unseen_effects.h"
#include "report/config/options.h"
#include "validate/api/handle.h"
#include "validate/footprint/access.h"
#include "validate/footprint/describe.h"

/* Pinned memory is mapped just to get at its address, and is then written through that. */
static bool maps_pinned_memory(const struct command *command, const struct memory *root)
{
    return command->kind == COMMAND_MAP && (root->flags & CL_MEM_ALLOC_HOST_PTR);
}

static struct finding *open_unwritten(struct command *command, const struct access *access)
{
    struct origin origin = command_origin(command);
    struct finding *finding = access->parameter ? finding_open_for_argument(&command->call, RULE_MEMORY_UNWRITTEN,
                                                                            command->kernel, access->parameter->index)
                                                : finding_open(&command->call, RULE_MEMORY_UNWRITTEN);
    if (finding)
        finding_message(finding, "%s reads %s", command_name(&origin).text, access_name(access).text);
    return finding;
}

static void report_whole(struct command *command, const struct access *access, const struct body_access *read)
{
    struct finding *finding = open_unwritten(command, access);
    finding_message(finding, ", which nothing has written");
    if (read)
        relate_access(finding, command->launched->signature, read, "it is read here");
    relate_object(finding, &access->memory->root->object);
    if (read && access->use != USE_READ)
        finding_help(finding, "the kernel builds on what the buffer holds: fill it with clEnqueueFillBuffer first");
    finding_close(finding);
}

/* The gap is within the memory object. */
static void report_part(struct command *command, const struct access *access, const struct witness *witness,
                        struct byte_range gap)
{
    struct finding *finding = open_unwritten(command, access);
    if (!finding)
        return;
    const struct footprint *footprint = command->footprint;
    size_t element_size = body_objects(footprint->body)[access->parameter->index].element_size;
    finding_message(finding, ", but nothing has written its bytes %zu to %zu", gap.start, gap.end - 1);
    relate_access(finding, command->launched->signature, witness->access, "in %s, %s reads byte %zu",
                  witness_name(witness, footprint->key->sizes.dimensions).text,
                  body_string(footprint->body, witness->access->text),
                  (size_t)(witness->offset - footprint_extent(footprint, access->parameter->index).low));
    relate_object(finding, &access->memory->root->object);
    if (gap.start == sizeof(void *) && gap.end == access->memory->size)
        finding_help(finding, "only %zu bytes were written, the size of a pointer: write the size of the data",
                     gap.start);
    else if (element_size > 1 && gap.start * element_size == gap.end)
        finding_help(finding, "the size of a write is in bytes: multiply %zu by the %zu bytes of an element", gap.start,
                     element_size);
    else
        finding_help(finding,
                     "write or fill all that the kernel reads, or keep the kernel to the part that is written");
    finding_close(finding);
}

/* Any work-item may be the first, so what the launch itself may write counts as written, unless it reads that first.
 * Returns whether there is any such. */
static bool add_own_writes(const struct command *command, const struct memory *root, struct written_ranges *written)
{
    bool has_any = false;
    FOR_EACH_ACCESS (access, command) {
        if (access->memory->root != root || access->use == USE_READ)
            continue;
        const struct parameter_footprint *footprint = footprint_of_access(command, access);
        struct box box =
            footprint ? region_of_access(access, &(struct region){.box = footprint->first_writes}).box : access->box;
        if (footprint && box_is_empty(&footprint->first_writes))
            continue;
        has_any = true;
        ranges_add(written, box.offset, box_end(&box));
    }
    return has_any;
}

static bool may_read_in(const struct traffic *reads, struct byte_range gap)
{
    for (size_t i = 0; i < reads->count; i++) {
        if (reads->regions[i].box.offset < gap.end && gap.start < box_end(&reads->regions[i].box))
            return true;
    }
    return false;
}

static void check_gaps(struct command *command, const struct access *access, const struct written_ranges *written)
{
    struct parameter_footprint *footprint = footprint_of_access(command, access);
    size_t base = access->memory->offset, size = access->memory->size;
    /* A search that has found nothing is not made again for the same gaps. */
    uint64_t gaps = hash_bytes(written->ranges, written->count * sizeof *written->ranges, base) | 1;
    for (size_t i = 0; i <= written->count && LOAD(footprint->cleared_gaps) != gaps; i++) {
        size_t start = i ? written->ranges[i - 1].end : 0,
               end = i < written->count ? written->ranges[i].start : SIZE_MAX;
        struct byte_range gap = {size_max(start, base) - base, size_min(size_max(end, base) - base, size)};
        struct witness witness;
        if (gap.start < gap.end && may_read_in(&footprint->reads, gap) &&
            footprint_find_read(command->footprint, access->parameter->index, gap.start, gap.end, &witness)) {
            report_part(command, access, &witness, gap);
            return;
        }
    }
    if (LOAD(footprint->cleared_gaps) != gaps)
        STORE(footprint->cleared_gaps, gaps);
}

static void check_kernel_reads(struct command *command, const struct access *access)
{
    const struct body_access *read = footprint_of_access(command, access)->reads.certain;
    if (!read)
        return;
    struct written_ranges written = written_ranges_of(access->memory->root);
    bool is_blank = !written.count;
    if (!add_own_writes(command, access->memory->root, &written) && is_blank)
        report_whole(command, access, read);
    else
        check_gaps(command, access, &written);
}

void check_unwritten(struct command *command, const struct access *access)
{
    const struct memory *root = access->memory->root;
    /* Copying what was never written does no harm yet. */
    if (command->kind == COMMAND_COPY || command->kind == COMMAND_UNMAP || maps_pinned_memory(command, root) ||
        may_have_unseen(UNSEEN_CONTENTS) || moment_is_blocked(&command->moment))
        return;
    /* A twin tells a use of the value from a copy, and reports it in the kernel. */
    if (command->has_twin && !options.disable[RULE_KERNEL_UNWRITTEN])
        return;
    if (command->footprint) {
        check_kernel_reads(command, access);
        return;
    }
    /* A kernel whose source is not known is taken to read what it is given as an input. */
    bool has_source = command->launched && command->launched->signature->facts;
    if (access->use == USE_READ && !has_source && !is_partly_written(root) &&
        !add_own_writes(command, root, &(struct written_ranges){0}))
        report_whole(command, access, NULL);
}

void record_written(const struct command *command, const struct access *access)
{
    struct memory *root = access->memory->root;
    const struct parameter_footprint *footprint = footprint_of_access(command, access);
    if (maps_pinned_memory(command, root)) {
        written_add(root, 0, root->size);
    } else if (!footprint && access->use != USE_READ) {
        written_add(root, access->box.offset, box_end(&access->box));
    } else if (footprint && access->use != USE_READ) {
        for (size_t i = 0; i < footprint->writes.count; i++) {
            struct box box = region_of_access(access, &footprint->writes.regions[i]).box;
            written_add(root, box.offset, box_end(&box));
        }
    } else if (footprint && body_objects(command->footprint->body)[access->parameter->index].use & OBJECT_IS_WRITTEN) {
        /* The host may read back an output that this launch happens to leave alone. */
        written_add(root, 0, 0);
    }
}
