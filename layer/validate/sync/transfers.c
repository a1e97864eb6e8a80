/* Reports host memory that was freed or changed while a command was still using it. */
#include "validate/sync/transfers.h"

#include "call/finding.h"
#include "driver/unseen_effects.h"
#include "history/backing.h"
#include "report/config/options.h"
#include "validate/api/handle.h"

static struct stamp_watcher *prepare(struct command *command, enum transfer_kind kind, const struct host_access *access,
                                     struct stamp_watcher *others)
{
    struct transfer *transfer = transfer_create(kind, command->moment.stamp);
    if (!transfer)
        return others;
    transfer->watcher.next = others;
    transfer->origin = command_origin(command);
    transfer->generation = process_generation;
    transfer->base = access->base;
    transfer->box = access->box;
    if (options.features.host_lifetimes)
        transfer->lifetime = lifetime_of(&command->call.caller, access->base);
    if (!options.features.checksums)
        return &transfer->watcher;
    transfer->mark = change_mark_now();
    /* Behind a user event the data is often filled in later. */
    if (kind == TRANSFER_FROM_HOST && !moment_is_blocked(&command->moment))
        transfer_watch_source(transfer);
    return &transfer->watcher;
}

static struct stamp_watcher *prepare_backings(struct command *command, struct stamp_watcher *others)
{
    FOR_EACH_ACCESS (access, command) {
        struct memory *root = access->memory->root;
        bool is_needed = root->backing && !access_is_formal(command, access);
        struct transfer *transfer = is_needed ? transfer_create(TRANSFER_BACKING, command->moment.stamp) : NULL;
        if (!transfer)
            continue;
        transfer->watcher.next = others;
        transfer->origin = command_origin(command);
        transfer->memory = root;
        transfer->lifetime = root->backing->lifetime;
        object_hold(&root->object);
        others = &transfer->watcher;
    }
    return others;
}

static void expect_arrival(struct command *command)
{
    struct change change = {.box = box_at(command->destination.base, command->destination.box),
                            .stamp = command->moment.stamp,
                            .has_event = command->application_event,
                            .mark = change_mark_now()};
    if (!moment_is_blocked(&command->moment))
        change.origin = command_origin(command);
    expect_change(CHANGE_BY_TRANSFER, change);
}

struct stamp_watcher *prepare_transfers(struct command *command)
{
    bool has_checksums = options.features.checksums;
    struct stamp_watcher *transfers = NULL;
    if (!command->moment.stamp.sequence)
        return NULL;
    if (has_checksums && !command->blocking)
        transfers = prepare_backings(command, transfers);
    if (command->source.base && has_checksums && !command->blocking)
        transfers = prepare(command, TRANSFER_FROM_HOST, &command->source, transfers);
    if (command->destination.base && has_checksums)
        expect_arrival(command);
    if (command->destination.base && !command->blocking)
        transfers = prepare(command, TRANSFER_TO_HOST, &command->destination, transfers);
    return transfers;
}

void start_transfers(struct stamp_watcher *transfers)
{
    for (struct stamp_watcher *next; transfers; transfers = next) {
        next = transfers->next;
        stamp_watch(transfers);
    }
}

static const char *lifetime_end_text(enum lifetime_state state)
{
    return state == LIFETIME_FREED ? "was freed" : state == LIFETIME_OUT_OF_SCOPE ? "went out of scope" : "was changed";
}

static struct finding *open_broken_backing(const struct transfer *transfer)
{
    /* A destructor callback tells the program when the commands are over. */
    if (transfer->memory->has_destructor || atomic_exchange(&transfer->memory->has_lost_backing, true))
        return NULL;
    struct finding *finding = finding_open_at(&transfer->origin, RULE_SYNC_BACKING_GONE, 0);
    finding_message(finding,
                    "%s uses a CL_MEM_USE_HOST_PTR object whose host memory %s before the program knew that the "
                    "command was complete",
                    command_name(&transfer->origin).text, lifetime_end_text(transfer->lifetime_state));
    finding_help(finding, "a release does not wait: wait for the command before the memory goes, or free it in a "
                          "callback given to clSetMemObjectDestructorCallback");
    return finding;
}

static struct finding *open_broken_transfer(const struct transfer *transfer)
{
    bool is_gone = transfer->lifetime_state != LIFETIME_ALIVE_OR_UNKNOWN;
    struct finding *finding =
        finding_open_at(&transfer->origin, is_gone ? RULE_SYNC_HOST_MEMORY_GONE : RULE_SYNC_SOURCE_CHANGED, 0);
    finding_message(finding, "the %s of this non-blocking %s %s before the program knew that the command was complete",
                    transfer->kind == TRANSFER_FROM_HOST ? "source" : "destination", transfer->origin.api,
                    lifetime_end_text(transfer->lifetime_state));
    return finding;
}

static void report_broken(const struct transfer *transfer, struct call *call)
{
    struct finding *finding =
        transfer->kind == TRANSFER_BACKING ? open_broken_backing(transfer) : open_broken_transfer(transfer);
    finding_related(finding, transfer->freed_at, "it was freed here");
    if (finding && call)
        finding_related(finding, call_site(call), "the program only learned of its completion here, from %s",
                        call->api);
    finding_close(finding);
}

static void complete(struct call *call, const struct moment *moment, bool is_polled)
{
    struct completion completion = {call ? &call->caller : NULL, is_polled, NULL};
    moment_complete(moment, &completion);
    for (const struct stamp_watcher *watcher = completion.faulty; watcher; watcher = watcher->next)
        report_broken((const struct transfer *)watcher, call);
    stamp_watchers_destroy(completion.faulty);
}

void check_completion(struct call *call, const struct moment *moment)
{
    complete(call, moment, false);
}

void check_polled_completion(struct call *call, const struct moment *moment)
{
    complete(call, moment, true);
}

void check_backing(struct call *call, struct memory *root)
{
    struct backing *backing = root->backing;
    const struct site *freed_at = NULL;
    if (!backing || !options.features.host_lifetimes)
        return;
    enum lifetime_state state = lifetime_state_now(&backing->lifetime, &call->caller, &freed_at);
    if (state == LIFETIME_ALIVE_OR_UNKNOWN || atomic_exchange(&root->has_lost_backing, true))
        return;
    struct finding *finding = finding_open(call, RULE_SYNC_BACKING_GONE);
    finding_message(finding, "%s is given a CL_MEM_USE_HOST_PTR %s whose host memory %s while it was alive", call->api,
                    memory_name(root), lifetime_end_text(state));
    finding_created(finding, root->object.created, memory_name(root));
    finding_related(finding, freed_at, "its host memory was freed here");
    finding_close(finding);
}

void report_unawaited_reads(void)
{
    struct stamp_watcher *watchers = stamp_watchers_take_all();
    for (struct stamp_watcher *watcher = watchers; watcher && !may_have_unseen(UNSEEN_ORDER); watcher = watcher->next) {
        const struct transfer *transfer = (const struct transfer *)watcher;
        if (transfer->kind != TRANSFER_TO_HOST || transfer->generation != process_generation)
            continue;
        struct finding *finding = finding_open_at(&transfer->origin, RULE_SYNC_READ_NOT_AWAITED, 0);
        finding_message(finding,
                        "the program never waited for this non-blocking %s, so it cannot know that the data arrived",
                        transfer->origin.api);
        finding_close(finding);
    }
    stamp_watchers_destroy(watchers);
}
