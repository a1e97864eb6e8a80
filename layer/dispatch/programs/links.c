/* Linking programs. */
#include "base/allocate.h"
#include "call/finding.h"
#include "dispatch/handlers.h"
#include "dispatch/programs/build_request.h"
#include "validate/api/build_failure.h"
#include "validate/api/pointer.h"

/* Returns their translations. */
static struct translation_list *check_inputs(struct call *call, cl_uint count, const cl_program *handles)
{
    if (!check_list(call, "input_programs", handles, count, sizeof(cl_program), LIST_REQUIRED))
        return NULL;
    struct program **inputs = allocate(count, sizeof(struct program *));
    for (cl_uint i = 0; i < count; i++) {
        struct program *input = check_handle(call, "an entry of input_programs", handles[i], OBJECT_PROGRAM);
        attribute_to_failed_build(call, input);
        if (inputs)
            inputs[i] = input;
    }
    struct translation_list *translations = inputs ? translations_of_programs(inputs, count) : NULL;
    free(inputs);
    return translations;
}

static _Thread_local char *log_from_callback;

static void CL_CALLBACK save_log(cl_program handle, void *context)
{
    log_from_callback = handle ? read_build_log(context, handle) : NULL;
}

/* Where the program of a failed link is gone when the call returns, the link is made once more with a callback. */
static char *log_of_failed_link(struct call *call, cl_uint num_devices, const cl_device_id *device_list,
                                const char *options, cl_uint num_inputs, const cl_program *inputs)
{
    struct context *context = call->context;
    if (call->status != CL_LINK_PROGRAM_FAILURE || call->result || !context ||
        !context->platform->quirks.destroys_failed_link)
        return NULL;
    log_from_callback = NULL;
    cl_program program = driver.clLinkProgram(LOAD(context->object.handle), num_devices, device_list, options,
                                              num_inputs, inputs, save_log, context, NULL);
    if (program)
        driver.clReleaseProgram(program);
    return log_from_callback;
}

void link_program(struct call *call, cl_uint device_count, const cl_device_id *devices, cl_uint input_count,
                  const cl_program *inputs)
{
    struct build_request request;
    build_request_begin(&request, call, device_count, devices);
    build_request_for_link(&request, call, check_inputs(call, input_count, inputs));
    build_request_forward(&request, call);
    build_request_record_link(&request, call);
    if (call_failed_with(call, CL_INVALID_OPERATION))
        REPORT(call, RULE_BUILD_NOT_BUILT, "not every input of the link has been compiled for the same devices");
    char *log = log_of_failed_link(call, device_count, devices, request.sent.options, input_count, inputs);
    build_request_end(&request, call, call->result, log);
    free(log);
}
