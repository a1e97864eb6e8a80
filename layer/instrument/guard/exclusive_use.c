/* Follows the commands that may change each allocation, and counts those that are not ordered. */
#include "instrument/guard/exclusive_use.h"

#include "driver/unseen_effects.h"
#include "history/backing.h"

bool is_writable_parameter(const struct access *access)
{
    const struct parameter *parameter = access->parameter;
    if (!parameter || memory_is_image(access->memory))
        return false;
    return parameter->kind == PARAMETER_UNKNOWN ||
           (parameter->kind == PARAMETER_GLOBAL && !(parameter->qualifiers & CL_KERNEL_ARG_TYPE_CONST));
}

static bool may_change(const struct command *command, const struct access *access)
{
    return access->use != USE_READ || is_writable_parameter(access) || command->kind == COMMAND_MAP ||
           command->kind == COMMAND_UNMAP;
}

/* The root's guard, for the first of the command's accesses that may change that root. */
static struct guard *guard_to_visit(const struct command *command, const struct access *access)
{
    const struct memory *root = access->memory->root;
    if (!guard_of(root) || !may_change(command, access))
        return NULL;
    for (const struct access *earlier = command->accesses; earlier < access; earlier++) {
        if (earlier->memory->root == root && may_change(command, earlier))
            return NULL;
    }
    return guard_of(root);
}

static void add_writer(struct guard *guard, const struct moment *moment)
{
    unsigned unordered = 0;
    for (unsigned i = 0; i < guard->writer_count; i++) {
        if (!stamp_has_really_ended(guard->writers[i]) && !moment_follows(moment, guard->writers[i]))
            guard->writers[unordered++] = guard->writers[i];
    }
    /* Threads that share a queue reach the driver in any order. */
    if (guard->enqueuing++ || unordered)
        guard->conflicts++;
    STORE(guard->changes, LOAD(guard->changes) + 1);
    guard->writer_count = unordered;
    if (unordered < LENGTH(guard->writers) && moment->stamp.sequence)
        guard->writers[guard->writer_count++] = moment->stamp;
    else
        guard->has_lost_track = true;
}

void exclusive_use_enter(const struct command *command)
{
    FOR_EACH_ACCESS (access, command) {
        struct guard *guard = guard_to_visit(command, access);
        if (!guard)
            continue;
        lock_acquire(&guard->lock);
        add_writer(guard, &command->moment);
        lock_release(&guard->lock);
    }
}

void exclusive_use_leave(const struct command *command)
{
    FOR_EACH_ACCESS (access, command) {
        struct guard *guard = guard_to_visit(command, access);
        if (!guard)
            continue;
        lock_acquire(&guard->lock);
        guard->enqueuing--;
        lock_release(&guard->lock);
    }
}

static bool is_open_to_host(const struct memory *root)
{
    return LOAD(root->mappings) || (root->flags & CL_MEM_SVM_FINE_GRAIN_BUFFER) ||
           (root->backing && LOAD(root->backing->has_aliases));
}

bool exclusive_use_begins(const struct command *command, struct memory *root, unsigned *conflicts)
{
    struct guard *guard = guard_of(root);
    lock_acquire(&guard->lock);
    bool is_alone = guard->enqueuing == 1 && guard->writer_count == 1 && !guard->has_lost_track &&
                    guard->writers->sequence == command->moment.stamp.sequence &&
                    guard->writers->tick == command->moment.stamp.tick;
    *conflicts = guard->conflicts;
    lock_release(&guard->lock);
    return is_alone && !is_open_to_host(root) && exclusive_use_has_lasted(guard, *conflicts);
}

bool exclusive_use_has_lasted(const struct guard *guard, unsigned conflicts)
{
    return guard->conflicts == conflicts && !may_have_unseen(UNSEEN_CONTENTS | UNSEEN_ORDER | UNSEEN_MAPPINGS);
}
