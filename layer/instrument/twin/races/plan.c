/* Lays out a launch's cells: first a share for each of some work-groups, then the global memory. */
#include "instrument/twin/races/plan.h"

#include "base/sizes.h"
#include "base/span_tree.h"
#include "report/config/options.h"
#include "report/unchecked.h"
#include "validate/footprint/access.h"

/* Far more shares than groups run at once, so that two of those seldom have the same. */
enum { SHARE_BITS_ON_CPU = 8, SHARE_BITS_ON_GPU = 13, LOCAL_ALIGNMENT = 16 };

struct layout {
    struct twin_launch *launch;
    const struct command *command;
    const struct kernel *original;
    const struct twin_input *units; /* the TWIN_INPUT_RACE_CELLS */
    size_t count;                   /* of cells so far */
};

static size_t group_count(const struct twin_launch *launch)
{
    size_t count = 1;
    for (size_t i = 0; i < LENGTH(launch->global); i++)
        count = size_multiply(count, (launch->global[i] - 1) / size_max(launch->local[i], 1) + 1);
    return count;
}

static void lay_out_local_memory(struct layout *layout, const struct device *device)
{
    struct twin_launch *launch = layout->launch;
    size_t unit = layout->units->local_unit, bytes = layout->units->bytes;
    for (cl_uint i = 0; unit && i < layout->original->signature->count; i++) {
        if (layout->original->signature->entries[i].parameter.kind != PARAMETER_LOCAL)
            continue;
        launch->memory[i].first_cell = bytes / unit + 1;
        bytes = size_add(bytes, size_round_up(launch->memory[i].size, LOCAL_ALIGNMENT));
    }
    size_t share = unit && bytes <= UINT32_MAX ? bytes / unit : 0, groups = group_count(launch);
    unsigned bits = 0, most_bits = device->limits.type & CL_DEVICE_TYPE_CPU ? SHARE_BITS_ON_CPU : SHARE_BITS_ON_GPU;
    while (bits < most_bits && groups > (size_t)1 << bits)
        bits++;
    launch->race_launch = twin_race_launch(bits, (uint32_t)share);
    layout->count = share << bits;
}

static struct memory *memory_of(const struct layout *layout, cl_uint index)
{
    struct memory *memory = kernel_reached_memory(layout->original, index);
    return memory && layout->original->signature->entries[index].parameter.kind == PARAMETER_GLOBAL &&
                   memory->size < TWIN_UNKNOWN_SIZE
               ? memory
               : NULL;
}

static bool overlaps(const struct memory *memory, const struct memory *root, struct span span)
{
    return memory && memory->root == root && memory->offset < span.end && span.start < memory->offset + memory->size;
}

/* The bytes of the root that an argument has, with those of all the others that share some. */
static struct span joint_bytes(const struct layout *layout, const struct memory *first, bool *may_be_written)
{
    struct span span = {first->offset, first->offset + first->size}, before = {0};
    while (span.start != before.start || span.end != before.end) {
        before = span;
        for (cl_uint i = 0; i < layout->original->signature->count; i++) {
            const struct memory *memory = memory_of(layout, i);
            if (!overlaps(memory, first->root, span))
                continue;
            span =
                (struct span){size_min(span.start, memory->offset), size_max(span.end, memory->offset + memory->size)};
            *may_be_written |= parameter_use(&layout->original->signature->entries[i].parameter, memory) > USE_READ;
        }
    }
    return span;
}

bool is_unshared(const struct command *command, const struct access *access)
{
    const struct parameter_footprint *footprint = access ? footprint_of_access(command, access) : NULL;
    if (!footprint || !footprint->keeps_items_apart || options.always_twins)
        return false;
    const struct memory *own = access->memory;
    FOR_EACH_ACCESS (other, command) {
        if (other != access && overlaps(other->memory, own->root, (struct span){own->offset, own->offset + own->size}))
            return false;
    }
    return true;
}

/* Memory that is only read has no race. Returns the bytes of the largest piece that got cells. */
static size_t lay_out_global_memory(struct layout *layout, size_t most_bytes)
{
    size_t unit = layout->units->global_unit, largest = 0;
    cl_uint count = unit ? layout->original->signature->count : 0;
    for (cl_uint i = 0; i < count; i++) {
        if (memory_of(layout, i))
            layout->launch->memory[i].first_cell = 0;
    }
    for (cl_uint i = 0; i < count; i++) {
        const struct memory *first = memory_of(layout, i);
        bool may_be_written = false;
        if (!first || layout->launch->memory[i].first_cell)
            continue;
        struct span span = joint_bytes(layout, first, &may_be_written);
        if (!may_be_written || span.end - span.start > most_bytes ||
            is_unshared(layout->command, access_of_parameter(layout->command, i)))
            continue;
        for (cl_uint other = i; other < count; other++) {
            const struct memory *memory = memory_of(layout, other);
            if (overlaps(memory, first->root, span) && (memory->offset - span.start) % unit == 0)
                layout->launch->memory[other].first_cell = layout->count + (memory->offset - span.start) / unit + 1;
        }
        layout->count = size_add(layout->count, (span.end - span.start + unit - 1) / unit);
        largest = size_max(largest, span.end - span.start);
    }
    return largest;
}

static void report_no_room(struct twin *twin, const char *checks)
{
    if (!atomic_exchange(&twin->has_lacked_cells, true))
        report_unchecked(checks, "the device has no room for their shadow memory", twin->name);
}

void plan_race_check(struct twin_launch *launch, const struct command *command, const struct kernel *original)
{
    struct layout layout = {launch, command, original, twin_find_input(launch->twin, TWIN_INPUT_RACE_CELLS, 0), 0};
    if (!layout.units)
        return;
    lay_out_local_memory(&layout, command->queue->device);
    size_t local_count = layout.count, most_bytes = SIZE_MAX;
    /* The largest buffers go without until the rest fit. */
    for (;;) {
        layout.count = local_count;
        size_t largest = lay_out_global_memory(&layout, most_bytes);
        if (!layout.count || race_cells_take(command->queue, &command->moment, layout.count, &launch->races))
            break;
        report_no_room(launch->twin, "races in a kernel's largest buffers");
        if (!largest) {
            launch->race_launch = 0;
            return;
        }
        most_bytes = largest - 1;
    }
    launch->race_launch |= launch->races.tag;
    launch->check.commands[PASS_BEFORE] += fill_command_count(clearing_of_cells(launch));
}

struct fill clearing_of_cells(const struct twin_launch *launch)
{
    const struct race_cells_use *use = &launch->races;
    size_t start = use->first_to_clear * TWIN_RACE_CELL_BYTES;
    return (struct fill){use->buffer, start, start + use->count_to_clear * TWIN_RACE_CELL_BYTES, 0};
}
