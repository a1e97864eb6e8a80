#include "guard/plan.h"

#include "base/sizes.h"
#include "guard/disguise.h"
#include "guard/solitude.h"
#include "report/options.h"
#include "state/backing.h"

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
static void plan_zone(struct survey *survey, enum side side, size_t inside, const struct guard *guard)
{
    if (inside >= (side == SIDE_FRONT ? guard_front_zone(guard) : guard->zone_size))
        return;
    size_t length = guard->zone_size - inside, skipped = side == SIDE_FRONT ? inside : 0;
    survey->zones[side] = (struct stretch){
        .offset = side == SIDE_FRONT ? -(cl_long)guard->zone_size : (cl_long)(survey->size + inside),
        .length = (cl_uint)length,
        .reference = (cl_uint)((guard->phase + skipped) % PATTERN_PERIOD),
    };
}

static void plan_neighbour(struct survey *survey, enum side side, size_t inside, const struct command *command,
                           const struct memory *memory, struct batch *batch)
{
    size_t length = size_min(inside, size_min(options.guard_size, MAX_NEIGHBOUR));
    cl_long offset = side == SIDE_FRONT ? -(cl_long)length : (cl_long)memory->size;
    if (!length || batch->scratch_used + length > BATCH_SCRATCH ||
        is_written_otherwise(command, memory, memory->offset + (size_t)offset, length))
        return;
    survey->neighbours[side] = (struct stretch){offset, (cl_uint)length, (cl_uint)batch->scratch_used};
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
    if (moment_is_gated(&command->moment))
        return false;
    unsigned changes = LOAD(guard->changes);
    bool is_inherited = LOAD(guard->repaired_after) == changes - 1 && LOAD(guard->has_been_checked);
    STORE(guard->repaired_after, changes);
    return is_inherited && !zones_were_breached();
}

/* False if there is nothing to look at. */
static bool plan_survey(struct suspect *suspect, const struct command *command, const struct access *access,
                        struct batch *batch)
{
    const struct memory *memory = access->memory;
    struct memory *root = memory->root;
    struct guard *guard = root->guard;
    struct survey *survey = &suspect->survey;
    *survey = (struct survey){.start = guard->outer ? guard->front + memory->offset : 0, .size = memory->size};
    suspect->address = host_address(memory);
    if (batch->is_on_host && !suspect->address)
        return false;

    /* The outer buffer is more than the kernel was given, and a command on another device may move it. */
    suspect->needs_solitude = !batch->is_on_host && (memory != root || batch->context->device_count > 1);
    bool is_alone = solitude_begins(command, root, &suspect->disturbances);
    if (suspect->needs_solitude && !is_alone)
        return false;
    /* A driver need not keep what is written to a read-only buffer, nor take zones along to another device. */
    bool zones_last = memory == root && !(memory->flags & CL_MEM_READ_ONLY) && !suspect->needs_solitude;
    survey->is_ready = is_alone && zones_last && inherits_zones(command, guard) && command->queue->order.in_order;
    size_t inside[SIDE_COUNT] = {memory->offset, root->size - memory->offset - memory->size};
    bool has_work = false;
    for (enum side side = SIDE_FRONT; has_zones(memory) && side < SIDE_COUNT; side++) {
        plan_zone(survey, side, inside[side], guard);
        if (is_alone)
            plan_neighbour(survey, side, inside[side], command, memory, batch);
        has_work |= survey->zones[side].length || survey->neighbours[side].length;
    }
    survey->is_summed =
        is_alone && is_read_only(memory) && !is_written_otherwise(command, memory, memory->offset, memory->size);
    return has_work || survey->is_summed;
}

static void describe(struct suspect *suspect, struct command *command, const struct launch *launch,
                     const struct access *access)
{
    const struct memory *memory = access->memory;
    size_t element = signature_type(launch->kernel->signature, access->parameter->index)->size;
    suspect->guard = guard_hold(memory->root->guard);
    suspect->buffer =
        memory->object.kind == OBJECT_MEMORY ? real_buffer(memory->root, LOAD(memory->object.handle)) : NULL;
    suspect->launch = command_origin(command);
    suspect->parameter = *access->parameter;
    suspect->is_over_host_memory = memory->root->backing;
    suspect->noun = memory_name(memory);
    suspect->created = memory->object.created;
    suspect->parent_created = memory->root->object.created;
    suspect->work_items =
        size_product(launch->global, launch->global ? size_min(launch->dimensions, MAX_DIMENSIONS) : 0);
    suspect->elements = element ? access->box.width / element : 0;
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
        if (batch->count == BATCH_SUSPECTS || !is_candidate(command, access))
            continue;
        struct suspect *suspect = &batch->suspects[batch->count];
        if (!plan_survey(suspect, command, access, batch))
            continue;
        describe(suspect, command, launch, access);
        batch->count++;
    }
    if (batch->count > *first)
        return batch;
    batch_return(batch);
    return NULL;
}
