#include "instrument/guard/plan.h"

#include "base/sizes.h"
#include "history/backing.h"
#include "instrument/guard/disguise.h"
#include "instrument/guard/exclusive_use.h"
#include "report/config/options.h"

enum { MAX_NEIGHBOUR = 4096, MAX_DIMENSIONS = 3 };

static bool is_read_only(const struct memory *memory)
{
    return (memory->flags & CL_MEM_READ_ONLY) && !options.disable[RULE_MEMORY_READ_ONLY_WRITTEN];
}

static bool has_zones(const struct memory *memory)
{
    return memory->root->guard->zone_size && !options.disable[RULE_MEMORY_OVERFLOW];
}

/* The first writable parameter that a memory object is given for. */
static bool is_candidate(const struct command *command, const struct access *access)
{
    const struct memory *memory = access->memory, *root = memory->root;
    if (!root->guard || !is_writable_parameter(access) || root->object.context != command->queue->object.context)
        return false;
    /* NVIDIA's driver accepts sub-buffers that are misaligned, or that stick out of their parent. */
    if (memory->offset % sizeof(cl_uint) || memory->size > root->size - memory->offset || guard_is_divided(root->guard))
        return false;
    /* A buffer over SVM may be a copy of it, and nothing keeps SVM alive unless it is padded. */
    if (root->object.kind == OBJECT_SVM && (memory != root || !root->guard->zone_size))
        return false;
    for (const struct access *earlier = command->accesses; earlier < access; earlier++) {
        if (earlier->memory == memory && is_writable_parameter(earlier))
            return false;
    }
    return has_zones(memory) || is_read_only(memory);
}

/* Whether the kernel may write these bytes of the root through another of its arguments. */
static bool is_written_otherwise(const struct command *command, const struct memory *memory, size_t start, size_t size)
{
    FOR_EACH_ACCESS (other, command) {
        const struct memory *view = other->memory;
        if (view != memory && view->root == memory->root && other->use != USE_READ && view->offset < start + size &&
            start < view->offset + view->size)
            return true;
    }
    return false;
}

/* `inside` is how many bytes of the root lie on that side. */
static void plan_zone(struct check_layout *check_layout, enum side side, size_t inside, const struct guard *guard)
{
    if (inside >= (side == SIDE_FRONT ? guard_front_zone(guard) : guard->zone_size))
        return;
    size_t length = guard->zone_size - inside, skipped = side == SIDE_FRONT ? inside : 0;
    check_layout->zones[side] = (struct stretch){
        .offset = side == SIDE_FRONT ? -(cl_long)guard->zone_size : (cl_long)(check_layout->size + inside),
        .length = (cl_uint)length,
        .reference = (cl_uint)((guard->phase + skipped) % PATTERN_PERIOD),
    };
}

static void plan_neighbour(struct check_layout *check_layout, enum side side, size_t inside,
                           const struct command *command, const struct memory *memory, struct batch *batch)
{
    size_t length = size_min(inside, size_min(options.guard_size, MAX_NEIGHBOUR));
    cl_long offset = side == SIDE_FRONT ? -(cl_long)length : (cl_long)memory->size;
    if (!length || batch->scratch_used + length > BATCH_SCRATCH ||
        is_written_otherwise(command, memory, memory->offset + (size_t)offset, length))
        return;
    check_layout->neighbours[side] = (struct stretch){offset, (cl_uint)length, (cl_uint)batch->scratch_used};
    batch->scratch_used += length;
}

static char *host_address(const struct memory *memory)
{
    const struct memory *root = memory->root;
    if (root->object.kind == OBJECT_SVM)
        return LOAD(root->object.handle);
    if (root->guard->host_block)
        return root->guard->host_block + root->guard->front + memory->offset;
    return root->backing ? (char *)root->backing->address + memory->offset : NULL;
}

/* Whether the last launch has left the zones whole. Notes that this one will. */
static bool inherits_zones(const struct command *command, struct guard *guard)
{
    if (moment_is_blocked(&command->moment))
        return false;
    unsigned changes = LOAD(guard->changes);
    bool is_inherited = LOAD(guard->repaired_after) == changes - 1 && LOAD(guard->has_been_checked);
    STORE(guard->repaired_after, changes);
    return is_inherited && !zones_were_breached();
}

/* False if there is nothing to look at. */
static bool plan_check_layout(struct checked_argument *checked_argument, const struct command *command,
                              const struct access *access, struct batch *batch)
{
    const struct memory *memory = access->memory;
    struct memory *root = memory->root;
    struct guard *guard = root->guard;
    struct check_layout *check_layout = &checked_argument->check_layout;
    *check_layout =
        (struct check_layout){.start = guard->outer ? guard->front + memory->offset : 0, .size = memory->size};
    checked_argument->address = host_address(memory);
    if (batch->is_on_host && !checked_argument->address)
        return false;

    /* The outer buffer is more than the kernel was given, and a command on another device may move it. */
    checked_argument->needs_exclusive_use = !batch->is_on_host && (memory != root || batch->context->device_count > 1);
    bool is_alone = exclusive_use_begins(command, root, &checked_argument->disturbances);
    if (checked_argument->needs_exclusive_use && !is_alone)
        return false;
    /* A driver need not keep what is written to a read-only buffer, nor take zones along to another device. */
    bool zones_last = memory == root && !(memory->flags & CL_MEM_READ_ONLY) && !checked_argument->needs_exclusive_use;
    check_layout->is_ready = is_alone && zones_last && inherits_zones(command, guard) && command->queue->order.in_order;
    size_t inside[SIDE_COUNT] = {memory->offset, root->size - memory->offset - memory->size};
    bool has_work = false;
    for (enum side side = SIDE_FRONT; has_zones(memory) && side < SIDE_COUNT; side++) {
        plan_zone(check_layout, side, inside[side], guard);
        if (is_alone)
            plan_neighbour(check_layout, side, inside[side], command, memory, batch);
        has_work |= check_layout->zones[side].length || check_layout->neighbours[side].length;
    }
    check_layout->is_summed =
        is_alone && is_read_only(memory) && !is_written_otherwise(command, memory, memory->offset, memory->size);
    return has_work || check_layout->is_summed;
}

static void describe(struct checked_argument *checked_argument, struct command *command, const struct launch *launch,
                     const struct access *access)
{
    const struct memory *memory = access->memory;
    size_t element = signature_type(launch->kernel->signature, access->parameter->index)->size;
    checked_argument->guard = guard_hold(memory->root->guard);
    checked_argument->buffer =
        memory->object.kind == OBJECT_MEMORY ? real_buffer(memory->root, LOAD(memory->object.handle)) : NULL;
    checked_argument->launch = command_origin(command);
    checked_argument->parameter = *access->parameter;
    checked_argument->is_over_host_memory = memory->root->backing;
    checked_argument->noun = memory_name(memory);
    checked_argument->created = memory->object.created;
    checked_argument->parent_created = memory->root->object.created;
    checked_argument->work_items =
        size_product(launch->global, launch->global ? size_min(launch->dimensions, MAX_DIMENSIONS) : 0);
    checked_argument->elements = element ? access->box.width / element : 0;
}

struct batch *plan_checks(struct command *command, const struct launch *launch, size_t *first)
{
    size_t candidates = 0, scratch = 0;
    FOR_EACH_ACCESS (access, command) {
        bool is_wanted = is_candidate(command, access);
        candidates += is_wanted;
        if (is_wanted && memory_is_sub_buffer(access->memory))
            scratch += SIDE_COUNT * size_min(options.guard_size, MAX_NEIGHBOUR);
    }
    struct batch *batch = candidates ? batch_take(command->queue, candidates, scratch) : NULL;
    if (!batch)
        return NULL;
    *first = batch->count;
    FOR_EACH_ACCESS (access, command) {
        if (batch->count == BATCH_ARGUMENTS || !is_candidate(command, access))
            continue;
        struct checked_argument *checked_argument = &batch->checked_arguments[batch->count];
        if (!plan_check_layout(checked_argument, command, access, batch))
            continue;
        describe(checked_argument, command, launch, access);
        batch->count++;
    }
    if (batch->count > *first)
        return batch;
    batch_return(batch);
    return NULL;
}
