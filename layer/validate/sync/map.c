/* Checks maps, unmaps and commands against the regions that are mapped. */
#include "validate/sync/map.h"

#include "base/thread.h"
#include "call/finding.h"
#include "driver/unseen_effects.h"
#include "history/backing.h"
#include "history/transfer.h"
#include "host/stack/binding.h"
#include "objects/svm.h"
#include "report/config/options.h"
#include "validate/api/handle.h"
#include "validate/api/memory_flags.h"
#include "validate/sync/map_overrun.h"
#include "validate/sync/unmapped_svm.h"

/* An access that is compared with the mappings. */
struct attempt {
    struct command *command;
    const struct access *access;
    bool looks_further; /* for a mapping that starts past the pointer that a kernel was given */
};

/* The limits hold when a command runs, and a map behind a user event may run after it. */
static bool is_in_the_way(struct mapping *mapping, void *data)
{
    const struct attempt *attempt = data;
    bool is_further = access_is_open_ended(attempt->access) && mapping->box.offset > attempt->access->box.offset;
    return is_further == attempt->looks_further && (!mapping->was_blocked || stamp_is_complete(mapping->stamp) ||
                                                    moment_follows(&attempt->command->moment, mapping->stamp));
}

static struct mapping_target mapped_at(const struct memory *memory, const void *pointer)
{
    return (struct mapping_target){memory, pointer, true};
}

static struct mapping_target mapped_around(const struct memory *memory, const void *pointer)
{
    return (struct mapping_target){memory, pointer, false};
}

static struct mapping_target mapped_anywhere(const struct memory *memory)
{
    return (struct mapping_target){memory, NULL, false};
}

/* opencl.hpp's SVM allocator maps all that it allocates, behind the program's back, and frees it as it is. Without
 * debug information, any map of SVM for writing may be one of those. */
static COLD bool may_be_allocators(const struct memory *memory, const struct mapping *mapping)
{
    return memory->object.kind == OBJECT_SVM && mapping->writes && site_may_be_in_binding(mapping->origin.site);
}

static void describe(struct finding *finding, const struct origin *origin, const char *verb, const char *what,
                     const struct mapping *mapping)
{
    finding_message(finding, "%s %s %s while bytes %zu to %zu are mapped for %s", command_name(origin).text, verb, what,
                    mapping->box.offset, box_end(&mapping->box) - 1, mapping->writes ? "writing" : "reading");
    finding_related(finding, mapping->origin.site, "they were mapped here");
}

static enum rule rule_for(enum use use, const struct mapping *mapping)
{
    return use == USE_MAYBE_WRITE && !mapping->writes ? RULE_MAP_MAYBE_WRITTEN : RULE_MAP_IN_USE;
}

static const char *verb_for(enum use use, const struct mapping *mapping)
{
    return mapping->writes ? "uses" : use == USE_MAYBE_WRITE ? "may write" : "writes";
}

static COLD void report_in_the_way(struct command *command, const struct attempt *attempt,
                                   const struct mapping *mapping)
{
    const struct access *access = attempt->access;
    bool is_map = command->kind == COMMAND_MAP;
    if (is_map && may_be_allocators(access->memory, mapping))
        return;
    enum rule rule = is_map                   ? RULE_MAP_OVERLAP
                     : attempt->looks_further ? RULE_SYNC_SHARED_ALLOCATION
                                              : rule_for(access->use, mapping);
    struct origin origin = command_origin(command);
    struct finding *finding =
        access->parameter ? finding_open_for_argument(&command->call, rule, command->kernel, access->parameter->index)
                          : finding_open_for_kernel(&command->call, rule, command->kernel);
    if (!finding)
        return;
    describe(finding, &origin, is_map ? "maps for writing" : verb_for(access->use, mapping), access_name(access).text,
             mapping);
    finding_close(finding);
}

static bool note_conflicting_command(struct mapping *mapping, void *data)
{
    const struct attempt *attempt = data;
    if (is_in_the_way(mapping, data))
        mapping->conflicting_command = (struct conflicting_command){
            command_origin(attempt->command), attempt->command->moment.stamp, attempt->access->use};
    return false;
}

static void check_access(struct command *command, const struct access *access)
{
    bool is_map = command->kind == COMMAND_MAP, writes = access->use != USE_READ;
    if (is_map && (!writes || moment_is_blocked(&command->moment)))
        return;
    enum mapping_kinds kinds = writes && !is_map ? ALL_MAPPINGS : WRITING_MAPPINGS;
    struct memory *root = access->memory->root;
    struct attempt near = {command, access, false}, far = {command, access, true};
    struct mapping mapping;
    if (moment_is_blocked(&command->moment))
        mapping_find_overlapping(root, &access->box, kinds, note_conflicting_command, &near, NULL);
    else if (mapping_find_overlapping(root, &access->box, kinds, is_in_the_way, &near, &mapping))
        report_in_the_way(command, &near, &mapping);
    else if (access_is_open_ended(access) &&
             mapping_find_overlapping(root, &access->box, kinds, is_in_the_way, &far, &mapping))
        report_in_the_way(command, &far, &mapping);
}

/* A command behind a user event could have waited for the unmap, but not if the unmap waits for it. */
static void check_conflicting_command(struct command *unmap, const struct mapping *mapping)
{
    const struct conflicting_command *conflicting_command = &mapping->conflicting_command;
    if (stamp_is_complete(conflicting_command->stamp) || !moment_follows(&unmap->moment, conflicting_command->stamp))
        return;
    struct finding *finding =
        finding_open_at(&conflicting_command->origin, rule_for(conflicting_command->use, mapping), 0);
    if (!finding)
        return;
    describe(finding, &conflicting_command->origin, verb_for(conflicting_command->use, mapping),
             access_name(unmap->accesses).text, mapping);
    finding_related(finding, call_site(&unmap->call),
                    "the unmap here is ordered after it, whenever its user event is set");
    finding_close(finding);
}

void check_mappings(struct command *command)
{
    if (UNLIKELY(options.features.checksums)) {
        note_commands_near_mappings(command);
        check_unmapped_svm(command);
    }
    if (UNLIKELY(command->unmapped))
        check_conflicting_command(command, command->unmapped);
    FOR_EACH_ACCESS (access, command) {
        struct memory *root = access->memory->root;
        if (LIKELY(!has_mappings(root)))
            continue;
        if (command->kind != COMMAND_UNMAP && !access->is_host_side && !may_have_unseen(UNSEEN_MAPPINGS))
            check_access(command, access);
        if (access->use != USE_READ)
            mappings_expect_change(root, &access->box);
    }
}

static void await_contents(struct command *command, struct memory *root, const void *pointer)
{
    struct transfer *transfer = transfer_create(TRANSFER_MAPPING, command->moment.stamp);
    if (!transfer)
        return;
    object_hold(&root->object);
    transfer->memory = root;
    transfer->base = pointer;
    transfer->thread = thread_number();
    stamp_watch(&transfer->watcher);
}

void record_mapping(struct command *command, const void *pointer, struct box host_box)
{
    if (!command->access_count || !command->moment.stamp.sequence) {
        unseen_effects_add_because(UNSEEN_MAPPINGS | UNSEEN_CONTENTS, "a mapping could not be recorded");
        return;
    }
    const struct access *access = command->accesses;
    struct memory *root = access->memory->root;
    struct mapping other, mapping = {.memory = access->memory,
                                     .pointer = pointer,
                                     .host_box = host_box,
                                     .box = access->box,
                                     .writes = access->use != USE_READ,
                                     .origin = command_origin(command),
                                     .stamp = command->moment.stamp,
                                     .was_blocked = moment_is_blocked(&command->moment)};
    if (options.features.checksums) {
        expect_change(CHANGE_BY_MAP, (struct change){.box = box_at(pointer, host_box), .stamp = command->moment.stamp});
        mapping.mark = change_mark_now();
    }
    /* Drivers do not count the maps of SVM, so one unmap may end them all. */
    if (access->memory->object.kind == OBJECT_SVM && mapping_remove(mapped_at(access->memory, pointer), &other))
        mapping.repeats = other.repeats + 1;
    /* Where the host owns the memory, it may have other ways to it. */
    mapping.wants_checksum = options.features.checksums && !mapping.writes && !svm_is_fine_grained(root) &&
                             !(root->backing && LOAD(root->backing->has_aliases)) &&
                             !mapping_find_overlapping(root, &access->box, WRITING_MAPPINGS, NULL, NULL, NULL);
    if (options.features.checksums && !svm_is_fine_grained(root))
        plan_overrun_check(command, &mapping);
    if (!svm_is_fine_grained(access->memory))
        mapping_add(root, &mapping);
    if (mapping.wants_checksum || mapping.after.size)
        await_contents(command, root, pointer);
}

static COLD void report_not_mapped(struct call *call, struct memory *memory, const void *pointer)
{
    struct mapping near;
    struct finding *finding = finding_open(call, RULE_MAP_NOT_MAPPED);
    finding_message(finding, "%s is given %p, where the %s is not mapped", call->api, pointer, memory_name(memory));
    if (pointer && mapping_find(mapped_around(memory, pointer), &near)) {
        finding_related(finding, near.origin.site, "that is %td bytes into the mapping made here",
                        (const char *)pointer - near.pointer);
        finding_help(finding, "pass the pointer that the map returned, unchanged");
    } else if (mapping_find(mapped_anywhere(memory), &near)) {
        finding_related(finding, near.origin.site, "it was mapped here, at %p", (const void *)near.pointer);
    } else {
        finding_note(finding, "it has no mapping: it was never mapped, or has been unmapped already");
    }
    relate_object(finding, &memory->object);
    finding_close(finding);
}

static void check_unchanged(struct call *call, const struct mapping *mapping)
{
    uint64_t checksum = 0;
    /* Pinned memory that is mapped for reading is commonly made the destination of reads. */
    if (!mapping->has_checksum || may_have_unseen(UNSEEN_CONTENTS) ||
        may_have_changed(CHANGE_BY_TRANSFER, box_at(mapping->pointer, mapping->host_box), mapping->mark) ||
        !checksum_box(mapping->pointer, &mapping->host_box, &checksum) || checksum == mapping->checksum)
        return;
    struct finding *finding = finding_open(call, RULE_MAP_READ_ONLY_WRITTEN);
    finding_message(finding, "the host has written to memory that was mapped with CL_MAP_READ only");
    finding_related(finding, mapping->origin.site, "it was mapped here");
    finding_close(finding);
}

/* A mapping of no bytes conflicts with nothing. */
static void await_optional_unmap(const struct mapping *ended, unsigned repeats)
{
    struct mapping rest = {.memory = ended->memory,
                           .pointer = ended->pointer,
                           .box.offset = ended->box.offset,
                           .origin = ended->origin,
                           .repeats = repeats};
    mapping_add(ended->memory->root, &rest);
}

bool command_unmaps(struct command *command, struct memory *memory, const void *pointer, struct mapping *taken)
{
    command->kind = COMMAND_UNMAP;
    if (!memory || svm_is_fine_grained(memory))
        return false;
    if (!pointer || !mapping_remove(mapped_at(memory, pointer), taken)) {
        if (!may_have_unseen(UNSEEN_MAPPINGS))
            report_not_mapped(&command->call, memory, pointer);
        /* The mapping that was meant is not held against the program again. */
        if (pointer && mapping_remove(mapped_around(memory, pointer), taken))
            await_optional_unmap(taken, taken->repeats);
        return false;
    }
    if (taken->repeats)
        await_optional_unmap(taken, taken->repeats - 1);
    check_unchanged(&command->call, taken);
    check_overrun(&command->call, taken);
    /* The host memory of a CL_MEM_USE_HOST_PTR object stays the program's. */
    if (options.features.checksums && !memory->root->backing)
        expect_change(CHANGE_BY_UNMAP, (struct change){.box = box_at(pointer, taken->host_box)});
    struct box box = taken->box;
    command->unmapped = taken;
    box.offset -= memory->offset;
    command_add_access(command, memory, box, taken->writes ? USE_WRITE : USE_READ);
    return true;
}

void check_released_unmapped(struct call *call, struct memory *memory)
{
    struct mapping mapping;
    bool is_silent = may_have_unseen(UNSEEN_MAPPINGS);
    if (memory->type == MEMORY_SVM)
        check_freed_unmapped_svm(call, memory);
    while (mapping_remove(mapped_anywhere(memory), &mapping)) {
        if (is_silent || box_is_empty(&mapping.box) || may_be_allocators(memory, &mapping))
            continue;
        is_silent = true;
        struct finding *finding = finding_open(call, RULE_MAP_RELEASED);
        finding_message(finding, "the %s is %s while it is mapped", memory_name(memory),
                        memory->object.kind == OBJECT_SVM ? "freed" : "released");
        finding_related(finding, mapping.origin.site, "it was mapped here");
        finding_close(finding);
    }
}

enum use command_maps(struct command *command, cl_map_flags flags)
{
    command->kind = COMMAND_MAP;
    check_map_flags(&command->call, flags);
    /* No flags at all is taken for both. */
    return flags == CL_MAP_READ ? USE_READ : USE_WRITE;
}

void check_host_may_map(struct call *call, const struct memory *memory, cl_map_flags flags)
{
    if (memory)
        check_host_access(call, memory, flags & CL_MAP_READ, flags & (CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION));
}
