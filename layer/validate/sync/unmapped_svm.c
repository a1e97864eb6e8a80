/* Takes a checksum of coarse-grained SVM whenever neither a command nor a mapping may change it, and compares that at
 * its next use. Only where the host can read it unmapped: on CPU devices, and with a driver that is known to allow it.
 */
#include "validate/sync/unmapped_svm.h"

#include "base/allocate.h"
#include "base/hash.h"
#include "base/thread.h"
#include "call/finding.h"
#include "driver/unseen_effects.h"
#include "history/mapping.h"
#include "host/stack/peek.h"
#include "objects/attachment.h"
#include "objects/svm.h"
#include "report/config/options.h"
#include "validate/api/handle.h"

/* Of a larger allocation, pieces are spread from its first byte to its last. On a GPU each may move a page. */
enum { PIECES_ON_CPU = 256, PIECES_ON_GPU = 4, PIECE_SIZE = 256 };

struct svm_watch {
    struct attachment attachment;
    struct sleeping_lock lock;
    bool is_on_cpu, has_checksum, has_ended;
    size_t pending_commands; /* that may change it */
    uint64_t checksum;
    struct origin unchanged_since;
};

static const struct attachment_kind watch_kind = {sizeof(struct svm_watch), NULL};

/* Waits for one of those commands. */
struct svm_watcher {
    struct stamp_watcher watcher;
    struct memory *allocation; /* held */
    unsigned thread;
    bool was_examined;
};

static uint64_t checksum_of(const struct svm_watch *watch, const struct memory *allocation)
{
    size_t size = size_min(allocation->size, PIECE_SIZE), last = allocation->size - size;
    size_t pieces = size_min(watch->is_on_cpu ? PIECES_ON_CPU : PIECES_ON_GPU, (allocation->size - 1) / PIECE_SIZE + 1);
    uint64_t checksum = 0;
    for (size_t i = 0; i < pieces; i++) {
        size_t offset = i + 1 == pieces ? last : size_max(last / (pieces - 1), PIECE_SIZE) * i;
        const char *piece = (const char *)LOAD(allocation->object.handle) + offset;
        char copy[PIECE_SIZE];
        if (watch->is_on_cpu || peek(copy, piece, size))
            checksum = hash_bytes(watch->is_on_cpu ? piece : copy, size, checksum);
    }
    return checksum;
}

/* An unknown extension may also have freed it. */
static bool may_read(const struct svm_watch *watch, const struct memory *allocation)
{
    return !watch->has_ended && !LOAD(allocation->is_external) && !has_mappings(allocation) &&
           !may_have_unseen(UNSEEN_EVERYTHING & ~(UNSEEN_OBJECTS | UNSEEN_REFERENCES));
}

static void take_checksum(struct svm_watch *watch, const struct memory *allocation)
{
    watch->has_checksum = may_read(watch, allocation);
    if (watch->has_checksum)
        watch->checksum = checksum_of(watch, allocation);
}

void watch_unmapped_svm(struct call *call, struct memory *allocation)
{
    if (!options.features.checksums || !allocation || !call->context || svm_is_fine_grained(allocation))
        return;
    bool is_on_cpu = true;
    for (size_t i = 0; i < call->context->device_count; i++)
        is_on_cpu &=
            !(call->context->devices[i]->limits.type & ~(cl_device_type)(CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_DEFAULT));
    if (!allocation->size || (!is_on_cpu && !call->context->platform->quirks.host_may_read_unmapped_svm))
        return;
    struct svm_watch *watch = attachment_get(&allocation->object, &watch_kind);
    if (watch) {
        watch->is_on_cpu = is_on_cpu;
        watch->unchanged_since = (struct origin){call->api, call_site(call), NULL};
        take_checksum(watch, allocation);
    }
}

static void unwatch_svm(struct memory *allocation)
{
    struct svm_watch *watch = attachment_find(&allocation->object, &watch_kind);
    if (!watch)
        return;
    sleeping_lock_acquire(&watch->lock, LOCK_RANK_MAPPINGS);
    watch->has_ended = true;
    sleeping_lock_release(&watch->lock);
}

static void compare(struct call *call, const char *kernel, struct svm_watch *watch, struct memory *allocation)
{
    sleeping_lock_acquire(&watch->lock, LOCK_RANK_MAPPINGS);
    bool has_changed =
        watch->has_checksum && may_read(watch, allocation) && checksum_of(watch, allocation) != watch->checksum;
    struct origin since = watch->unchanged_since;
    watch->has_ended |= has_changed;
    sleeping_lock_release(&watch->lock);
    if (!has_changed)
        return;
    memory_mark_external(allocation);
    struct finding *finding = finding_open_for_kernel(call, RULE_MAP_UNMAPPED_SVM_WRITTEN, kernel);
    finding_message(finding, "%s is given coarse-grained SVM that the host has written while it was not mapped",
                    call->api);
    finding_related(finding, since.site, "the write came after this %s", since.api);
    if (since.site != allocation->object.created)
        relate_object(finding, &allocation->object);
    finding_note(
        finding,
        "a kernel that reaches it through a stored pointer, without CL_KERNEL_EXEC_INFO_SVM_PTRS, has the same effect");
    finding_close(finding);
}

/* A wait on another thread may have returned before the command reached the driver, so it proves nothing. */
static bool examine(struct stamp_watcher *watcher, struct stamp known, const struct caller *caller)
{
    (void)known, (void)caller;
    struct svm_watcher *own = (struct svm_watcher *)watcher;
    struct svm_watch *watch = attachment_find(&own->allocation->object, &watch_kind);
    own->was_examined = own->thread == thread_number();
    sleeping_lock_acquire(&watch->lock, LOCK_RANK_MAPPINGS);
    if (own->was_examined && --watch->pending_commands == 0)
        take_checksum(watch, own->allocation);
    sleeping_lock_release(&watch->lock);
    return true;
}

static void destroy(struct stamp_watcher *watcher)
{
    struct svm_watcher *own = (struct svm_watcher *)watcher;
    if (!own->was_examined)
        unwatch_svm(own->allocation);
    object_drop(&own->allocation->object);
    free(own);
}

static void await_command(struct command *command, struct svm_watch *watch, struct memory *allocation)
{
    struct origin origin = command_origin(command);
    sleeping_lock_acquire(&watch->lock, LOCK_RANK_MAPPINGS);
    watch->has_checksum = false;
    watch->pending_commands++;
    watch->unchanged_since = origin;
    bool is_wanted = !watch->has_ended && command->moment.stamp.sequence;
    sleeping_lock_release(&watch->lock);
    struct svm_watcher *own = is_wanted ? allocate(1, sizeof *own) : NULL;
    if (!own)
        return;
    object_hold(&allocation->object);
    *own = (struct svm_watcher){{NULL, command->moment.stamp, examine, destroy}, allocation, thread_number(), false};
    stamp_watch(&own->watcher);
}

void check_unmapped_svm(struct command *command)
{
    FOR_EACH_ACCESS (access, command) {
        struct memory *root = access->memory->root;
        struct svm_watch *watch = root->type == MEMORY_SVM ? attachment_find(&root->object, &watch_kind) : NULL;
        if (!watch)
            continue;
        /* An invalid command comes here only after the driver has taken it. */
        if (command->kind != COMMAND_UNMAP && !command->call.is_invalid)
            compare(&command->call, command->kernel, watch, root);
        /* Even a const parameter may be written through a cast. */
        await_command(command, watch, root);
    }
}

void check_freed_unmapped_svm(struct call *call, struct memory *allocation)
{
    struct svm_watch *watch = attachment_find(&allocation->object, &watch_kind);
    if (watch)
        compare(call, NULL, watch, allocation);
    unwatch_svm(allocation);
}
