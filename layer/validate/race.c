#include "validate/race.h"

#include "base/allocate.h"
#include "base/sizes.h"
#include "state/backing.h"
#include "state/doubt.h"
#include "state/history.h"
#include "state/svm.h"
#include "validate/finding.h"
#include "validate/handle.h"

enum { MAX_ALIASES = 16, MAX_SUSPICIONS = 1024 };

struct race {
    struct race *next;
    struct touch earlier, later;
    struct name what;
    const struct site *created; /* the memory */
    size_t base;
};

/* Races that a user event may yet prevent, newest first. */
static struct lock suspicions_lock;
static struct race *suspicions;
static atomic_size_t suspicion_count;

/* Buffers that share host memory compare their accesses by host address. */
static size_t base_of(const struct memory *root)
{
    return root->backing ? root->backing->address : 0;
}

/* A kernel that is given more than the other command touches may keep to the rest. */
static bool may_keep_apart(const struct touch *touch, const struct touch *other)
{
    return touch->origin.kernel && !box_covers(&other->box, &touch->box);
}

static enum rule rule_for(const struct touch *a, const struct touch *b)
{
    if (a->use == USE_MAYBE_WRITE && b->use == USE_MAYBE_WRITE)
        return RULE_SYNC_UNORDERED_KERNELS;
    bool is_in_doubt =
        a->use == USE_MAYBE_WRITE || b->use == USE_MAYBE_WRITE || may_keep_apart(a, b) || may_keep_apart(b, a);
    return is_in_doubt ? RULE_SYNC_POSSIBLE_RACE : RULE_SYNC_RACE;
}

static const char *verb(enum use use)
{
    return use == USE_READ ? "reads" : use == USE_WRITE ? "writes" : "may write";
}

static void explain_doubt(struct finding *finding, const struct touch *a, const struct touch *b)
{
    if (a->use != USE_WRITE && b->use != USE_WRITE)
        finding_note(finding, "this is in doubt: a kernel may write a parameter unless it is const, constant or "
                              "read_only, or its buffer is CL_MEM_READ_ONLY; if it only reads, declare that");
    else if (a->use == USE_MAYBE_WRITE || b->use == USE_MAYBE_WRITE)
        finding_note(finding, "whether the kernel writes or only reads those bytes is in doubt, but either is a race");
    if (may_keep_apart(a, b) || may_keep_apart(b, a))
        finding_note(finding, "whether a kernel touches those very bytes is in doubt; if it keeps to others, give it "
                              "a sub-buffer, or an allocation, of its own");
}

static void suggest_order(struct finding *finding, const struct timeline *earlier, const struct timeline *later)
{
    if (LOAD(earlier->queue) == LOAD(later->queue)) {
        finding_related(finding, LOAD(later->created), "both are in the out-of-order queue created here");
        finding_help(finding, "put the event of the earlier command in the wait list of this one, or call "
                              "clEnqueueBarrierWithWaitList between them (a marker holds nothing back)");
    } else {
        finding_related(finding, LOAD(earlier->created), "the earlier command is in another queue, created here");
        finding_help(finding, "put the event of the earlier command in the wait list of this one and flush its "
                              "queue, or call clFinish on its queue first");
    }
}

static void report_race(const struct touch *earlier, const struct touch *later, const char *what,
                        const struct site *created, size_t base)
{
    struct finding *finding = finding_open_at(&later->origin, rule_for(earlier, later), 0);
    if (!finding)
        return;
    size_t first = size_max(earlier->box.offset, later->box.offset) - base;
    size_t last = size_min(box_end(&earlier->box), box_end(&later->box)) - 1 - base;
    finding_message(finding, "%s %s %s, and nothing orders it after %s, which %s it", command_name(&later->origin).text,
                    verb(later->use), what, command_name(&earlier->origin).text, verb(earlier->use));
    finding_related(finding, earlier->origin.site, "the earlier %s was enqueued here",
                    command_name(&earlier->origin).text);
    suggest_order(finding, earlier->moment.stamp.timeline, later->moment.stamp.timeline);
    finding_related(finding, created, "the memory was created here");
    finding_note(finding, "they meet within its bytes %zu to %zu", first, last);
    explain_doubt(finding, earlier, later);
    finding_close(finding);
}

static void free_races(struct race *list)
{
    for (struct race *next; list; list = next) {
        next = list->next;
        moment_drop(&list->earlier.moment);
        moment_drop(&list->later.moment);
        free(list);
    }
}

static void suspect(const struct touch *earlier, const struct touch *later, const struct access *access)
{
    const struct memory *root = access->memory->root;
    struct race *race = suspicion_count < MAX_SUSPICIONS ? allocate(1, sizeof *race) : NULL;
    if (!race)
        return;
    *race = (struct race){NULL, *earlier, *later, access_name(access), root->object.created, base_of(root)};
    race->earlier.moment = moment_copy(&earlier->moment);
    race->later.moment = moment_copy(&later->moment);
    lock_acquire(&suspicions_lock);
    race->next = suspicions;
    suspicions = race;
    suspicion_count++;
    lock_release(&suspicions_lock);
}

static bool is_gated_except_by(const struct moment *moment, struct stamp gate)
{
    for (size_t i = 0; moment->after && i < moment->after->count; i++) {
        struct stamp stamp = moment->after->stamps[i];
        if (stamp.timeline != gate.timeline && stamp_is_closed_gate(stamp))
            return true;
    }
    return false;
}

enum verdict { STILL_OPEN, CLEARED, GUILTY };

/* A command that the host knows to be complete when it opens a gate comes before all that is behind the gate. */
static enum verdict judge(const struct race *race, struct stamp gate, bool is_cancelled)
{
    const struct moment *earlier = &race->earlier.moment, *later = &race->later.moment;
    bool holds_earlier = clock_has(earlier->after, gate), holds_later = clock_has(later->after, gate);
    bool is_held_otherwise = is_gated_except_by(earlier, gate) || is_gated_except_by(later, gate);
    if (!holds_earlier && !holds_later)
        return is_held_otherwise ? STILL_OPEN : CLEARED; /* its gate opened while it was being noted */
    if (is_cancelled || (holds_later && stamp_is_complete(earlier->stamp)) ||
        (holds_earlier && stamp_is_complete(later->stamp)))
        return CLEARED;
    return is_held_otherwise ? STILL_OPEN : gates_are_unseen() || in_doubt(DOUBT_ORDER) ? CLEARED : GUILTY;
}

void check_races_behind(struct stamp gate, bool is_cancelled)
{
    struct race *lists[GUILTY + 1] = {0};
    if (!suspicion_count)
        return;
    lock_acquire(&suspicions_lock);
    for (struct race **link = &suspicions, *race; (race = *link);) {
        enum verdict verdict = judge(race, gate, is_cancelled);
        if (verdict == STILL_OPEN) {
            link = &race->next;
            continue;
        }
        *link = race->next;
        suspicion_count--;
        race->next = lists[verdict];
        lists[verdict] = race;
    }
    lock_release(&suspicions_lock);
    for (const struct race *race = lists[GUILTY]; race; race = race->next)
        report_race(&race->earlier, &race->later, race->what.text, race->created, race->base);
    free_races(lists[GUILTY]);
    free_races(lists[CLEARED]);
}

/* The gravest race of one command. */
struct worst {
    const struct access *access;
    struct touch earlier, later;
};

static COLD void weigh(struct conflicts *conflicts, const struct touch *touch, const struct access *access,
                       struct worst *worst)
{
    for (size_t i = 0; i < conflicts->count; i++) {
        struct touch *earlier = &conflicts->touches[i];
        /* In this order: a callback may be completing the earlier command and opening the gate right now. */
        if (moment_is_gated(&earlier->moment) || moment_is_gated(&touch->moment))
            suspect(earlier, touch, access);
        else if (!stamp_is_complete(earlier->moment.stamp) &&
                 (!worst->access ||
                  rules[rule_for(earlier, touch)].severity > rules[rule_for(&worst->earlier, &worst->later)].severity))
            *worst = (struct worst){access, *earlier, *touch};
        moment_drop(&earlier->moment);
    }
}

static COLD void check_aliased_pair(struct command *command, const struct access *a, const struct access *b)
{
    struct box first = a->box, second = b->box;
    first.offset += base_of(a->memory->root);
    second.offset += base_of(b->memory->root);
    if ((a->use == USE_READ && b->use == USE_READ) || !boxes_overlap(&first, &second))
        return;
    struct origin origin = command_origin(command);
    struct finding *finding = finding_open_for_kernel(&command->call, RULE_SYNC_SHARED_HOST_MEMORY, command->kernel);
    const struct access *written = a->use >= b->use ? a : b, *other = written == a ? b : a;
    finding_message(finding, "%s %s %s, which lies on the same host memory as %s", command_name(&origin).text,
                    verb(written->use), access_name(written).text,
                    other->parameter ? access_name(other).text : "the other");
    finding_related(finding, written->memory->root->object.created, "one was created here with CL_MEM_USE_HOST_PTR");
    finding_related(finding, other->memory->root->object.created, "and the other here");
    finding_close(finding);
}

static void visit_aliases(struct command *command, const struct access *access, const struct touch *touch,
                          struct conflicts *conflicts)
{
    struct memory *root = access->memory->root, *aliases[MAX_ALIASES];
    for (size_t i = backing_aliases(root, aliases, LENGTH(aliases)); i-- > 0;) {
        history_visit(aliases[i], touch, false, conflicts);
        object_unkeep(&aliases[i]->object);
    }
    for (const struct access *other = command->accesses; other < access; other++) {
        if (other->memory->root != root && other->memory->root->backing)
            check_aliased_pair(command, other, access);
    }
}

/* Kernels may meet in it on purpose, and the host may order them through it. */
static bool has_atomics(const struct memory *root)
{
    return root->type == MEMORY_SVM && (root->flags & CL_MEM_SVM_ATOMICS);
}

void check_races(struct command *command)
{
    if (!command->moment.stamp.timeline || in_doubt(DOUBT_ORDER))
        return;
    /* A blocking command is over before anything can come after it. */
    bool remember = !command->blocking || moment_is_gated(&command->moment);
    struct worst worst;
    worst.access = NULL;
    FOR_EACH_ACCESS (access, command) {
        struct memory *root = access->memory->root;
        if (has_atomics(root))
            continue;
        struct touch touch = {command->moment, command_origin(command), access->box, access->use};
        struct conflicts conflicts;
        conflicts.count = 0;
        touch.box.offset += base_of(root);
        history_visit(root, &touch, remember, &conflicts);
        if (root->backing)
            visit_aliases(command, access, &touch, &conflicts);
        if (UNLIKELY(conflicts.count))
            weigh(&conflicts, &touch, access, &worst);
    }
    if (UNLIKELY(worst.access) && !command->call.explained) {
        const struct memory *root = worst.access->memory->root;
        report_race(&worst.earlier, &worst.later, access_name(worst.access).text, root->object.created, base_of(root));
    }
}

void retract_accesses(struct command *command)
{
    FOR_EACH_ACCESS (access, command)
        history_retract(access->memory->root, command->moment.stamp);
}

void check_free(struct call *call, struct memory *allocation, const struct command *command)
{
    struct touch pending;
    if (in_doubt(DOUBT_ORDER) || (command && moment_is_gated(&command->moment)) ||
        !history_find_pending(allocation, command ? &command->moment : NULL, &pending))
        return;
    struct finding *finding = finding_open(call, RULE_SYNC_FREED_IN_USE);
    finding_message(finding, "the %s is freed, but nothing has waited for %s, which uses it", memory_name(allocation),
                    command_name(&pending.origin).text);
    finding_related(finding, pending.origin.site, "that command was enqueued here");
    relate_object(finding, &allocation->object);
    finding_close(finding);
}
