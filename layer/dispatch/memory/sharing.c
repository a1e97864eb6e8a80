/* Memory and events that are shared with OpenGL, EGL, VA-API and whatever else can export them. */
#include "call/finding.h"
#include "dispatch/handlers.h"
#include "dispatch/memory/buffers.h"
#include "validate/api/memory_flags.h"
#include "validate/api/setup.h"

static void explain_sharing(struct call *call)
{
    if (call->context && call_failed_with(call, CL_INVALID_CONTEXT))
        REPORT(call, RULE_PARAM_SHARING, "%s needs a context that was created for sharing with that API", call->api);
    else if (call_failed_with(call, CL_INVALID_GL_OBJECT) || call_failed_with(call, CL_INVALID_EGL_OBJECT_KHR))
        REPORT(call, RULE_PARAM_SHARING,
               "%s is given an object that is not the other API's, or is not of the right kind", call->api);
    else if (call_failed_with(call, CL_INVALID_MIP_LEVEL))
        REPORT(call, RULE_PARAM_SHARING, "the texture does not have that mipmap level, or the driver cannot share it");
    else if (call_failed_with(call, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR))
        REPORT(call, RULE_PARAM_IMAGE_FORMAT, "the format of the object given to %s has no match in OpenCL", call->api);
    else if (call_failed_with(call, CL_EGL_RESOURCE_NOT_ACQUIRED_KHR))
        REPORT(call, RULE_PARAM_SHARING, "%s is given an object that has not been acquired", call->api);
    explain_unsupported(call, "sharing with that API");
}

void forward_shared(struct call *call)
{
    forward(call);
    explain_sharing(call);
}

void import_memory(struct call *call, cl_mem_flags flags)
{
    check_memory_flags(call, flags);
    forward_shared(call);
    record_imported_memory(call);
}

void import_event(struct call *call)
{
    forward_shared(call);
    call_add_object(call, OBJECT_EVENT, NULL);
}

void get_gl_texture_info(struct call *call)
{
    forward_query(call, 0, 0);
    explain_sharing(call);
}

void get_gl_context_info(struct call *call, const cl_context_properties *properties)
{
    struct property_list list = PROPERTY_LIST(properties);
    check_context_properties(call, &list);
    forward(call);
    /* These errors are the answer that the OpenGL context has no device on that platform. */
    call->explained |= call->status == CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR || call->status == CL_INVALID_OPERATION;
}

void enqueue_acquire(struct command *command, cl_uint count, const cl_mem *handles)
{
    check_memory_list(&command->call, count, handles, false);
    command->has_no_event = !count;
    command_validate(command);
    forward_shared(&command->call);
}

/* What is released to the other API may be waited for there, where the layer cannot see it. */
void enqueue_release(struct command *command, cl_uint count, const cl_mem *handles)
{
    command->hands_over = true;
    enqueue_acquire(command, count, handles);
}
