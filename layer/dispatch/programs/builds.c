/* Building and compiling programs, and asking about their builds. */
#include "base/allocate.h"
#include "dispatch/areas.h"
#include "dispatch/programs/argument_info.h"
#include "dispatch/programs/build_request.h"
#include "dispatch/query.h"
#include "host/heap/heap.h"
#include "validate/api/build.h"
#include "validate/api/pointer.h"

#include <string.h>

static cl_int CL_API_CALL build_program(cl_program program, cl_uint num_devices, const cl_device_id *device_list,
                                        const char *options, build_callback pfn_notify, void *user_data)
{
    struct call call = CALL(clBuildProgram);
    struct build_request request;
    struct program *record = CHECK(&call, program);
    build_request_begin(&request, &call, (struct build_arguments){options, pfn_notify, user_data}, num_devices,
                        device_list);
    if (record)
        check_buildable(&call, record, false);
    build_request_for_program(&request, &call, record, true, NULL, 0);
    heap_pause(true);
    do
        FORWARD(&call, clBuildProgram, program, num_devices, device_list, request.sent.options, request.sent.pfn_notify,
                request.sent.user_data);
    while (build_request_repeats(&request, &call, program));
    heap_pause(false);
    build_request_end(&request, &call, program, NULL);
    return call_end(&call);
}

/* Returns a new array of `count` headers, or NULL. */
static struct embedded_header *check_headers(struct call *call, cl_uint count, const cl_program *programs,
                                             const char **names)
{
    bool has_lists = check_list(call, "input_headers", programs, count, sizeof(cl_program), LIST_OPTIONAL);
    has_lists &= check_list(call, "header_include_names", names, count, sizeof(char *), LIST_OPTIONAL);
    struct embedded_header *headers = has_lists && count ? allocate(count, sizeof *headers) : NULL;
    for (cl_uint i = 0; has_lists && i < count; i++) {
        struct program *program = check_handle(call, "an entry of input_headers", programs[i], OBJECT_PROGRAM);
        if (check_string(call, "an entry of header_include_names", names[i]) && headers)
            headers[i] = (struct embedded_header){names[i], program};
    }
    return headers;
}

static cl_int CL_API_CALL compile_program(cl_program program, cl_uint num_devices, const cl_device_id *device_list,
                                          const char *options, cl_uint num_headers, const cl_program *headers,
                                          const char **header_names, build_callback pfn_notify, void *user_data)
{
    struct call call = CALL(clCompileProgram);
    struct build_request request;
    struct program *record = CHECK(&call, program);
    build_request_begin(&request, &call, (struct build_arguments){options, pfn_notify, user_data}, num_devices,
                        device_list);
    struct embedded_header *embedded = check_headers(&call, num_headers, headers, header_names);
    if (record)
        check_buildable(&call, record, true);
    bool allows_option = call.context && !call.context->platform->quirks.argument_info_may_fail_link;
    build_request_for_program(&request, &call, record, allows_option, embedded, embedded ? num_headers : 0);
    free(embedded);
    heap_pause(true);
    do
        FORWARD(&call, clCompileProgram, program, num_devices, device_list, request.sent.options, num_headers, headers,
                header_names, request.sent.pfn_notify, request.sent.user_data);
    while (build_request_repeats(&request, &call, program));
    heap_pause(false);
    build_request_end(&request, &call, program, NULL);
    return call_end(&call);
}

static cl_int CL_API_CALL get_program_build_info(cl_program program, cl_device_id device, QUERY_PARAMETERS)
{
    struct call call = CALL(clGetProgramBuildInfo);
    struct program *record = CHECK(&call, program);
    check_device(&call, "device", device);
    char *options = NULL;
    if (record && record->has_added_option && param_name == CL_PROGRAM_BUILD_OPTIONS && !call.refusal)
        QUERY_STRING(options, driver.clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_OPTIONS);
    if (options) {
        remove_argument_info_option(options);
        answer_query(&call, options, strlen(options) + 1, QUERY_ARGUMENTS);
    } else {
        FORWARD_QUERY(&call, clGetProgramBuildInfo, CL_PROGRAM_BUILD_STATUS, CL_KERNEL_FUNCTION_NAME - 1, program,
                      device);
    }
    free(options);
    return call_end(&call);
}

void install_builds(cl_icd_dispatch *table)
{
    table->clBuildProgram = build_program;
    table->clCompileProgram = compile_program;
    table->clGetProgramBuildInfo = get_program_build_info;
}
