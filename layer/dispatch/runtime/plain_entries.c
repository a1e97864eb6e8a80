/* The entry points that need their handles checked and little else. */
#include "dispatch/areas.h"
#include "dispatch/callback.h"
#include "dispatch/forward.h"
#include "validate/api/pointer.h"
#include "validate/api/setup.h"

/* The function, its parameters, its arguments, the optional feature that it belongs to, and the checks. */
#define PLAIN_ENTRIES(X)                                                                                              \
    X(clUnloadPlatformCompiler, (cl_platform_id platform), (platform), "a compiler", CHECK(&call, platform))          \
    X(clGetHostTimer, (cl_device_id device, cl_ulong * host), (device, host), "timers",                               \
      check_device(&call, "device", device), check_array(&call, "host_timestamp", host, 1, sizeof *host))             \
    X(clGetDeviceAndHostTimer, (cl_device_id device, cl_ulong * own, cl_ulong * host), (device, own, host), "timers", \
      check_device(&call, "device", device), check_array(&call, "device_timestamp", own, 1, sizeof *own),             \
      check_array(&call, "host_timestamp", host, 1, sizeof *host))                                                    \
    X(clSetDefaultDeviceCommandQueue, (cl_context context, cl_device_id device, cl_command_queue command_queue),      \
      (context, device, command_queue), "replaceable default queues", CHECK(&call, context),                          \
      check_device_queue(&call, check_device(&call, "device", device), command_queue))

#define DEFINE(function, parameters, arguments, feature, ...) \
    static cl_int CL_API_CALL plain_##function parameters     \
    {                                                         \
        struct call call = CALL(function);                    \
        __VA_ARGS__;                                          \
        FORWARD_EXPANDED(&call, function, EXPAND arguments);  \
        explain_unsupported(&call, feature);                  \
        return call_end(&call);                               \
    }
#define FORWARD_EXPANDED(...) FORWARD(__VA_ARGS__)

PLAIN_ENTRIES(DEFINE)

#define SET_CALLBACK(name, entry, type, handle)                                                                \
    static cl_int CL_API_CALL name(type handle, void(CL_CALLBACK * pfn_notify)(type, void *), void *user_data) \
    {                                                                                                          \
        struct call call = CALL(entry);                                                                        \
        CHECK(&call, handle);                                                                                  \
        check_not_null(&call, "pfn_notify", (void *)pfn_notify);                                               \
        struct relay relay = relay_prepare((object_callback)pfn_notify, user_data);                            \
        pfn_notify = (void(CL_CALLBACK *)(type, void *))relay.function;                                        \
        if (FORWARD(&call, entry, handle, pfn_notify, relay.user_data) != CL_SUCCESS)                          \
            relay_cancel(relay);                                                                               \
        explain_unsupported(&call, "such callbacks");                                                          \
        return call_end(&call);                                                                                \
    }

SET_CALLBACK(set_context_destructor_callback, clSetContextDestructorCallback, cl_context, context)
SET_CALLBACK(set_program_release_callback, clSetProgramReleaseCallback, cl_program, program)

void install_plain_entries(cl_icd_dispatch *table)
{
#define INSTALL(function, ...) table->function = plain_##function;
    PLAIN_ENTRIES(INSTALL)
    table->clSetContextDestructorCallback = set_context_destructor_callback;
    table->clSetProgramReleaseCallback = set_program_release_callback;
}
