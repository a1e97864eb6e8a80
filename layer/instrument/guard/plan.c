/* Plans the guard check of a launch. */
#include "instrument/guard/plan.h"

#include "base/allocate.h"
#include "base/sizes.h"
#include "history/backing.h"
#include "instrument/guard/check.h"
#include "instrument/guard/exclusive_use.h"
#include "instrument/guard/padding.h"
#include "report/config/options.h"
#include "report/unchecked.h"
#include "validate/footprint/describe.h"

enum { MAX_PARENT_BYTES = 4096, MAX_DIMENSIONS = 3 };

static bool is_read_only(const struct memory *memory)
{
    return (memory->flags & CL_MEM_READ_ONLY) && !options.disable[RULE_MEMORY_READ_ONLY_WRITTEN];
}

static bool has_zones(const struct memory *memory)
{
    return guard_of(memory->root)->zone_size && !options.disable[RULE_MEMORY_OVERFLOW];
}

/* Whether the check can get at this memory at all. */
static bool is_reachable(const struct command *command, const struct memory *memory)
{
    const struct memory *root = memory->root;
    const struct guard *guard = guard_of(root);
    if (!guard || memory_is_image(memory) || root->object.context != command->queue->object.context)
        return false;
    /* NVIDIA's driver accepts sub-buffers that are misaligned, or that stick out of their parent. */
    if (memory->offset % sizeof(cl_uint) || memory->size > root->size - memory->offset || guard_spans_devices(guard))
        return false;
    /* A buffer over SVM may be a copy of it, and nothing keeps SVM alive unless it is padded. */
    return root->object.kind != OBJECT_SVM || (memory == root && guard->zone_size);
}

/* Whether a check could find anything that the kernel's footprint has not ruled out. */
static bool needs_check(const struct access *access)
{
    return is_writable_parameter(access) && ((has_zones(access->memory) && !access->writes_stay_inside) ||
                                             (is_read_only(access->memory) && !access->is_never_written));
}

/* The first such parameter that a memory object is given for. */
static bool is_output(const struct command *command, const struct access *access)
{
    const struct memory *memory = access->memory;
    if (!is_reachable(command, memory) || !needs_check(access))
        return false;
    for (const struct access *earlier = command->accesses; earlier < access; earlier++) {
        if (earlier->memory == memory && needs_check(earlier))
            return false;
    }
    return true;
}

/* A kernel that runs past its output runs past its inputs too. If it found zeros there, `y[i] += x[i]` would change
 * nothing. Other commands may be reading the input, so only what is safe beside those gets the pattern. */
static bool is_input_without_pattern(const struct command *command, const struct access *access)
{
    const struct memory *memory = access->memory;
    return memory == memory->root && is_reachable(command, memory) && has_zones(memory) &&
           !LOAD(guard_of(memory)->has_pattern) &&
           (guards_are_on_host(memory->object.context) ||
            (memory->object.context->device_count == 1 && !LOAD(memory->mappings)));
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

/* How many bytes of its root lie on that side of the memory. */
static size_t bytes_beside(const struct memory *memory, enum side side)
{
    return side == SIDE_FRONT ? memory->offset : memory->root->size - memory->offset - memory->size;
}

static struct byte_range plan_zone(const struct memory *memory, enum side side)
{
    const struct guard *guard = guard_of(memory->root);
    size_t beside = bytes_beside(memory, side);
    if (beside >= (side == SIDE_FRONT ? guard_front_zone(guard) : guard->zone_size))
        return (struct byte_range){0};
    cl_long offset = side == SIDE_FRONT ? -(cl_long)guard->zone_size : (cl_long)(memory->size + beside);
    cl_long position = (guard->pattern_start + (cl_long)memory->offset + offset) % (cl_long)PATTERN_PERIOD;
    return (struct byte_range){offset, (cl_uint)(guard->zone_size - beside),
                               (cl_uint)(position < 0 ? position + (cl_long)PATTERN_PERIOD : position)};
}

static struct byte_range plan_parent_bytes(struct guard_check *check, const struct command *command,
                                           const struct memory *memory, enum side side)
{
    size_t length = size_min(bytes_beside(memory, side), size_min(options.guard_size, MAX_PARENT_BYTES));
    cl_long offset = side == SIDE_FRONT ? -(cl_long)length : (cl_long)memory->size;
    if (!length || is_written_otherwise(command, memory, memory->offset + (size_t)offset, length))
        return (struct byte_range){0};
    check->scratch_used += length;
    return (struct byte_range){offset, (cl_uint)length, (cl_uint)(check->scratch_used - length)};
}

static char *host_address(const struct memory *memory)
{
    const struct memory *root = memory->root;
    if (root->object.kind == OBJECT_SVM)
        return LOAD(root->object.handle);
    const struct guard *guard = guard_of(root);
    if (guard->host_block)
        return guard->host_block + guard->front + memory->offset;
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
    return is_inherited && !some_overflow_left_its_zone();
}

/* False if there is nothing to look at. */
static bool plan_output(struct guard_check *check, struct checked_argument *argument, const struct command *command,
                        const struct memory *memory)
{
    struct memory *root = memory->root;
    struct check_layout *layout = &argument->layout;
    const struct context *context = root->object.context;

    /* The outer buffer is more than the kernel was given, and a command on another device may move it. */
    argument->needs_exclusive_use = !guards_are_on_host(context) && (memory != root || context->device_count > 1);
    bool is_alone = exclusive_use_begins(command, root, &argument->conflicts);
    if (argument->needs_exclusive_use && !is_alone)
        return false;
    /* A driver need not keep what is written to a read-only buffer, nor take zones along to another device. */
    bool zones_last = memory == root && !(memory->flags & CL_MEM_READ_ONLY) && !argument->needs_exclusive_use;
    layout->is_ready =
        is_alone && zones_last && inherits_zones(command, guard_of(root)) && command->queue->order.in_order;
    bool has_work = false;
    for (enum side side = SIDE_FRONT; has_zones(memory) && side < SIDE_COUNT; side++) {
        layout->zones[side] = plan_zone(memory, side);
        if (is_alone)
            layout->in_parent[side] = plan_parent_bytes(check, command, memory, side);
        has_work |= layout->zones[side].length || layout->in_parent[side].length;
    }
    layout->is_summed =
        is_alone && is_read_only(memory) && !is_written_otherwise(command, memory, memory->offset, memory->size);
    return has_work || layout->is_summed;
}

static void add_argument(struct guard_check *check, const struct command *command, const struct launch *launch,
                         const struct access *access, bool is_input)
{
    const struct memory *memory = access->memory;
    struct guard *guard = guard_of(memory->root);
    struct checked_argument *argument = &check->arguments[check->count];
    *argument = (struct checked_argument){
        .layout = {.start = guard->outer ? guard->front + memory->offset : 0, .size = memory->size},
        .is_input = is_input,
        .buffer = memory->object.kind == OBJECT_MEMORY ? real_buffer(memory->root, LOAD(memory->object.handle)) : NULL,
        .address = host_address(memory),
        .parameter = *access->parameter,
        .noun = memory_name(memory),
        .is_over_host_memory = memory->root->backing,
        .overflow_is_reported = access->overflow_is_reported,
        .change_is_reported = access->change_is_reported,
        .created = memory->object.created,
        .parent_created = memory->root->object.created,
    };
    if (guards_are_on_host(guard->context) && !argument->address)
        return;
    for (enum side side = SIDE_FRONT; is_input && side < SIDE_COUNT; side++)
        argument->layout.zones[side] = plan_zone(memory, side);
    if (!is_input && !plan_output(check, argument, command, memory))
        return;
    size_t element = signature_type(launch->kernel->signature, access->parameter->index)->size;
    argument->elements = element ? access->box.width / element : 0;
    argument->guard = guard_hold(guard);
    if (memory == memory->root)
        STORE(guard->has_pattern, true);
    check->count++;
}

static bool prepare(struct guard_check *check, struct context *context)
{
    bool needs_first_pass = false;
    for (size_t i = 0; i < check->count; i++)
        needs_first_pass |= !check->arguments[i].layout.is_ready;
    return guards_are_on_host(context) ? prepare_check_on_host(check, needs_first_pass)
                                       : prepare_check_on_device(check, needs_first_pass, context);
}

struct check *plan_guard_check(struct command *command, const struct launch *launch)
{
    size_t outputs = 0, inputs = 0;
    FOR_EACH_ACCESS (access, command) {
        outputs += is_output(command, access);
        inputs += is_input_without_pattern(command, access);
    }
    size_t room = outputs + inputs;
    struct guard_check *check = outputs ? allocate(1, sizeof *check + room * sizeof *check->arguments) : NULL;
    if (!check)
        return NULL;
    check->launch = command_origin(command);
    check->advice = advice_for_extra_items(launch->kernel->signature);
    check->work_items = size_product(launch->global, launch->global ? size_min(launch->dimensions, MAX_DIMENSIONS) : 0);
    FOR_EACH_ACCESS (access, command) {
        if (check->count < room && is_output(command, access))
            add_argument(check, command, launch, access, false);
    }
    FOR_EACH_ACCESS (access, command) {
        if (check->count && check->count < room && is_input_without_pattern(command, access))
            add_argument(check, command, launch, access, true);
    }
    if (check->count && prepare(check, command->queue->object.context))
        return &check->check;
    guard_check_destroy(&check->check);
    return NULL;
}

void guard_check_give_up(struct check *check)
{
    report_unchecked("guard zones", LAUNCH_HAD_NOT_ENDED, ((struct guard_check *)check)->launch.kernel);
}

void guard_check_destroy(struct check *base)
{
    struct guard_check *check = (struct guard_check *)base;
    for (size_t i = 0; i < check->count; i++) {
        struct guard *guard = check->arguments[i].guard;
        if (guard && !base->batch) /* it never ran, and so has not repaired the zones */
            STORE(guard->has_been_checked, false);
        if (guard)
            guard_drop(guard);
    }
    free(check->scratch);
    free(check);
}
