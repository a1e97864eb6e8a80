/* Looks up the handles of a call, and says what is wrong with a bad one. */
#include "validate/api/handle.h"

#include "base/text.h"
#include "call/finding.h"
#include "call/names.h"
#include "driver/driver.h"
#include "driver/unseen_effects.h"
#include "host/stack/peek.h"
#include "objects/context.h"
#include "objects/event.h"
#include "objects/origin.h"
#include "validate/api/pointer.h"

#include <string.h>

static struct lock failures_lock;
static struct failure {
    struct origin origin;
    cl_int status;
    bool stems_from_failed_build;
} last_failures[OBJECT_KIND_COUNT];

/* A handle in a call. */
struct usage {
    struct call *call;
    const char *name;
    const void *handle;
    enum object_kind kind;
};

void note_failed_creation(struct call *call, enum object_kind kind)
{
    struct failure failure = {{call->api, call_site(call), NULL}, call->status, call->stems_from_failed_build};
    lock_acquire(&failures_lock);
    last_failures[kind] = failure;
    lock_release(&failures_lock);
}

void relate_object(struct finding *finding, const struct object *object)
{
    finding_created(finding, object->created, object_name(object));
    if (!object_is_referenced(object))
        finding_related(finding, LOAD(object->released), "and %s here",
                        object->kind == OBJECT_SVM ? "freed" : "released");
}

static struct finding *open_about(const struct usage *usage, enum rule rule)
{
    struct finding *finding = finding_open_for_parameter(usage->call, rule, usage->name);
    finding_message(finding, "%s", usage->name);
    /* The label of a kernel's parameter says enough. */
    if (finding && !strstr(usage->name, " of kernel "))
        finding_message(finding, " of %s", usage->call->api);
    return finding;
}

static struct failure last_failure(enum object_kind kind)
{
    lock_acquire(&failures_lock);
    struct failure failure = last_failures[kind];
    lock_release(&failures_lock);
    return failure;
}

static void relate_failed_creation(struct finding *finding, enum object_kind kind)
{
    struct failure failure = last_failure(kind);
    if (!failure.origin.api)
        return;
    finding_related(finding, failure.origin.site, "%s failed here with %s, and returned no %s", failure.origin.api,
                    error_name(failure.status).text, kinds[kind].name);
    finding_help(finding, "check the error code of %s", failure.origin.api);
}

static void report_null(const struct usage *usage)
{
    struct finding *finding = open_about(usage, RULE_HANDLE_NULL);
    if (!finding)
        return;
    finding_message(finding, " is NULL");
    relate_failed_creation(finding, usage->kind);
    finding_close(finding);
}

static void report_garbage(const struct usage *usage)
{
    struct finding *finding = open_about(usage, RULE_HANDLE_INVALID);
    if (!finding)
        return;
    finding_message(finding, " is %p, which is no %s that OpenCL has created", usage->handle, kinds[usage->kind].name);
    const void *pointee = NULL;
    const struct object *meant = peek(&pointee, usage->handle, sizeof pointee) ? registry_find(pointee) : NULL;
    if (meant && meant->kind == usage->kind && object_is_referenced(meant))
        finding_help(finding, "that is the address of a handle: pass the handle itself");
    /* These come back through a pointer, which a failed call leaves as it was. */
    else if (usage->kind <= OBJECT_DEVICE || usage->kind == OBJECT_EVENT)
        relate_failed_creation(finding, usage->kind);
    finding_close(finding);
}

static void report_object(const struct usage *usage, enum rule rule, const struct object *object, const char *fault)
{
    struct finding *finding = open_about(usage, rule);
    if (!finding)
        return;
    const char *name = object_name(object);
    finding_message(finding, " is %s %s%s", article(name), name, fault);
    if (rule == RULE_HANDLE_WRONG_KIND)
        finding_message(finding, "%s %s", article(kinds[usage->kind].name), kinds[usage->kind].name);
    relate_object(finding, object);
    if (rule == RULE_HANDLE_WRONG_CONTEXT) {
        finding_created_as(finding, object->context->object.created, "its context");
        finding_created_as(finding, usage->call->context->object.created, "the call's context");
    }
    finding_close(finding);
}

/* Whether the handle is an object that was created, or retained, without the layer seeing it. */
static bool is_unseen_object(const struct usage *usage, const struct object *record)
{
    bool may_be_outdated =
        record && (object_exists(record) ? !object_is_referenced(record) && may_have_unseen(UNSEEN_REFERENCES)
                                         : may_have_unseen(UNSEEN_OBJECTS | UNSEEN_REFERENCES));
    if (record && !may_be_outdated)
        return false;
    /* The objects of extensions need not start with a dispatch table. */
    if (usage->kind > OBJECT_EVENT)
        return (record || may_have_unseen(UNSEEN_OBJECTS)) && is_readable(usage->handle, 1);
    return registry_resembles_object(usage->handle);
}

/* What the application does with it is out of sight too. */
static struct object *admit_unseen_object(const struct usage *usage)
{
    if (usage->kind == OBJECT_QUEUE || usage->kind == OBJECT_EVENT)
        unseen_effects_add(UNSEEN_ORDER);
    if (usage->kind == OBJECT_QUEUE || usage->kind == OBJECT_KERNEL || usage->kind == OBJECT_MEMORY)
        unseen_effects_add(UNSEEN_CONTENTS);
    return NULL;
}

/* Returns false if the call must not go down. */
static bool check_context(const struct usage *usage, struct object *object)
{
    struct context *expected = usage->call->context;
    call_belongs_with(usage->call, object, usage->kind);
    if (!expected || !object->context || object->context == expected)
        return true;
    report_object(usage, RULE_HANDLE_WRONG_CONTEXT, object, " of another context");
    return object->context->platform == expected->platform &&
           !(usage->kind == OBJECT_KERNEL && expected->platform->quirks.crashes_on_foreign_kernel);
}

/* A released event lives on only for a pending callback, and drivers drop the callbacks of events that never complete.
 */
static bool may_be_gone(const struct usage *usage, const struct object *object)
{
    if (object->kind != OBJECT_EVENT || object_is_referenced(object) || usage->handle == callback_subject)
        return !object_exists(object);
    const struct event *event = (const struct event *)object;
    return !object_exists(object) || event->is_user_event || event->failure;
}

static struct object *check(const struct usage *usage, cl_int invalid, bool is_release)
{
    struct object *object = registry_find(usage->handle);
    if (usage->handle && is_unseen_object(usage, object))
        return admit_unseen_object(usage);

    if (!object && last_failure(usage->kind).stems_from_failed_build) {
        /* The kernels that never run leave their buffers unwritten, which is no further mistake either. */
        usage->call->stems_from_failed_build = true;
        unseen_effects_add_because(UNSEEN_CONTENTS, "the kernels of a failed build never ran");
    } else if (!usage->handle) {
        report_null(usage);
    } else if (!object) {
        report_garbage(usage);
    } else if (object->kind != usage->kind) {
        report_object(usage, RULE_HANDLE_WRONG_KIND, object, ", not ");
    } else if (object_is_inherited(object)) {
        report_object(usage, RULE_HANDLE_INHERITED, object, " that the parent process created before fork()");
    } else if (!object_is_referenced(object) && is_release) {
        report_object(usage, RULE_HANDLE_DOUBLE_RELEASE, object, " that has already been released");
    } else if (may_be_gone(usage, object)) {
        report_object(usage, RULE_HANDLE_RELEASED, object, " that has been released");
    } else {
        if (!object_is_referenced(object) && usage->handle != callback_subject)
            report_object(usage, RULE_HANDLE_RELEASED_BUT_KEPT, object,
                          " that has been released, and only lives on because other objects use it");
        if (check_context(usage, object))
            return object;
        invalid = CL_INVALID_CONTEXT;
    }
    call_refuse(usage->call, invalid ? invalid : kinds[usage->kind].invalid);
    return NULL;
}

void *check_unusual_handle(struct call *call, const char *name, const void *handle, enum object_kind kind,
                           cl_int invalid)
{
    return check(&(struct usage){call, name, handle, kind}, invalid, false);
}

struct object *check_released_handle(struct call *call, const char *name, const void *handle, enum object_kind kind)
{
    struct object *object = registry_find(handle);
    if (UNLIKELY(!is_plainly_usable(call, object, kind)))
        return check(&(struct usage){call, name, handle, kind}, 0, true);
    call_belongs_with(call, object, kind);
    return object;
}

struct device *check_device(struct call *call, const char *name, cl_device_id handle)
{
    struct device *device = check_handle(call, name, handle, OBJECT_DEVICE);
    if (!device || !call->context || context_has_device(call->context, device))
        return device;
    struct finding *finding = open_about(&(struct usage){call, name, handle, OBJECT_DEVICE}, RULE_HANDLE_WRONG_DEVICE);
    finding_message(finding, " is '%s', which is not a device of the context", device->name);
    relate_object(finding, &call->context->object);
    finding_close(finding);
    if (device->platform != call->context->platform)
        call_refuse(call, CL_INVALID_DEVICE);
    return device;
}

void check_device_list(struct call *call, const cl_device_id *list, cl_uint count, bool is_required)
{
    if (!check_list(call, "device_list", list, count, sizeof(cl_device_id),
                    is_required ? LIST_REQUIRED : LIST_OPTIONAL))
        return;
    for (cl_uint i = 0; i < count; i++)
        check_device(call, "an entry of device_list", list[i]);
}
