/* Building and compiling programs, and asking about their builds. */
#include "base/allocate.h"
#include "dispatch/handlers.h"
#include "dispatch/programs/argument_info.h"
#include "dispatch/programs/build_request.h"
#include "host/heap/heap.h"
#include "validate/api/build.h"
#include "validate/api/pointer.h"

#include <string.h>

static void run_compiler(struct build_request *request, struct call *call)
{
    cl_program handle = GIVEN(call, PROGRAM);
    heap_pause(true);
    do
        build_request_forward(request, call);
    while (build_request_repeats(request, call, handle));
    heap_pause(false);
    build_request_end(request, call, handle, NULL);
}

void build_program(struct call *call, struct program *program, cl_uint device_count, const cl_device_id *devices)
{
    struct build_request request;
    build_request_begin(&request, call, device_count, devices);
    if (program)
        check_buildable(call, program, false);
    build_request_for_program(&request, call, program, true, NULL, 0);
    run_compiler(&request, call);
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

void compile_program(struct call *call, struct program *program, cl_uint device_count, const cl_device_id *devices,
                     cl_uint header_count, const cl_program *headers, const char **header_names)
{
    struct build_request request;
    build_request_begin(&request, call, device_count, devices);
    struct embedded_header *embedded = check_headers(call, header_count, headers, header_names);
    if (program)
        check_buildable(call, program, true);
    bool allows_option = call->context && !call->context->platform->quirks.argument_info_may_fail_link;
    build_request_for_program(&request, call, program, allows_option, embedded, embedded ? header_count : 0);
    free(embedded);
    run_compiler(&request, call);
}

void get_program_build_info(struct call *call, const struct program *program, cl_uint name)
{
    char *options = NULL;
    if (program && program->has_added_option && name == CL_PROGRAM_BUILD_OPTIONS && !call->refusal)
        QUERY_STRING(options, driver.clGetProgramBuildInfo, GIVEN(call, PROGRAM), GIVEN(call, CONTEXT_DEVICE), name);
    if (options) {
        remove_argument_info_option(options);
        answer_query(call, options, strlen(options) + 1);
    } else {
        forward_query(call, CL_PROGRAM_BUILD_STATUS, CL_KERNEL_FUNCTION_NAME - 1);
    }
    free(options);
}
