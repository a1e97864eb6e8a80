/* Turns each row of the table into the function that the application calls. For clFlush that is, in effect:
 *
 *     cl_int enter_clFlush(cl_command_queue given_command_queue)
 *     {
 *         struct call *call = ...;
 *         struct queue *command_queue = check_handle(call, "command_queue", given_command_queue, OBJECT_QUEUE);
 *         flush_queue(call, command_queue);
 *         end_call(call);
 *         return call->status;
 *     }
 *
 * The types are constants wherever the helpers here are inlined, so their switches cost nothing. */
#include "dispatch/entry_points.h"

#include "dispatch/handlers.h"
#include "dispatch/programs/setters.h"
#include "trace/observe.h"
#include "validate/advice/portability.h"

#include <errno.h>

/* For each type: how the application gives it, how the handler gets it, and the kind of object if it is a handle. */
#define VALUE(name, type, ...)   \
    typedef type given_##name;   \
    typedef type checked_##name; \
    enum { KIND_##name = OBJECT_KIND_COUNT };
#define ARRAY VALUE
#define HANDLE(name, type, record, kind)   \
    typedef type given_##name;             \
    typedef struct record *checked_##name; \
    enum { KIND_##name = OBJECT_##kind };
#define STRUCTURE(...)
#include "call/entries/types.def"
typedef void given_VOID;
enum { KIND_VOID = OBJECT_KIND_COUNT };

static HOT_INLINE struct command *command_of(struct call *call)
{
    return CONTAINER_OF(call, struct command, call);
}

/* Stores the arguments that the frame of a call deals with. */
static HOT_INLINE void note_argument(struct call *call, enum api_type type, union api_value value)
{
    if (type == API_ERROR_RESULT) {
        call->errcode_ret = value.as_ERROR_RESULT;
    } else if (type == API_BLOCKING) {
        command_of(call)->blocking = value.as_BLOCKING;
    } else if (type == API_WAIT_COUNT) {
        command_of(call)->wait_count = value.as_WAIT_COUNT;
    } else if (type == API_WAIT_LIST) {
        command_of(call)->wait_list = value.as_WAIT_LIST;
    } else if (type == API_NEW_EVENT) {
        command_of(call)->event = command_of(call)->application_event = value.as_NEW_EVENT;
        command_of(call)->has_no_event = false;
    }
}

/* What the driver gets for them. */
static HOT_INLINE union api_value argument_to_send(struct call *call, enum api_type type, const union api_value *value)
{
    switch (type) {
    case API_ERROR_RESULT:
        return (union api_value){.as_ERROR_RESULT = &call->status};
    case API_WAIT_COUNT:
        return (union api_value){.as_WAIT_COUNT = command_of(call)->wait_count};
    case API_WAIT_LIST:
        return (union api_value){.as_WAIT_LIST = command_of(call)->wait_list};
    case API_NEW_EVENT:
        return (union api_value){.as_NEW_EVENT = command_of(call)->event};
    default:
        return *value;
    }
}

/* The usual case of check_memory(), inline for the transfers. */
static HOT_INLINE struct memory *check_buffer(struct call *call, const char *name, cl_mem handle)
{
    struct object *object = registry_find(handle);
    if (UNLIKELY(!is_plainly_usable(call, object, OBJECT_MEMORY) || !call->context ||
                 ((struct memory *)object)->type != CL_MEM_OBJECT_BUFFER))
        return check_memory(call, name, handle, CL_MEM_OBJECT_BUFFER);
    return (struct memory *)object;
}

static HOT_INLINE void *check_parameter(struct call *call, enum entry_form form, enum api_type type, const char *name,
                                        void *handle, enum object_kind kind)
{
    if (form == ENTRY_FORM_RELEASE)
        return check_released_handle(call, name, handle, kind);
    switch (type) {
    case API_OPTIONAL_PLATFORM:
        return handle ? check_handle(call, name, handle, kind) : NULL;
    case API_OPTIONAL_DEVICE:
        return handle ? check_device(call, name, handle) : NULL;
    case API_CONTEXT_DEVICE:
        return check_device(call, name, handle);
    case API_BUFFER:
        return check_buffer(call, name, handle);
    case API_IMAGE:
        return check_memory(call, name, handle, CL_MEM_OBJECT_IMAGE2D);
    case API_PIPE:
        return check_memory(call, name, handle, CL_MEM_OBJECT_PIPE);
    case API_TARGET_QUEUE:
        return command_of(call)->queue = check_handle(call, name, handle, kind);
    default:
        return check_handle(call, name, handle, kind);
    }
}

static HOT_INLINE void begin_call(struct call *call, struct observation *observation)
{
    progress_begin_call(call->api);
    if (UNLIKELY(calls_are_observed))
        observe_begin_call(observation, call);
}

static HOT_INLINE void end_call(struct call *call, enum entry_form form, enum object_kind created_kind)
{
    if (created_kind != OBJECT_KIND_COUNT && call->created)
        object_mark_complete(call->created);
    if (created_kind != OBJECT_KIND_COUNT && UNLIKELY(!call->result))
        note_failed_creation(call, created_kind);
    if (form != ENTRY_FORM_RELEASE && UNLIKELY(targets.count))
        check_outcome_for_targets(call);
    if (form == ENTRY_FORM_COMMAND)
        command_record(command_of(call));
    else
        call_conclude(call);
    if (UNLIKELY(calls_are_observed))
        observe_end_call();
    progress_end_call();
}

#define FRAME_CALL struct call frame, *const call = &frame
#define FRAME_RETAIN FRAME_CALL
#define FRAME_RELEASE FRAME_CALL
#define FRAME_COMMAND                                            \
    struct command frame, *const command = command_init(&frame); \
    struct call *const call = &command->call

#define IF(condition, then, otherwise) __builtin_choose_expr(condition, then, otherwise)
#define IS_SAME(a, b) __builtin_types_compatible_p(a, b)

#define DECLARE(type, name) given_##type given_##name
#define STORE_VALUE(type, name)   \
    {                             \
        .as_##type = given_##name \
    }
#define CHECK(type, name)                                                      \
    note_argument(call, API_##type, (union api_value)STORE_VALUE(type, name)); \
    __attribute__((unused)) checked_##type name =                              \
        IF(IS_SAME(checked_##type, given_##type), given_##name,                \
           check_parameter(call, this_form, API_##type, #name, (void *)(uintptr_t)given_##name, (int)KIND_##type));
#define PREPARE(type, name) given_##type name = argument_to_send(call, API_##type, arguments++).as_##type;
#define NAME(type, name) name

#define ENTRY(api_name, since, form, result_type, handler, ...)                                                   \
    static given_##result_type CL_API_CALL enter_##api_name(LIST_PARAMETERS(DECLARE, __VA_ARGS__))                \
    {                                                                                                             \
        const enum entry_form this_form = ENTRY_FORM_##form;                                                      \
        const union api_value arguments[] = {LIST_PARAMETERS(STORE_VALUE, __VA_ARGS__)};                          \
        FRAME_##form;                                                                                             \
        *call = (struct call){.api = api_names.api_name,                                                          \
                              .row = &entry_rows[ENTRY_##api_name],                                               \
                              .arguments = arguments,                                                             \
                              .caller = CALLER(),                                                                 \
                              .saved_errno = errno};                                                              \
        struct observation observation;                                                                           \
        begin_call(call, &observation);                                                                           \
        FOR_EACH_PARAMETER(CHECK, __VA_ARGS__)                                                                    \
        handler;                                                                                                  \
        end_call(call, this_form, (int)KIND_##result_type);                                                       \
        if (API_##result_type != API_STATUS && call->errcode_ret)                                                 \
            *call->errcode_ret = call->status;                                                                    \
        errno = call->saved_errno;                                                                                \
        return (given_##result_type)IF(API_##result_type == API_STATUS, call->status, call->result);              \
    }                                                                                                             \
                                                                                                                  \
    static uintptr_t invoke_##api_name(any_function untyped, struct call *call, const union api_value *arguments) \
    {                                                                                                             \
        __typeof__(&enter_##api_name) function = (__typeof__(&enter_##api_name))untyped;                          \
        FOR_EACH_PARAMETER(PREPARE, __VA_ARGS__)                                                                  \
        return (uintptr_t)IF(API_##result_type == API_VOID, (function(LIST_PARAMETERS(NAME, __VA_ARGS__)), 0),    \
                             function(LIST_PARAMETERS(NAME, __VA_ARGS__)));                                       \
    }
#include "call/entries/all.def"
#undef ENTRY

#define ENTRY(function, ...)                                                            \
    _Static_assert(IS_SAME(__typeof__(&enter_##function), __typeof__(driver.function)), \
                   "the row of " #function " does not match the OpenCL headers");
#include "call/entries/core.def"
#undef ENTRY

const struct entry_point entry_points[ENTRY_COUNT] = {
#define ENTRY(function, ...) {(any_function)enter_##function, invoke_##function},
#include "call/entries/all.def"
};
