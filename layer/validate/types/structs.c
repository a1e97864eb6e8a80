/* Each parameter remembers the last host type that it was found to match, so that a loop compares only once. */
#include "validate/types/structs.h"

#include "report/unchecked.h"
#include "source/layout_probe.h"
#include "validate/launch/argument.h"
#include "validate/types/layout.h"

static bool is_layout_certain(struct signature *signature, cl_uint index)
{
    struct signature_entry *entry = &signature->entries[index];
    if (entry->type.lanes || LOAD(entry->has_confirmed_layout))
        return true;
    if (!driver_confirms_layout(signature, index)) {
        report_unchecked("a struct that seems to differ from the host's", "the driver did not confirm its layout",
                         entry->parameter.label);
        return false;
    }
    STORE(entry->has_confirmed_layout, true);
    return true;
}

struct finding *check_struct(struct call *call, struct signature *signature, cl_uint index, struct content content)
{
    struct signature_entry *entry = &signature->entries[index];
    if (!content.record || LIKELY(LOAD(entry->matching_record) == content.record))
        return NULL;
    struct text words = {0};
    struct finding *finding = NULL;
    const struct type_facts *type = signature->facts ? signature->facts->parameters[index].type : NULL;
    bool differs = type && layouts_differ(content.record, type, content.is_repeated, &words);
    if (differs && is_layout_certain(signature, index)) {
        finding = finding_about_parameter(call, RULE_ARG_STRUCT_LAYOUT, &entry->parameter);
        finding_message(finding, " %s %s, whose layout is not the host's: %s",
                        entry->parameter.kind == PARAMETER_VALUE ? "is" : "points to", entry->parameter.type_name,
                        text_string(&words));
        finding_note(finding, "the kernel's type has %zu bytes, and the host's, %s, has %zu", type->size,
                     content.record->name, content.record->size);
    } else if (differs || !type || content.is_repeated || content.record->size == type->size) {
        STORE(entry->matching_record, content.record);
    }
    text_free(&words);
    return finding;
}

void note_struct_difference(struct finding *finding, const struct signature *signature, cl_uint index,
                            const struct host_type *record)
{
    struct text words = {0};
    if (record && signature->facts && layouts_differ(record, signature->facts->parameters[index].type, false, &words))
        finding_note(finding, "%s", text_string(&words));
    text_free(&words);
}
