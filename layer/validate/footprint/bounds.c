/* Says which access leaves its object and by how much, and guesses at the cause. */
#include "validate/footprint/bounds.h"

#include "base/allocate.h"
#include "base/text.h"
#include "validate/api/handle.h"
#include "validate/footprint/describe.h"
#include "validate/footprint/footprint.h"

#include <inttypes.h>

enum object_class { CLASS_MEMORY, CLASS_LOCAL, CLASS_NULL, CLASS_ARRAY };

/* Offsets count from the kernel's pointer. */
struct overrun {
    struct finding *finding;
    const struct signature *signature;
    const struct argument *arguments;
    const struct footprint *footprint;
    const struct body_access *access;
    enum object_class class;
    const struct memory *memory;
    const char *name;
    int64_t element_size, start, end, limit;
    bool is_before;
    bool *is_in_offset, *is_in_condition; /* for each term */
};

/* The terms that one is made of. The caller frees it. */
static bool *mark_parts(const struct kernel_body *body, term_id root)
{
    const struct term *terms = body_terms(body);
    bool *is_part = allocate(body->term_count, sizeof *is_part);
    for (term_id id = root + 1; is_part && id-- > 0;) {
        is_part[id] |= id == root;
        for (int i = 0; is_part[id] && terms[id].kind >= TERM_ITERATIONS && i < 3; i++)
            is_part[terms[id].operands[i]] = true;
    }
    return is_part;
}

static bool offset_uses(const struct overrun *overrun, enum work_item_function function)
{
    const struct kernel_body *body = overrun->footprint->body;
    for (term_id id = 0; id < body->term_count; id++) {
        if (overrun->is_in_offset[id] && body_terms(body)[id].kind == TERM_WORK_ITEM &&
            body_terms(body)[id].value == function)
            return true;
    }
    return false;
}

/* Names the arguments that decide how far the access goes. Returns one that guards it and has this value, or NULL. */
static const char *note_arguments(const struct overrun *overrun, int64_t suspect)
{
    const struct kernel_body *body = overrun->footprint->body;
    const struct term *terms = body_terms(body);
    const struct interval *values = overrun->footprint->key->intervals + body->parameter_count;
    const char *found = NULL;
    struct text list = {0};
    for (term_id id = FIRST_INPUT; id < body->term_count && term_is_input(&terms[id]); id++) {
        struct interval value = values[id - FIRST_INPUT];
        const char *name = body_string(body, body_objects(body)[terms[id].index].name);
        if (terms[id].kind != TERM_ARGUMENT || !interval_is_single(value) ||
            !(overrun->is_in_offset[id] || overrun->is_in_condition[id]))
            continue;
        bool is_member = LOAD(overrun->arguments[terms[id].index].size) > terms[id].type.bits / 8U;
        text_printf(&list, "%s%s'%s' is %" PRId64, list.length ? ", " : "", is_member ? "a member of " : "", name,
                    value.low);
        found = overrun->is_in_condition[id] && value.low == suspect ? name : found;
    }
    if (list.length)
        finding_note(overrun->finding, "in this launch %s", text_string(&list));
    text_free(&list);
    return found;
}

static void help_with_range(const struct overrun *overrun, const char *guard_in_bytes)
{
    struct finding *finding = overrun->finding;
    const struct term *terms = body_terms(overrun->footprint->body);
    unsigned guarded = terms[overrun->access->condition].variables, varying = terms[overrun->access->offset].variables;
    int64_t elements = overrun->limit / overrun->element_size;
    bool is_one_too_far = overrun->end <= overrun->limit + overrun->element_size;
    if (guard_in_bytes && overrun->element_size > 1)
        finding_help(finding, "'%s' is the size in bytes; pass the number of elements, %" PRId64, guard_in_bytes,
                     elements);
    else if (offset_uses(overrun, ITEM_GROUP_ID) && !offset_uses(overrun, ITEM_LOCAL_ID))
        finding_help(finding, "allocate for every work-group, and round their number up as the global size is");
    else if (is_one_too_far)
        finding_help(finding, "the index goes one too far: look for a <= that should be <, or a neighbour of the "
                              "last element");
    else if (varying & ID_VARIABLES && !(varying >> VARIABLE_COUNTER) && !(guarded & ID_VARIABLES))
        finding_help(finding,
                     "the range is larger than the data: pass the number of elements and %s, or allocate "
                     "for the whole range",
                     advice_for_extra_items(overrun->signature));
    else
        finding_help(finding,
                     "allocate %" PRId64 " bytes, or check the values and the order of the sizes that the "
                     "kernel is given",
                     overrun->end);
}

/* Whether it has about as many bytes as it needs elements. */
static bool is_sized_in_elements(const struct overrun *overrun)
{
    int64_t needed = (overrun->end + overrun->element_size - 1) / overrun->element_size;
    return overrun->element_size > 1 && needed <= overrun->limit && overrun->limit - needed <= needed / 8;
}

static void help(const struct overrun *overrun)
{
    struct finding *finding = overrun->finding;
    const char *guard_in_bytes = note_arguments(overrun, overrun->limit);
    if (overrun->class == CLASS_NULL)
        finding_help(finding, "give it a buffer, or test the pointer in the kernel");
    else if (overrun->is_before)
        finding_help(finding, "the index is negative: leave out or clamp the neighbours of the first element, or "
                              "check the offset that the kernel is given");
    else if (overrun->class == CLASS_ARRAY && offset_uses(overrun, ITEM_LOCAL_ID))
        finding_help(finding, "make the array large enough for the work-group, or launch smaller groups");
    else if (overrun->class == CLASS_ARRAY)
        finding_help(finding, "make the array larger, or keep the index below its length");
    else if (is_sized_in_elements(overrun))
        finding_help(finding, "its size is given in bytes: multiply %" PRId64 " by the %" PRId64 " bytes of an element",
                     overrun->limit, overrun->element_size);
    else if (overrun->class == CLASS_LOCAL)
        finding_help(finding, "reserve %" PRId64 " bytes for each work-group, or launch smaller groups", overrun->end);
    else
        help_with_range(overrun, guard_in_bytes);
}

static void write_message(const struct overrun *overrun, struct interval extent)
{
    struct finding *finding = overrun->finding;
    uint32_t index = overrun->access->object;
    finding_message(finding, "kernel '%s' %s ", overrun->signature->name, access_verb(overrun->access));
    if (overrun->class == CLASS_NULL) {
        finding_message(finding, "through argument %u '%s', which is NULL", index, overrun->name);
        return;
    }
    finding_message(finding, "%s of the %" PRId64 "-byte ", overrun->is_before ? "before the start" : "past the end",
                    extent.high - extent.low);
    if (overrun->class == CLASS_ARRAY)
        finding_message(finding, "array '%s'", overrun->name);
    else
        finding_message(finding, "%s of argument %u '%s'",
                        overrun->class == CLASS_LOCAL ? "local memory" : memory_name(overrun->memory), index,
                        overrun->name);
    if (overrun->is_before)
        finding_message(finding, ", at byte %" PRId64, overrun->start - extent.low);
    else
        finding_message(finding, ", and would need %" PRId64 " bytes", overrun->end - extent.low);
}

static void relate_places(const struct overrun *overrun, const struct launch *launch)
{
    struct finding *finding = overrun->finding;
    const struct footprint *footprint = overrun->footprint;
    int64_t farthest = overrun->is_before ? overrun->start - overrun->element_size + 1 : overrun->end - 1;
    int64_t elements = overrun->limit / overrun->element_size;
    relate_access(finding, overrun->signature, overrun->access,
                  "in %s, %s %s element %" PRId64 ", but '%s' has %" PRId64 " element%s",
                  witness_name(&footprint->outside, launch->dimensions).text,
                  body_string(footprint->body, overrun->access->text), access_verb(overrun->access),
                  farthest / overrun->element_size, overrun->name, elements, plural((size_t)elements));
    if (overrun->class == CLASS_MEMORY)
        relate_object(finding, &overrun->memory->object);
    else if (overrun->class != CLASS_ARRAY)
        finding_related(finding, LOAD(overrun->arguments[overrun->access->object].site), "the argument was set here");
    if (launch->local)
        finding_note(finding, "the global size is %s, in groups of %s",
                     extent_name(launch->global, launch->dimensions).text,
                     extent_name(launch->local, launch->dimensions).text);
    else
        finding_note(finding, "the global size is %s", extent_name(launch->global, launch->dimensions).text);
}

/* An index this wild is cut short, so that the numbers of the message can be worked out. */
static int64_t within_reason(int64_t offset)
{
    int64_t most = INT64_MAX / 2;
    return offset > most ? most : offset < -most ? -most : offset;
}

void report_outside(struct command *command, const struct launch *launch)
{
    const struct footprint *footprint = command->footprint;
    const struct kernel_body *body = footprint->body;
    const struct body_access *access = footprint->outside.access;
    enum rule rule = access->is_write ? RULE_MEMORY_OVERFLOW : RULE_MEMORY_OVERREAD;
    struct finding *finding = access->object < body->parameter_count
                                  ? finding_open_for_argument(&command->call, rule, command->kernel, access->object)
                                  : finding_open_for_kernel(&command->call, rule, command->kernel);
    if (!finding)
        return;
    const struct body_object *object = &body_objects(body)[access->object];
    struct interval extent = footprint_extent(footprint, access->object);
    struct overrun overrun = {.finding = finding,
                              .signature = launch->kernel->signature,
                              .arguments = launch->kernel->arguments,
                              .footprint = footprint,
                              .access = access,
                              .class = CLASS_ARRAY,
                              .name = body_string(body, object->name),
                              .element_size = object->element_size,
                              .start = within_reason(footprint->outside.offset),
                              .end = within_reason(footprint->outside.offset) + access->size,
                              .limit = extent.high,
                              .is_before = footprint->outside.offset < extent.low,
                              .is_in_offset = mark_parts(body, access->offset),
                              .is_in_condition = mark_parts(body, access->condition)};
    if (access->object < body->parameter_count) {
        overrun.memory = (const struct memory *)LOAD(overrun.arguments[access->object].object);
        bool is_local = overrun.signature->entries[access->object].parameter.kind == PARAMETER_LOCAL;
        overrun.class = is_local ? CLASS_LOCAL : overrun.memory ? CLASS_MEMORY : CLASS_NULL;
    }
    write_message(&overrun, extent);
    relate_places(&overrun, launch);
    if (overrun.is_in_offset && overrun.is_in_condition)
        help(&overrun);
    free(overrun.is_in_offset);
    free(overrun.is_in_condition);
    finding_close(finding);
}
