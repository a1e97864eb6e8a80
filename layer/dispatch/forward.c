#include "dispatch/forward.h"

#include "call/finding.h"

#include <string.h>

void check_version(struct call *call, opencl_version since)
{
    const struct platform *platform = call->context ? call->context->platform : call->platform;
    if (LIKELY(!platform || platform->version >= since))
        return;
    /* The functions of extensions stand in the table among those of later versions. */
    const char *suffix = call->api + strlen(call->api) - strlen("KHR");
    if (strcmp(suffix, "KHR") != 0 && strcmp(suffix, "EXT") != 0)
        REPORT(call, RULE_PARAM_VERSION, "%s needs OpenCL %u.%u, but the platform has %u.%u", call->api, since / 100,
               since / 10 % 10, platform->version / 100, platform->version / 10 % 10);
}

void *call_end_create(struct call *call, enum object_kind kind, cl_int *errcode_ret)
{
    struct object *object = registry_find(call->result);
    if (object)
        atomic_store_explicit(&object->is_delivered, true, memory_order_release);
    if (UNLIKELY(!call->result))
        note_failed_creation(call, kind);
    if (errcode_ret)
        *errcode_ret = call->status;
    call_end(call);
    return call->result;
}

void *call_add_object(struct call *call, enum object_kind kind, struct object *parent)
{
    parent = parent ? parent : (struct object *)call->context;
    return call->result ? object_add(kind, call->result, parent, call->api, call_site(call)) : NULL;
}
