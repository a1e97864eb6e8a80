/* Building, compiling and linking, with the option that makes drivers keep the names and types of parameters. */
#include "base/allocate.h"
#include "base/text.h"
#include "call/finding.h"
#include "dispatch/areas.h"
#include "dispatch/callback.h"
#include "dispatch/query.h"
#include "host/heap/heap.h"
#include "validate/api/build.h"
#include "validate/api/pointer.h"

#include <string.h>

/* In front, so that it cannot become the argument of an option that the application has left open. */
#define ADDED_OPTION "-cl-kernel-arg-info"

typedef void(CL_CALLBACK *build_function)(cl_program program, void *user_data);

/* The added option must never be what fails a build, and NVIDIA's compiler cannot cope with it if a kernel has no
 * parameters. So a build that has it is on trial, and if that is lost it is made again without. */
enum trial { TRIAL_NONE, TRIAL_RUNNING, TRIAL_LOST };

/* One call. It lasts, because drivers differ on whether they call back after an error, and how often. */
struct build {
    struct origin origin;
    build_function pfn_notify;
    void *user_data;
    struct context *context;
    uint64_t devices;
    _Atomic(struct program *) kept; /* until the driver has called back */
    bool has_added_option, withholds_argument_info;
    _Atomic(enum trial) trial;

    /* A link makes its program, which the callback may see first. Under the lock. */
    struct lock lock;
    bool is_link;
    struct program *linked; /* held until the call returns */
    struct unit *units;
    size_t unit_count;
};

/* What goes to the driver. */
struct request {
    struct build *build, without_callback;
    uint64_t devices;
    const char *options;
    struct text extended_options;
    build_function pfn_notify;
    void *user_data;
    char *salvaged_log;
};

static void record_linked(struct build *build, cl_program handle)
{
    lock_acquire(&build->lock);
    struct program *program = NULL;
    if (build->is_link && !build->linked && handle)
        program =
            object_add(OBJECT_PROGRAM, handle, (struct object *)build->context, build->origin.api, build->origin.site);
    if (program) {
        program->source = PROGRAM_LINKED;
        program->has_added_option = build->has_added_option;
        program->withholds_argument_info = build->withholds_argument_info;
        program->may_have_uneven_groups = true;
        program->built_at = build->origin.site;
        program->units = build->units;
        program->unit_count = build->unit_count;
        build->linked = program;
        object_hold(&program->object);
    }
    lock_release(&build->lock);
}

static struct program *find_program(cl_program handle)
{
    struct object *object = registry_find(handle);
    return object && object->kind == OBJECT_PROGRAM && object_exists(object) ? (struct program *)object : NULL;
}

static void report_if_failed(const struct build *build, cl_program handle)
{
    struct program *program = find_program(handle);
    if (!program || !has_build_failed(build->context, build->devices, handle))
        return;
    char *log = read_build_log(build->context, handle);
    report_failed_build(&build->origin, program, log);
    free(log);
}

/* The callback or the driver's return decides, whichever comes first. Returns whether the trial is lost. */
static bool end_trial(struct build *build, bool has_failed)
{
    enum trial running = TRIAL_RUNNING;
    atomic_compare_exchange_strong(&build->trial, &running, has_failed ? TRIAL_LOST : TRIAL_NONE);
    return build->trial == TRIAL_LOST;
}

static void CL_CALLBACK pass_on_result(cl_program handle, void *data)
{
    struct build *build = data;
    if (end_trial(build, build->trial == TRIAL_RUNNING && has_build_failed(build->context, build->devices, handle)))
        return;
    record_linked(build, handle);
    if (!build->context->platform->quirks.calls_back_before_build_returns)
        report_if_failed(build, handle);
    const void *outer = enter_callback(handle);
    build->pfn_notify(handle, build->user_data);
    leave_callback(outer);
    object_remove_dependent((struct object *)atomic_exchange(&build->kept, NULL));
}

static void prepare(struct call *call, struct request *request, bool wants_option)
{
    struct context *context = call->context;
    const char *options = request->options;
    check_user_data(call, request->pfn_notify, request->user_data);
    if (options && !check_string(call, "options", options))
        wants_option = false;
    if (wants_option && context && context->platform->version >= 120) {
        text_printf(&request->extended_options, ADDED_OPTION "%s%s", options ? " " : "", options ? options : "");
        request->options = request->extended_options.truncated ? options : request->extended_options.bytes;
    }
    bool has_added_option = request->options != options;
    bool withholds = has_added_option && context->platform->quirks.argument_info_only_on_request && options &&
                     !strstr(options, ADDED_OPTION);
    struct build *lasting = request->pfn_notify && context ? allocate_lasting(sizeof *lasting) : NULL;
    request->build = lasting ? lasting : &request->without_callback;
    *request->build = (struct build){.origin = {call->api, call_site(call), NULL},
                                     .pfn_notify = request->pfn_notify,
                                     .user_data = request->user_data,
                                     .context = context,
                                     .devices = request->devices,
                                     .has_added_option = has_added_option,
                                     .withholds_argument_info = withholds};
    if (lasting) {
        request->pfn_notify = pass_on_result;
        request->user_data = lasting;
    }
}

/* Returns whether the program's record was started afresh. */
static bool prepare_rebuild(struct call *call, struct request *request, struct program *program, bool allows_option)
{
    const char *options = request->options;
    bool may_build = program && check_rebuild(call, program);
    /* PoCL keeps the information of a binary if there are no options at all. */
    prepare(call, request,
            may_build && allows_option &&
                (program->source == PROGRAM_FROM_TEXT || (options && program->source == PROGRAM_FROM_BINARY)));
    if (!may_build || call->refusal)
        return false;
    program_restart(program, options, call_site(call));
    program->withholds_argument_info = request->build->withholds_argument_info;
    if (request->build->has_added_option && !call->is_invalid &&
        !call->context->platform->quirks.argument_info_never_fails_build &&
        !(options && strstr(options, ADDED_OPTION)) && (!request->pfn_notify || request->pfn_notify == pass_on_result))
        request->build->trial = TRIAL_RUNNING;
    /* It is never cleared: the driver may refuse this build, and other devices keep their options. */
    if (request->build->has_added_option)
        program->has_added_option = true;
    if (request->pfn_notify == pass_on_result) {
        object_add_dependent(&program->object);
        request->build->kept = program;
    }
    return true;
}

static bool is_build_failure(cl_int status)
{
    return status == CL_BUILD_PROGRAM_FAILURE || status == CL_COMPILE_PROGRAM_FAILURE ||
           status == CL_LINK_PROGRAM_FAILURE;
}

/* Returns whether the call is to be made again, with the application's own options. */
static bool withdraw_option(struct call *call, struct request *request, const char *options)
{
    struct build *lost = request->build;
    if (!end_trial(lost, is_build_failure(call->status) || call->status == CL_INVALID_BUILD_OPTIONS ||
                             call->status == CL_INVALID_COMPILER_OPTIONS))
        return false;
    struct program *kept = atomic_exchange(&lost->kept, NULL);
    request->options = options;
    request->pfn_notify = lost->pfn_notify;
    request->user_data = lost->user_data;
    prepare(call, request, false);
    if (request->pfn_notify == pass_on_result)
        request->build->kept = kept;
    else
        object_remove_dependent((struct object *)kept);
    return true;
}

static void explain(struct call *call, const struct request *request, cl_program handle, const char *options)
{
    struct program *program = find_program(handle);
    char *log = handle && call->context ? read_build_log(call->context, handle) : NULL;
    if (is_build_failure(call->status)) {
        report_failed_build(&request->build->origin, program, log ? log : request->salvaged_log);
        call->explained = true;
    }
    call->explained |= program && program->build_failed; /* in the callback */
    explain_build(call, program, options, log);
    free(log);
}

static void conclude(struct call *call, struct request *request, cl_program handle, const char *options)
{
    if (call->status != CL_SUCCESS && !call->refusal)
        explain(call, request, handle, options);
    free(request->salvaged_log);
    if (call->status != CL_SUCCESS)
        object_remove_dependent((struct object *)atomic_exchange(&request->build->kept, NULL));
    text_free(&request->extended_options);
}

static cl_int CL_API_CALL build_program(cl_program program, cl_uint num_devices, const cl_device_id *device_list,
                                        const char *options, build_function pfn_notify, void *user_data)
{
    struct call call = CALL(clBuildProgram);
    struct request request = {.options = options, .pfn_notify = pfn_notify, .user_data = user_data};
    struct program *record = CHECK(&call, program);
    check_device_list(&call, device_list, num_devices, false);
    request.devices = devices_of_build(call.context, num_devices, device_list);
    if (record)
        check_buildable(&call, record, false);
    prepare_rebuild(&call, &request, record, true);
    heap_pause(true);
    do
        FORWARD(&call, clBuildProgram, program, num_devices, device_list, request.options, request.pfn_notify,
                request.user_data);
    while (withdraw_option(&call, &request, options));
    heap_pause(false);
    conclude(&call, &request, program, options);
    return call_end(&call);
}

/* After a compilation, NVIDIA's trouble with the option shows only in the link, when it is too late to withdraw it. */
static bool option_may_fail_link(const struct call *call, const struct program *program, const char *options,
                                 cl_uint num_headers, const cl_program *headers)
{
    if (!call->context || !call->context->platform->quirks.argument_info_may_fail_link ||
        (options && !is_readable(options, 1)))
        return false;
    bool may_fail = program_may_have_kernel_without_parameters(program, options);
    for (cl_uint i = 0; !may_fail && i < num_headers; i++)
        may_fail = program_may_have_kernel_without_parameters(find_program(headers[i]), options);
    return may_fail;
}

static cl_int CL_API_CALL compile_program(cl_program program, cl_uint num_devices, const cl_device_id *device_list,
                                          const char *options, cl_uint num_headers, const cl_program *headers,
                                          const char **header_names, build_function pfn_notify, void *user_data)
{
    struct call call = CALL(clCompileProgram);
    struct request request = {.options = options, .pfn_notify = pfn_notify, .user_data = user_data};
    struct program *record = CHECK(&call, program);
    check_device_list(&call, device_list, num_devices, false);
    request.devices = devices_of_build(call.context, num_devices, device_list);
    bool has_headers = check_list(&call, "input_headers", headers, num_headers, sizeof(cl_program), LIST_OPTIONAL);
    has_headers &= check_list(&call, "header_include_names", header_names, num_headers, sizeof(char *), LIST_OPTIONAL);
    if (record)
        check_buildable(&call, record, true);
    bool allows_option = !option_may_fail_link(&call, record, options, has_headers ? num_headers : 0, headers);
    bool is_restarted = prepare_rebuild(&call, &request, record, allows_option);
    for (cl_uint i = 0; has_headers && i < num_headers; i++) {
        const struct program *header = check_handle(&call, "an entry of input_headers", headers[i], OBJECT_PROGRAM);
        if (check_string(&call, "an entry of header_include_names", header_names[i]) && header && is_restarted)
            program_add_header(record, header_names[i], header);
    }
    heap_pause(true);
    do
        FORWARD(&call, clCompileProgram, program, num_devices, device_list, request.options, num_headers, headers,
                header_names, request.pfn_notify, request.user_data);
    while (withdraw_option(&call, &request, options));
    heap_pause(false);
    conclude(&call, &request, program, options);
    return call_end(&call);
}

/* Returns their units. */
static struct unit *check_inputs(struct call *call, cl_uint count, const cl_program *handles, size_t *unit_count)
{
    if (!check_list(call, "input_programs", handles, count, sizeof(cl_program), LIST_REQUIRED))
        return NULL;
    struct program **inputs = allocate(count, sizeof(struct program *));
    for (cl_uint i = 0; i < count; i++) {
        struct program *input = check_handle(call, "an entry of input_programs", handles[i], OBJECT_PROGRAM);
        if (inputs)
            inputs[i] = input;
    }
    struct unit *units = inputs ? units_of_programs(inputs, count, unit_count) : NULL;
    free(inputs);
    return units;
}

/* PoCL destroys the program of a failed link, which only a callback gets to see. */
static void end_link(struct call *call, struct build *build)
{
    record_linked(build, call->result);
    lock_acquire(&build->lock);
    build->is_link = false;
    lock_release(&build->lock);
    struct object *linked = (struct object *)build->linked;
    if (!linked) {
        units_free(build->units, build->unit_count);
    } else if (!call->result && object_release(linked)) {
        STORE(linked->released, build->origin.site);
        object_remove_dependent(linked);
    }
    object_drop(linked);
}

static _Thread_local char *salvaged_log;

static void CL_CALLBACK salvage_log(cl_program handle, void *context)
{
    salvaged_log = handle ? read_build_log(context, handle) : NULL;
}

static cl_program CL_API_CALL link_program(cl_context context, cl_uint num_devices, const cl_device_id *device_list,
                                           const char *options, cl_uint num_inputs, const cl_program *inputs,
                                           build_function pfn_notify, void *user_data, cl_int *errcode_ret)
{
    struct call call = CALL(clLinkProgram);
    struct request request = {.options = options, .pfn_notify = pfn_notify, .user_data = user_data};
    size_t unit_count = 0;
    CHECK(&call, context);
    check_device_list(&call, device_list, num_devices, false);
    request.devices = devices_of_build(call.context, num_devices, device_list);
    struct unit *units = check_inputs(&call, num_inputs, inputs, &unit_count);
    prepare(&call, &request, options && call.context && call.context->platform->quirks.link_needs_argument_info);
    struct build *build = request.build;
    build->is_link = true;
    build->units = units;
    build->unit_count = unit_count;
    FORWARD_CREATE(&call, clLinkProgram, context, num_devices, device_list, request.options, num_inputs, inputs,
                   request.pfn_notify, request.user_data);
    end_link(&call, build);
    if (call.status == CL_LINK_PROGRAM_FAILURE && !call.result && call.context &&
        call.context->platform->quirks.destroys_failed_link) {
        /* So the link is made to fail once more, for its log. */
        salvaged_log = NULL;
        cl_program again = driver.clLinkProgram(context, num_devices, device_list, request.options, num_inputs, inputs,
                                                salvage_log, call.context, NULL);
        if (again)
            driver.clReleaseProgram(again);
        request.salvaged_log = salvaged_log;
    }
    if (call_failed_with(&call, CL_INVALID_OPERATION))
        REPORT(&call, RULE_BUILD_NOT_BUILT, "not every input of the link has been compiled for the same devices");
    conclude(&call, &request, call.result, options);
    return call_end_create(&call, OBJECT_PROGRAM, errcode_ret);
}

/* The driver's answer without the added option, or NULL. */
static char *own_options(cl_program program, cl_device_id device)
{
    char *options;
    QUERY_STRING(options, driver.clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_OPTIONS);
    char *added = options ? strstr(options, ADDED_OPTION) : NULL;
    if (added) {
        const char *rest = added + strlen(ADDED_OPTION);
        rest += *rest == ' ';
        memmove(added, rest, strlen(rest) + 1);
    }
    return options;
}

static cl_int CL_API_CALL get_program_build_info(cl_program program, cl_device_id device, QUERY_PARAMETERS)
{
    struct call call = CALL(clGetProgramBuildInfo);
    struct program *record = CHECK(&call, program);
    check_device(&call, "device", device);
    bool is_affected = record && record->has_added_option && param_name == CL_PROGRAM_BUILD_OPTIONS && !call.refusal;
    char *options = is_affected ? own_options(program, device) : NULL;
    if (options)
        answer_query(&call, options, strlen(options) + 1, QUERY_ARGUMENTS);
    else
        FORWARD_QUERY(&call, clGetProgramBuildInfo, CL_PROGRAM_BUILD_STATUS, CL_KERNEL_FUNCTION_NAME - 1, program,
                      device);
    free(options);
    return call_end(&call);
}

void install_builds(cl_icd_dispatch *table)
{
    table->clBuildProgram = build_program;
    table->clCompileProgram = compile_program;
    table->clLinkProgram = link_program;
    table->clGetProgramBuildInfo = get_program_build_info;
}
