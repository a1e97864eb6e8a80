#include "validate/sync/transfers.h"

#include "base/allocate.h"
#include "call/finding.h"
#include "driver/unseen_effects.h"
#include "history/backing.h"
#include "report/config/options.h"
#include "validate/api/handle.h"

static struct transfer *prepare(struct command *command, enum transfer_kind kind, const struct host_access *access,
                                struct transfer *others)
{
    struct transfer *transfer = allocate(1, sizeof *transfer);
    if (!transfer)
        return others;
    *transfer = (struct transfer){.next = others,
                                  .kind = kind,
                                  .stamp = command->moment.stamp,
                                  .origin = command_origin(command),
                                  .generation = process_generation,
                                  .base = access->base,
                                  .box = access->box};
    if (options.features.host_lifetimes)
        transfer->lifetime = lifetime_of(&command->call.caller, access->base);
    if (!options.features.checksums)
        return transfer;
    transfer->mark = change_mark_now();
    /* Behind a user event the data is often filled in later. */
    if (kind == TRANSFER_FROM_HOST && !moment_is_blocked(&command->moment))
        transfer_watch_source(transfer);
    return transfer;
}

static struct transfer *prepare_backings(struct command *command, struct transfer *others)
{
    FOR_EACH_ACCESS (access, command) {
        struct memory *root = access->memory->root;
        bool is_needed = root->backing && !access_is_formal(command, access);
        struct transfer *transfer = is_needed ? allocate(1, sizeof *transfer) : NULL;
        if (!transfer)
            continue;
        *transfer = (struct transfer){.next = others,
                                      .kind = TRANSFER_BACKING,
                                      .stamp = command->moment.stamp,
                                      .origin = command_origin(command),
                                      .memory = root,
                                      .lifetime = root->backing->lifetime};
        object_hold(&root->object);
        others = transfer;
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

struct transfer *prepare_transfers(struct command *command)
{
    bool has_checksums = options.features.checksums;
    struct transfer *transfers = NULL;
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

void start_transfers(struct transfer *transfers)
{
    for (struct transfer *next; transfers; transfers = next) {
        next = transfers->next;
        sequence_add_transfer(transfers);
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

void check_completion(struct call *call, const struct moment *moment)
{
    struct transfer *broken = moment_complete(moment, call ? &call->caller : NULL);
    for (const struct transfer *transfer = broken; transfer; transfer = transfer->next)
        report_broken(transfer, call);
    transfers_free(broken);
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
    finding_related(finding, root->object.created, "the %s was created here", memory_name(root));
    finding_related(finding, freed_at, "its host memory was freed here");
    finding_close(finding);
}

void report_unawaited_reads(void)
{
    struct transfer *transfers = sequences_take_transfers();
    for (struct transfer *transfer = transfers; transfer && !may_have_unseen(UNSEEN_ORDER); transfer = transfer->next) {
        if (transfer->kind != TRANSFER_TO_HOST || transfer->generation != process_generation)
            continue;
        struct finding *finding = finding_open_at(&transfer->origin, RULE_SYNC_READ_NOT_AWAITED, 0);
        finding_message(finding,
                        "the program never waited for this non-blocking %s, so it cannot know that the data arrived",
                        transfer->origin.api);
        finding_close(finding);
    }
    transfers_free(transfers);
}
