/* Finds the driver's function for a call, and calls it. */
#include "dispatch/forward.h"

#include "call/finding.h"
#include "dispatch/entry_points.h"
#include "dispatch/extensions.h"
#include "validate/advice/portability.h"
#include "validate/api/setup.h"

#include <string.h>

any_function core_functions[CORE_ENTRY_COUNT];

void check_version(struct call *call)
{
    const struct platform *platform = call->context ? call->context->platform : call->platform;
    unsigned since = call->row->since;
    if (UNLIKELY(platform && platform->version < since))
        REPORT(call, RULE_PARAM_VERSION, "%s needs OpenCL %u.%u, but the platform has %u.%u", call->api, since / 100,
               since / 10 % 10, platform->version / 100, platform->version / 10 % 10);
    else if (UNLIKELY(targets.count))
        check_function_for_targets(call);
}

static HOT_INLINE uintptr_t invoke(struct call *call, const union api_value *arguments)
{
    size_t id = call->row->id;
    any_function function = LIKELY(id < CORE_ENTRY_COUNT) ? core_functions[id] : extension_function(call);
    return entry_points[id].invoke(function, call, arguments);
}

static HOT_INLINE cl_int forward_values(struct call *call, const union api_value *arguments)
{
    if (call->row->since > 100)
        check_version(call);
    if (UNLIKELY(!call_may_proceed(call)))
        return call->status;
    uintptr_t result = invoke(call, arguments);
    if (call->row->result == API_STATUS)
        call->status = (cl_int)result;
    else
        call->result = (void *)result;
    return call->status;
}

cl_int forward(struct call *call)
{
    return forward_values(call, call->arguments);
}

void forward_optional(struct call *call, const char *feature)
{
    forward(call);
    explain_unsupported(call, feature);
}

struct sent_arguments copy_arguments(const struct call *call)
{
    struct sent_arguments sent;
    sent.row = call->row;
    memcpy(sent.values, call->arguments, call->row->parameter_count * sizeof *sent.values);
    return sent;
}

cl_int forward_with(struct call *call, const struct sent_arguments *sent)
{
    return forward_values(call, sent->values);
}

cl_int ask_driver_again(struct call *call, const struct sent_arguments *sent)
{
    return (cl_int)invoke(call, sent->values);
}

void *call_add_object(struct call *call, enum object_kind kind, struct object *parent)
{
    parent = parent ? parent : (struct object *)call->context;
    return call->result ? object_add(kind, call->result, parent, call->api, call_site(call)) : NULL;
}
