/* Compares each command's accesses with the history of its memory. */
#include "validate/sync/race.h"

#include "call/finding.h"
#include "driver/unseen_effects.h"
#include "history/accesses.h"
#include "history/backing.h"
#include "history/outside_change.h"
#include "objects/svm.h"
#include "report/config/options.h"
#include "validate/api/handle.h"
#include "validate/footprint/access.h"
#include "validate/sync/race_deferred.h"

enum { MAX_ALIASES = 16 };

/* Buffers that share host memory compare their accesses by host address. */
static size_t base_of(const struct memory *root)
{
    return root->backing ? root->backing->address : 0;
}

static struct race race_of(const struct touch *earlier, const struct touch *later, const struct access *access)
{
    const struct memory *root = access->memory->root;
    return (struct race){*earlier,
                         *later,
                         access_name(access),
                         root->object.created,
                         base_of(root),
                         access->parameter ? access->parameter->index + 1 : 0};
}

static COLD void defer_conflict(const struct touch *earlier, const struct touch *later, const struct access *access)
{
    struct race race = race_of(earlier, later, access);
    defer_race(&race);
}

/* The most severe race of one command. */
struct worst {
    const struct access *access;
    struct touch earlier, later;
};

static COLD void keep_worst(struct conflicts *conflicts, const struct touch *touch, const struct access *access,
                            struct worst *worst)
{
    for (size_t i = 0; i < conflicts->count; i++) {
        struct touch *earlier = &conflicts->touches[i];
        /* In this order: a callback may be completing the earlier command and setting the user event right now. */
        if (moment_is_blocked(&earlier->moment) || moment_is_blocked(&touch->moment))
            defer_conflict(earlier, touch, access);
        else if (!stamp_is_complete(earlier->moment.stamp) &&
                 (!worst->access || rules[race_rule(earlier, touch)].severity >
                                        rules[race_rule(&worst->earlier, &worst->later)].severity))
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
                    use_verb(written->use), access_name(written).text,
                    other->parameter ? access_name(other).text : "the other");
    finding_related(finding, written->memory->root->object.created, "one was created here with CL_MEM_USE_HOST_PTR");
    finding_related(finding, other->memory->root->object.created, "and the other here");
    finding_close(finding);
}

static void check_aliased_accesses(struct command *command, const struct access *access)
{
    for (const struct access *other = command->accesses; other < access; other++) {
        if (other->memory->root != access->memory->root && other->memory->root->backing)
            check_aliased_pair(command, other, access);
    }
}

static void visit_aliases(struct memory *root, const struct touch *touch, struct conflicts *conflicts)
{
    struct memory *aliases[MAX_ALIASES];
    for (size_t i = backing_aliases(root, aliases, LENGTH(aliases)); i-- > 0;) {
        history_visit(aliases[i], touch, false, conflicts);
        object_remove_dependent(&aliases[i]->object);
    }
}

static bool has_atomics(const struct memory *root)
{
    return root->type == MEMORY_SVM && (root->flags & CL_MEM_SVM_ATOMICS);
}

/* Kernels may meet in such memory on purpose. Through it, the host may order their use of all fine-grained memory. */
static bool is_self_ordered(const struct command *command, const struct memory *root)
{
    if (LIKELY(!svm_is_fine_grained(root)))
        return false;
    FOR_EACH_ACCESS (access, command) {
        if (has_atomics(access->memory->root) && (command->kernel || access->memory->root == root))
            return true;
    }
    return false;
}

static struct touch touch_of(struct command *command, struct box box, enum use use)
{
    return (struct touch){.moment = command->moment,
                          .origin = command_origin(command),
                          .box = box,
                          .end = box_end(&box),
                          .certain = ALL_CERTAIN,
                          .use = use,
                          .has_event = command->application_event};
}

/* Level full: data that goes from one queue to another by way of the host. */
static void check_source_has_arrived(struct command *command)
{
    struct change arrival;
    struct box box = box_at(command->source.base, command->source.box);
    if (moment_is_blocked(&command->moment) || !find_unordered_arrival(&box, &command->moment, &arrival))
        return;
    struct race race = {.earlier = {.moment.stamp = arrival.stamp,
                                    .origin = arrival.origin,
                                    .box = arrival.box,
                                    .end = box_end(&arrival.box),
                                    .certain = ALL_CERTAIN,
                                    .use = USE_WRITE,
                                    .has_event = arrival.has_event},
                        .later = touch_of(command, box, USE_READ),
                        .what = {"its source in host memory"},
                        .base = (uintptr_t)command->source.base};
    report_race(&race, NULL);
}

static COLD void note_polled_order(struct command *command, const struct access *access, const struct origin *writer)
{
    struct origin origin = command_origin(command);
    struct finding *finding = finding_open_for_kernel(&command->call, RULE_SYNC_POLLED_ORDER, command->kernel);
    finding_message(finding, "%s %s %s, and only a polled CL_COMPLETE orders it after %s", command_name(&origin).text,
                    use_verb(access->use), access_name(access).text, command_name(writer).text);
    finding_related(finding, writer->site, "the earlier command was enqueued here");
    finding_close(finding);
}

/* The region is within the root. */
static void visit_region(struct command *command, const struct access *access, struct region region, enum use use,
                         struct worst *worst)
{
    struct memory *root = access->memory->root;
    bool reaches_end = box_end(&region.box) == root->size && !region.certain.is_exact;
    region = region_moved(region, base_of(root));
    struct touch touch = touch_of(command, region.box, use);
    touch.certain = region.certain;
    touch.is_writable =
        access->parameter ? parameter_use(access->parameter, access->memory) != USE_READ : use == USE_MAYBE_WRITE;
    touch.is_open_ended = access_is_open_ended(access) && reaches_end;
    touch.is_self_ordered = is_self_ordered(command, root) || command->has_skipped_footprint;
    touch.is_formal = access_is_formal(command, access);
    struct conflicts conflicts;
    conflicts.count = 0;
    conflicts.polled.api = NULL;
    /* A blocking command is over before anything can come after it. */
    history_visit(root, &touch, !command->blocking || moment_is_blocked(&command->moment), &conflicts);
    if (root->backing)
        visit_aliases(root, &touch, &conflicts);
    if (UNLIKELY(conflicts.polled.api))
        note_polled_order(command, access, &conflicts.polled);
    if (UNLIKELY(conflicts.count))
        keep_worst(&conflicts, &touch, access, worst);
}

static void visit_footprint(struct command *command, const struct access *access, struct worst *worst)
{
    const struct parameter_footprint *footprint = footprint_of_access(command, access);
    const struct traffic *reads = &footprint->reads, *writes = &footprint->writes;
    size_t write_count = access->use == USE_READ ? 0 : writes->count;
    for (const struct region *write = writes->regions; write < writes->regions + write_count; write++)
        visit_region(command, access, region_of_access(access, write),
                     write->certain.happens ? USE_WRITE : USE_MAYBE_WRITE, worst);
    for (const struct region *read = reads->regions; read < reads->regions + reads->count; read++) {
        /* A write in place has all the conflicts of its read. */
        if (!write_count || !writes->regions->certain.is_exact || !box_covers(&writes->regions->box, &read->box))
            visit_region(command, access, region_of_access(access, read), USE_READ, worst);
    }
    /* The command needs the memory even if it touches none of it. */
    if (!write_count && !reads->count)
        visit_region(command, access, (struct region){.box = box_of_range(access->box.offset, 0)}, USE_READ, worst);
}

void check_races(struct command *command)
{
    if (!command->moment.stamp.sequence || may_have_unseen(UNSEEN_ORDER))
        return;
    struct worst worst;
    worst.access = NULL;
    FOR_EACH_ACCESS (access, command) {
        /* Without a footprint, a kernel is taken to read its inputs somewhere. */
        struct certainty certain = {.happens = access->use != USE_MAYBE_WRITE};
        certain.is_exact = certain.happens && !access->parameter;
        if (command->footprint)
            visit_footprint(command, access, &worst);
        else
            visit_region(command, access, (struct region){access->box, certain}, access->use, &worst);
        if (access->memory->root->backing)
            check_aliased_accesses(command, access);
    }
    if (UNLIKELY(worst.access)) {
        struct race race = race_of(&worst.earlier, &worst.later, worst.access);
        report_race(&race, NULL);
    }
    if (options.features.checksums && command->source.base)
        check_source_has_arrived(command);
}

void retract_accesses(struct command *command)
{
    FOR_EACH_ACCESS (access, command)
        history_retract(access->memory->root, command->moment.stamp);
}

void check_free(struct call *call, struct memory *allocation, const struct command *command)
{
    struct touch pending;
    if (may_have_unseen(UNSEEN_ORDER) || (command && moment_is_blocked(&command->moment)) ||
        !history_find_pending(allocation, command ? &command->moment : NULL, &pending))
        return;
    struct finding *finding = finding_open(call, RULE_SYNC_FREED_IN_USE);
    finding_message(finding, "the %s is freed, but nothing has waited for %s, which uses it", memory_name(allocation),
                    command_name(&pending.origin).text);
    finding_related(finding, pending.origin.site, "that command was enqueued here");
    relate_object(finding, &allocation->object);
    finding_close(finding);
}
