/* Checks that pointers to shared memory lie in a live allocation. */
#include "validate/api/svm.h"

#include "call/finding.h"
#include "driver/unseen_effects.h"
#include "objects/svm.h"
#include "validate/api/handle.h"
#include "validate/api/pointer.h"
#include "validate/api/range.h"
#include "validate/sync/map.h"
#include "validate/sync/race.h"

bool admit_system_pointer(const struct call *call, const void *pointer)
{
    /* One past the end is a pointer that a correct program may form. */
    if (svm_find((const char *)pointer - 1))
        return true;
    const struct context *context = call->context;
    if (context && !(context->loosest.svm & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM) && !context->loosest.system_usm &&
        !may_have_unseen(UNSEEN_POINTERS))
        return false;
    unseen_effects_add_because(UNSEEN_HOST_MEMORY, "a kernel may use any memory of the host");
    return true;
}

static void report_stray(struct call *call, const void *pointer, enum rule rule_if_freed)
{
    const struct memory *freed = svm_find_freed(pointer);
    struct finding *finding = finding_open(call, freed ? rule_if_freed : RULE_HANDLE_INVALID);
    finding_message(finding, "%s is given %p, which %s", call->api, pointer,
                    freed ? "has been freed" : "is in no SVM allocation");
    if (freed)
        relate_object(finding, &freed->object);
    finding_close(finding);
    if (freed)
        call_refuse(call, CL_INVALID_VALUE);
}

/* The allocation's own handle gives the usual checks of context and process. */
static struct memory *check_allocation(struct call *call, struct memory *allocation)
{
    return check_handle(call, "the pointer", LOAD(allocation->object.handle), OBJECT_SVM);
}

struct memory *check_svm_pointer(struct call *call, const void *pointer)
{
    if (!check_not_null(call, "svm_ptr", pointer) || may_have_unseen(UNSEEN_POINTERS))
        return NULL;
    struct memory *allocation = svm_find(pointer);
    if (!allocation && !admit_system_pointer(call, pointer))
        report_stray(call, pointer, RULE_HANDLE_RELEASED);
    return allocation ? check_allocation(call, allocation) : NULL;
}

void explain_svm_pointers(struct call *call, void *const *pointers, size_t count)
{
    for (size_t i = 0; i < count && call_failed_with(call, CL_INVALID_VALUE); i++)
        check_svm_pointer(call, pointers[i]);
}

struct memory *check_svm_range(struct call *call, const void *pointer, size_t size)
{
    struct memory *allocation = check_svm_pointer(call, pointer);
    if (allocation)
        check_inside(call, "names", allocation, box_of_range(svm_offset(allocation, pointer), size));
    return allocation;
}

struct memory *command_uses_svm(struct command *command, const void *pointer, size_t size, enum use use)
{
    struct memory *allocation = check_svm_pointer(&command->call, pointer);
    if (allocation)
        command_uses_pointer(command, "svm_ptr", pointer, box_of_range(0, size), use);
    command->is_empty |= !size;
    return allocation;
}

static void report_interior(struct call *call, const struct memory *allocation, size_t offset)
{
    struct finding *finding = finding_open(call, RULE_HANDLE_INVALID);
    finding_message(finding, "%s is given a pointer %zu bytes into an allocation, and not its start", call->api,
                    offset);
    relate_object(finding, &allocation->object);
    finding_close(finding);
}

struct memory *check_svm_free(struct call *call, const void *pointer, const struct command *command)
{
    struct memory *allocation = svm_find(pointer);
    if (!pointer || call->refusal || (!allocation && may_have_unseen(UNSEEN_POINTERS)))
        return NULL;
    if (!allocation || svm_offset(allocation, pointer)) {
        if (allocation)
            report_interior(call, allocation, svm_offset(allocation, pointer));
        else
            report_stray(call, pointer, RULE_HANDLE_DOUBLE_RELEASE);
        call_refuse(call, CL_INVALID_VALUE);
        return NULL;
    }
    if (!check_allocation(call, allocation))
        return NULL;
    check_free(call, allocation, command);
    check_released_unmapped(call, allocation);
    return allocation;
}

void check_usm_allocation(struct call *call, size_t size, cl_uint alignment)
{
    if (!size)
        REPORT(call, RULE_PARAM_SIZE, "the size given to %s is 0", call->api);
    else if (alignment & (alignment - 1))
        REPORT(call, RULE_PARAM_VALUE, "alignment is %u, which is not a power of two", alignment);
}
