/* Chooses the rule for a race between commands, and writes its finding. */
#include "validate/sync/race_report.h"

#include "base/sizes.h"
#include "call/finding.h"
#include "report/identity.h"

static bool certainly_meet(const struct touch *a, const struct touch *b)
{
    return regions_certainly_meet(&(struct region){a->box, a->certain}, &(struct region){b->box, b->certain});
}

/* A kernel that may touch more than the other command does may keep to the rest. */
static bool may_keep_apart(const struct touch *touch, const struct touch *other)
{
    return !touch->certain.is_exact && !box_covers(&other->box, &touch->box);
}

/* As with the pieces of a pool. */
static bool may_end_before(const struct touch *touch, const struct touch *other)
{
    return touch->is_open_ended && touch->box.offset < other->box.offset;
}

enum rule race_rule(const struct touch *a, const struct touch *b)
{
    if (certainly_meet(a, b))
        return RULE_SYNC_RACE;
    if (may_end_before(a, b) || may_end_before(b, a))
        return RULE_SYNC_SHARED_ALLOCATION;
    return a->is_writable && b->is_writable ? RULE_SYNC_UNORDERED_KERNELS : RULE_SYNC_POSSIBLE_RACE;
}

const char *use_verb(enum use use)
{
    return use == USE_READ ? "reads" : use == USE_WRITE ? "writes" : "may write";
}

static void explain_doubt(struct finding *finding, const struct touch *a, const struct touch *b)
{
    if (certainly_meet(a, b))
        return;
    if (a->use != USE_WRITE && b->use != USE_WRITE)
        finding_note(finding, "this is in doubt: a kernel may write a parameter unless its source shows otherwise, it "
                              "is const, constant or "
                              "read_only, or its buffer is CL_MEM_READ_ONLY; if it only reads, declare that");
    else if (a->use == USE_MAYBE_WRITE || b->use == USE_MAYBE_WRITE)
        finding_note(finding, "whether the kernel writes or only reads those bytes is in doubt, but either is a race");
    if (may_keep_apart(a, b) || may_keep_apart(b, a))
        finding_note(finding, "whether a kernel touches those very bytes is in doubt; if it keeps to others, give it "
                              "a sub-buffer, or an allocation, of its own");
}

static void suggest_order(struct finding *finding, const struct touch *earlier, const struct touch *later)
{
    const struct sequence *first = earlier->moment.stamp.sequence, *second = later->moment.stamp.sequence;
    bool is_one_queue = LOAD(first->queue) == LOAD(second->queue);
    if (is_one_queue) {
        finding_related(finding, LOAD(first->created), "both are in the out-of-order queue created here");
    } else {
        finding_related(finding, LOAD(first->created), "the earlier command is in another queue, created here");
        finding_created_as(finding, LOAD(second->created), "this command's queue");
    }
    finding_help(finding,
                 earlier->has_event ? "put the event that the earlier %s returns in the wait list of this %s%s"
                                    : "have the earlier %s return an event, put that in the wait list of this %s%s",
                 earlier->origin.api, later->origin.api,
                 is_one_queue ? ", or call clEnqueueBarrierWithWaitList between them (a marker holds nothing back)"
                              : " and flush the earlier queue, or call clFinish on that queue first");
}

void report_race(const struct race *race, const struct site *opened)
{
    const struct touch *earlier = &race->earlier, *later = &race->later;
    /* A race with another kernel, or over another argument, is another mistake. */
    uint64_t variant = hash_string(race->what.text, hash_string(earlier->origin.kernel, 0));
    enum rule rule = race_rule(earlier, later);
    struct finding *finding = race->argument_number
                                  ? finding_open_at_argument(&later->origin, rule, race->argument_number - 1, variant)
                                  : finding_open_at(&later->origin, rule, variant);
    if (!finding)
        return;
    size_t first = size_max(earlier->box.offset, later->box.offset) - race->base;
    size_t last = size_min(earlier->end, later->end) - 1 - race->base;
    finding_message(finding, "%s %s %s, and nothing orders it after %s, which %s it", command_name(&later->origin).text,
                    use_verb(later->use), race->what.text, command_name(&earlier->origin).text, use_verb(earlier->use));
    finding_related(finding, earlier->origin.site, "the earlier %s was enqueued here",
                    command_name(&earlier->origin).text);
    finding_related(finding, opened, "a user event that held one back was set here, with no wait for the other");
    suggest_order(finding, earlier, later);
    finding_created(finding, race->created, "memory");
    finding_note(finding, "they meet within its bytes %zu to %zu", first, last);
    explain_doubt(finding, earlier, later);
    finding_about_command(finding, earlier->moment.stamp);
    finding_about_command(finding, later->moment.stamp);
    finding_close(finding);
}
