/* Remembers a buffer's latest result until it is read, and notes one that is overwritten or released instead. */
#include "validate/launch/unread.h"

#include "call/finding.h"
#include "driver/unseen_effects.h"
#include "objects/attachment.h"
#include "validate/footprint/access.h"

/* Threads that use one buffer at the same time may mix these up, which can only cost or cause a note. */
struct result {
    struct attachment attachment;
    _Atomic(const char *) kernel; /* NULL once it has been read */
    _Atomic(const char *) api;
    _Atomic(const struct site *) site;
    _Atomic size_t start, end; /* within the root */
    atomic_uint refusals;      /* their count at the launch */
    atomic_bool was_ever_read;
};

static atomic_uint refusals;

void forgive_unread_results(void)
{
    refusals++;
}

/* The host, or another API, can read other memory without a command. */
static bool is_only_read_by_commands(const struct memory *root)
{
    return root->object.kind == OBJECT_MEMORY && !(root->flags & (CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR)) &&
           !LOAD(root->is_external) && !(root->image && root->image->has_mipmaps);
}

static struct finding *open_lost_result(const struct result *result, const struct memory *root, enum rule rule)
{
    struct origin launch = {LOAD(result->api), LOAD(result->site), LOAD(result->kernel)};
    bool is_lost = launch.kernel && LOAD(result->refusals) == LOAD(refusals) && !may_have_unseen(UNSEEN_CONTENTS);
    struct finding *finding = is_lost ? finding_open_at(&launch, rule, 0) : NULL;
    finding_message(finding, "nothing reads what kernel '%s' writes to the %s before ", launch.kernel,
                    memory_name(root));
    return finding;
}

/* The last step of an iteration often leaves one of its buffers unread, so an earlier read is enough. */
static void check_was_read(struct attachment *attachment, struct object *object)
{
    const struct result *result = CONTAINER_OF(attachment, struct result, attachment);
    if (LOAD(result->was_ever_read))
        return;
    struct finding *finding = open_lost_result(result, (const struct memory *)object, RULE_MEMORY_RESULT_UNREAD);
    finding_message(finding, "that is released");
    finding_related(finding, LOAD(object->released), "it is released here");
    finding_close(finding);
}

static const struct attachment_kind result_kind = {sizeof(struct result), check_was_read};

static COLD void report_overwritten(struct command *command, const struct result *result, const struct memory *root)
{
    struct origin origin = command_origin(command);
    struct finding *finding = open_lost_result(result, root, RULE_MEMORY_RESULT_OVERWRITTEN);
    if (!finding)
        return;
    finding_message(finding, "%s overwrites it", command_name(&origin).text);
    finding_related(finding, origin.site, "it is overwritten here");
    finding_created(finding, root->object.created, memory_name(root));
    finding_close(finding);
}

static bool may_read(const struct command *command, const struct access *access)
{
    const struct parameter_footprint *footprint = footprint_of_access(command, access);
    if (footprint)
        return footprint->reads.count;
    return access->use != USE_WRITE || command->kind == COMMAND_MAP || command->kind == COMMAND_UNMAP ||
           moment_is_blocked(&command->moment);
}

/* A kernel that is launched again, as in a benchmark, replaces its own result on purpose. */
static bool overwrites(const struct command *command, const struct access *access, const struct result *result)
{
    const struct parameter_footprint *footprint = footprint_of_access(command, access);
    struct region region = {access->box, ALL_CERTAIN};
    if (footprint && (!footprint->writes.count || command->kernel == LOAD(result->kernel)))
        return false;
    if (footprint)
        region = region_of_access(access, footprint->writes.regions);
    struct box certain = region_certain_box(&region);
    struct box old = box_of_range(LOAD(result->start), LOAD(result->end) - LOAD(result->start));
    return box_covers(&certain, &old);
}

/* Memory that a kernel writes and then reads, or counts in, may be its scratch space. */
static bool leaves_result(const struct command *command, const struct access *access)
{
    const struct parameter_footprint *footprint = footprint_of_access(command, access);
    return footprint && footprint->writes.count && footprint->writes.certain && !footprint->writes.certain->is_atomic &&
           (!footprint->reads.count || box_is_empty(&footprint->first_writes)) &&
           is_only_read_by_commands(access->memory->root) && !moment_is_blocked(&command->moment);
}

static void record_result(struct command *command, const struct access *access, struct result *result)
{
    const struct traffic *writes = &footprint_of_access(command, access)->writes;
    size_t start = SIZE_MAX, end = 0;
    for (size_t i = 0; i < writes->count; i++) {
        struct box box = region_of_access(access, &writes->regions[i]).box;
        start = size_min(start, box.offset);
        end = size_max(end, box_end(&box));
    }
    STORE(result->start, start);
    STORE(result->end, end);
    STORE(result->refusals, LOAD(refusals));
    STORE(result->api, command->call.api);
    STORE(result->site, call_site(&command->call));
    STORE(result->kernel, command->kernel);
}

void track_results(struct command *command)
{
    FOR_EACH_ACCESS (access, command) {
        struct result *result = attachment_find(&access->memory->root->object, &result_kind);
        if (result && LOAD(result->kernel) && may_read(command, access)) {
            STORE(result->kernel, NULL);
            STORE(result->was_ever_read, true);
        }
    }
    FOR_EACH_ACCESS (access, command) {
        struct memory *root = access->memory->root;
        if (access->use == USE_READ)
            continue;
        struct result *result = attachment_find(&root->object, &result_kind);
        if (result && LOAD(result->kernel) && overwrites(command, access, result)) {
            report_overwritten(command, result, root);
            STORE(result->kernel, NULL);
        }
        if (leaves_result(command, access) && (result || (result = attachment_get(&root->object, &result_kind))))
            record_result(command, access, result);
    }
}
