/* Takes one build, compilation or link to the driver and back. */
#include "dispatch/programs/build_request.h"

#include "base/allocate.h"
#include "dispatch/callback.h"
#include "dispatch/forward.h"
#include "dispatch/programs/argument_info.h"
#include "host/heap/heap.h"
#include "instrument/kernels.h"
#include "validate/advice/portability.h"
#include "validate/api/build.h"
#include "validate/api/build_failure.h"
#include "validate/api/handle.h"
#include "validate/api/pointer.h"
#include "validate/build/warnings.h"

#include <string.h>

static struct program *find_program(cl_program handle)
{
    struct object *object = registry_find(handle);
    return object && object->kind == OBJECT_PROGRAM && object_exists(object) ? (struct program *)object : NULL;
}

static void unpin_program(struct build *build)
{
    object_remove_dependent((struct object *)atomic_exchange(&build->pinned, NULL));
}

/* The callback or the call's return makes the record, whichever comes first. */
static void record_linked_program(struct build *build, cl_program handle)
{
    lock_acquire_ranked(&build->lock, LOCK_RANK_OUTER_SPIN);
    struct program *program = NULL;
    if (build->is_linking && !build->linked && handle)
        program =
            object_add(OBJECT_PROGRAM, handle, (struct object *)build->context, build->origin.api, build->origin.site);
    if (program) {
        program->source = PROGRAM_LINKED;
        program->has_added_option = build->has_added_option;
        program->withholds_argument_info = build->withholds_argument_info;
        program->may_have_uneven_groups = true;
        program->built_at = build->origin.site;
        program->built_devices = build->devices;
        program->translations = build->translations;
        build->linked = program;
        object_hold(&program->object);
    }
    lock_release(&build->lock);
}

/* The callback or the call's return decides, whichever comes first. */
static bool decide_on_retry(struct build *build, bool has_failed)
{
    enum retry undecided = RETRY_IF_FAILED;
    atomic_compare_exchange_strong(&build->retry, &undecided, has_failed ? RETRY_NEEDED : RETRY_NO);
    return build->retry == RETRY_NEEDED;
}

static void report_if_failed(const struct build *build, cl_program handle)
{
    struct program *program = find_program(handle);
    if (!program || !has_build_failed(build->context, build->devices, handle))
        return;
    char *log = read_build_log(build->context, handle);
    report_failed_build(&(struct failed_build){&build->origin, build->context, program, build->options, log, 0});
    free(log);
}

static void CL_CALLBACK relay_outcome(cl_program handle, void *data)
{
    struct build *build = data;
    if (decide_on_retry(build,
                        build->retry == RETRY_IF_FAILED && has_build_failed(build->context, build->devices, handle)))
        return;
    record_linked_program(build, handle);
    if (!build->context->platform->quirks.calls_back_before_build_returns)
        report_if_failed(build, handle);
    const void *outer = enter_callback(handle);
    build->pfn_notify(handle, build->user_data);
    leave_callback(outer);
    unpin_program(build);
}

void build_request_begin(struct build_request *request, struct call *call, cl_uint num_devices,
                         const cl_device_id *device_list)
{
    struct build_arguments given = {GIVEN(call, STRING), GIVEN(call, PROGRAM_CALLBACK), GIVEN(call, USER_DATA)};
    check_device_list(call, device_list, num_devices, false);
    check_user_data(call, given.pfn_notify, given.user_data);
    if (given.options)
        check_string(call, "options", given.options);
    *request =
        (struct build_request){.given = given, .devices = devices_of_build(call->context, num_devices, device_list)};
}

static void prepare(struct build_request *request, struct call *call, bool wants_option)
{
    struct context *context = call->context;
    const struct build_arguments *given = &request->given;
    /* Where it is not needed, it would only make the driver miss the cache that runs without the layer have filled. */
    bool is_needed = context && (given->options || !context->platform->quirks.argument_info_only_on_request);
    bool adds_option = wants_option && is_needed && !call->refusal && context->platform->version >= 120 &&
                       add_argument_info_option(&request->extended_options, given->options);
    bool withholds = adds_option && context->platform->quirks.argument_info_only_on_request &&
                     !options_ask_for_argument_info(given->options);
    const char *options = given->options && !call->refusal ? given->options : "";
    size_t size = strlen(options) + 1;
    struct build *lasting = given->pfn_notify && context ? allocate_lasting(sizeof *lasting + size) : NULL;
    request->build = lasting ? lasting : &request->without_callback;
    *request->build = (struct build){.origin = {call->api, call_site(call), NULL},
                                     .pfn_notify = given->pfn_notify,
                                     .user_data = given->user_data,
                                     .options = lasting ? memcpy(lasting + 1, options, size) : options,
                                     .context = context,
                                     .devices = request->devices,
                                     .has_added_option = adds_option,
                                     .withholds_argument_info = withholds};
    request->sent = lasting ? (struct build_arguments){given->options, relay_outcome, lasting} : *given;
    if (adds_option)
        request->sent.options = request->extended_options.bytes;
}

static bool is_relayed(const struct build_request *request)
{
    return request->sent.pfn_notify == relay_outcome;
}

static bool may_need_retry(const struct build_request *request, const struct call *call)
{
    return request->build->has_added_option && !call->is_invalid &&
           !call->context->platform->quirks.argument_info_never_fails_build &&
           !options_ask_for_argument_info(request->given.options) &&
           (!request->given.pfn_notify || is_relayed(request));
}

static void finish_translating(struct build_request *request, bool build_failed)
{
    heap_pause(true);
    translate_end(request->translating, build_failed);
    heap_pause(false);
    request->translating = NULL;
}

void build_request_for_program(struct build_request *request, struct call *call, struct program *program,
                               bool allows_option, const struct embedded_header *headers, size_t header_count)
{
    const char *options = request->given.options;
    bool may_build = program && check_rebuild(call, program);
    prepare(request, call,
            may_build && allows_option &&
                (program->source == PROGRAM_FROM_TEXT || (options && program->source == PROGRAM_FROM_BINARY)));
    if (!may_build || call->refusal)
        return;
    struct build *build = request->build;
    request->has_restarted = true;
    instrument_new_build(program);
    program_restart(program, options, call_site(call));
    program->built_devices |= build->devices;
    program->withholds_argument_info = build->withholds_argument_info;
    /* It is never cleared: the driver may refuse this build, and other devices keep their options. */
    if (build->has_added_option)
        program->has_added_option = true;
    if (may_need_retry(request, call))
        build->retry = RETRY_IF_FAILED;
    if (is_relayed(request)) {
        object_add_dependent(&program->object);
        build->pinned = program;
    }
    request->translating =
        translate_begin(&(struct build_input){program, request->devices, options, headers, header_count});
    bool warns_first = call->context && call->context->platform->quirks.crashes_on_faulty_source;
    /* A callback may make kernels at any moment, and is no place for the build of a probe. */
    if (request->given.pfn_notify || warns_first)
        finish_translating(request, false);
    if (warns_first)
        report_source_warnings(call, program);
}

void build_request_for_link(struct build_request *request, struct call *call, struct translation_list *translations)
{
    prepare(request, call,
            request->given.options && call->context && call->context->platform->quirks.link_needs_argument_info);
    request->build->is_linking = true;
    request->build->translations = translations;
}

void build_request_forward(const struct build_request *request, struct call *call)
{
    struct sent_arguments sent = copy_arguments(call);
    SENT(&sent, STRING) = request->sent.options;
    SENT(&sent, PROGRAM_CALLBACK) = request->sent.pfn_notify;
    SENT(&sent, USER_DATA) = request->sent.user_data;
    forward_with(call, &sent);
}

/* Whether the compiler or the linker ran, and rejected the program. */
static bool has_compiler_failed(const struct build_request *request, const struct call *call, cl_program handle)
{
    /* AMD's answer when that happens on more than one device. */
    if (call->status == CL_INVALID_OPERATION)
        return request->has_restarted && !call->is_invalid && call->context &&
               has_build_failed(call->context, request->devices, handle);
    return call->status == CL_BUILD_PROGRAM_FAILURE || call->status == CL_COMPILE_PROGRAM_FAILURE ||
           call->status == CL_LINK_PROGRAM_FAILURE;
}

bool build_request_repeats(struct build_request *request, struct call *call, cl_program handle)
{
    bool has_failed = has_compiler_failed(request, call, handle) || blames_build_options(call->status);
    if (!decide_on_retry(request->build, has_failed))
        return false;
    struct program *pinned = atomic_exchange(&request->build->pinned, NULL);
    prepare(request, call, false);
    request->build->pinned = pinned;
    if (!is_relayed(request))
        unpin_program(request->build);
    return true;
}

void build_request_record_link(struct build_request *request, struct call *call)
{
    struct build *build = request->build;
    record_linked_program(build, call->result);
    lock_acquire(&build->lock);
    build->is_linking = false;
    lock_release(&build->lock);
    struct object *linked = (struct object *)build->linked;
    if (!linked) {
        translation_list_drop(build->translations);
    } else if (!call->result && object_release(linked)) { /* only the callback saw it, and the driver destroyed it */
        STORE(linked->released, build->origin.site);
        object_remove_dependent(linked);
    }
    object_drop(linked);
}

static void explain_failure(const struct build_request *request, struct call *call, cl_program handle,
                            const char *other_log)
{
    struct program *program = find_program(handle);
    if (program && call->stems_from_failed_build) { /* that of an input to the link */
        program->build_failed = program->build_error_was_shown = true;
    } else if (!call->stems_from_failed_build &&
               (has_compiler_failed(request, call, handle) || blames_build_options(call->status))) {
        char *log = handle && call->context ? read_build_log(call->context, handle) : NULL;
        call->stems_from_failed_build =
            report_failed_build(&(struct failed_build){&request->build->origin, call->context, program,
                                                       request->given.options, log ? log : other_log, call->status});
        call->explained = true;
        free(log);
    }
    call->explained |= program && program->build_failed; /* by the callback */
    explain_build(call, program);
    if (program && request->has_restarted && call->status == CL_INVALID_BINARY)
        program->build_failed = true;
}

void build_request_end(struct build_request *request, struct call *call, cl_program handle, const char *log)
{
    finish_translating(request, call->status != CL_SUCCESS);
    if (call->status != CL_SUCCESS) {
        if (!call->refusal)
            explain_failure(request, call, handle, log);
        unpin_program(request->build);
    } else if (request->has_restarted) {
        report_source_warnings(call, find_program(handle));
        if (targets.count)
            check_build_for_targets(call, find_program(handle), request->given.options);
    }
    text_free(&request->extended_options);
}
