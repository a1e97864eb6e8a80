/* The frame of every interceptor:
 *
 *     struct call call = CALL(clFlush);
 *     struct queue *queue = CHECK(&call, command_queue);
 *     FORWARD(&call, clFlush, command_queue);
 *     return call_end(&call);
 */
#pragma once

#include "base/macros.h"
#include "call/progress.h"
#include "driver/driver.h"
#include "objects/context.h"
#include "validate/api/driver_error.h"
#include "validate/api/handle.h"

#include <errno.h>

#define CALL(function) \
    (progress_begin_call(#function), (struct call){.api = #function, .caller = CALLER(), .saved_errno = errno})

/* Each sets the call's status. The first gives that, the second the handle or pointer that the function returns, and
 * passes its last argument, errcode_ret, itself. */
#define FORWARD(call, function, ...) FORWARD_TO(call, SINCE(function), driver.function, __VA_ARGS__)
#define FORWARD_CREATE(call, function, ...) FORWARD_CREATE_TO(call, SINCE(function), driver.function, __VA_ARGS__)

#define FORWARD_TO(call, since, function, ...)                                                           \
    (call_may_proceed(call, since) && UNLIKELY(((call)->status = (function)(__VA_ARGS__)) != CL_SUCCESS) \
         ? NOTE_REJECTED(__VA_ARGS__)                                                                    \
         : (void)0,                                                                                      \
     call_status(call))

#define FORWARD_CREATE_TO(call, since, function, ...)                                                  \
    ((call)->result = call_may_proceed(call, since) ? (function)(__VA_ARGS__, &(call)->status) : NULL, \
     UNLIKELY((call)->status != CL_SUCCESS) ? NOTE_REJECTED(__VA_ARGS__) : (void)0, call_result(call))

/* The dispatch table has grown at its end with each version. */
#define COMES_BEFORE(a, b) (offsetof(cl_icd_dispatch, a) < offsetof(cl_icd_dispatch, b))
#define SINCE(function)                                                  \
    (COMES_BEFORE(function, clSetEventCallback)                   ? 100U \
     : COMES_BEFORE(function, clCreateSubDevices)                 ? 110U \
     : COMES_BEFORE(function, clCreateCommandQueueWithProperties) ? 120U \
     : COMES_BEFORE(function, clCloneKernel)                      ? 200U \
     : COMES_BEFORE(function, clSetProgramReleaseCallback)        ? 210U \
     : COMES_BEFORE(function, clCreateBufferWithProperties)       ? 220U \
                                                                  : 300U)

#define NOTE_REJECTED(...) \
    note_rejected_arguments(#__VA_ARGS__, (const struct value[]){VALUES(__VA_ARGS__)}, COUNT_OF(__VA_ARGS__))

// clang-format off
#define VALUE(x) {_Generic(x, int: VALUE_SIGNED, unsigned: VALUE_UNSIGNED, unsigned long: VALUE_UNSIGNED, \
                           unsigned long long: VALUE_UNSIGNED, const char *: VALUE_STRING,                \
                           const size_t *: VALUE_SIZES, default: VALUE_POINTER), (uintptr_t)(x)}
#define VALUES_1(x) VALUE(x)
#define VALUES_2(x, ...) VALUE(x), VALUES_1(__VA_ARGS__)
#define VALUES_3(x, ...) VALUE(x), VALUES_2(__VA_ARGS__)
#define VALUES_4(x, ...) VALUE(x), VALUES_3(__VA_ARGS__)
#define VALUES_5(x, ...) VALUE(x), VALUES_4(__VA_ARGS__)
#define VALUES_6(x, ...) VALUE(x), VALUES_5(__VA_ARGS__)
#define VALUES_7(x, ...) VALUE(x), VALUES_6(__VA_ARGS__)
#define VALUES_8(x, ...) VALUE(x), VALUES_7(__VA_ARGS__)
#define VALUES_9(x, ...) VALUE(x), VALUES_8(__VA_ARGS__)
#define VALUES_10(x, ...) VALUE(x), VALUES_9(__VA_ARGS__)
#define VALUES_11(x, ...) VALUE(x), VALUES_10(__VA_ARGS__)
#define VALUES_12(x, ...) VALUE(x), VALUES_11(__VA_ARGS__)
#define VALUES_13(x, ...) VALUE(x), VALUES_12(__VA_ARGS__)
#define VALUES_14(x, ...) VALUE(x), VALUES_13(__VA_ARGS__)
#define FIFTEENTH(a, b, c, d, e, f, g, h, i, j, k, l, m, n, count, ...) count
#define COUNT_OF(...) FIFTEENTH(__VA_ARGS__, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)
#define VALUES_COUNTED(count, ...) VALUES_##count(__VA_ARGS__)
#define VALUES_EXPANDED(count, ...) VALUES_COUNTED(count, __VA_ARGS__)
#define VALUES(...) VALUES_EXPANDED(COUNT_OF(__VA_ARGS__), __VA_ARGS__)
// clang-format on

void check_version(struct call *call, opencl_version since);

static inline bool call_may_proceed(struct call *call, opencl_version since)
{
    progress_locate_call(call);
    if (since > 100)
        check_version(call, since);
    if (LIKELY(!call->explained))
        return true;
    driver_is_muted = true;
    call->status = call->refusal;
    return !call->refusal;
}

/* Functions, so that the macros above can stand as statements. */
static inline cl_int call_status(const struct call *call)
{
    return call->status;
}

static inline void *call_result(const struct call *call)
{
    return call->result;
}

static inline cl_int call_end(struct call *call)
{
    if (UNLIKELY(call->explained))
        driver_is_muted = false;
    else if (UNLIKELY(call->status != CL_SUCCESS))
        report_driver_error(call);
    progress_end_call();
    errno = call->saved_errno;
    return call->status;
}

/* For a function that returns a new object of this kind. */
void *call_end_create(struct call *call, enum object_kind kind, cl_int *errcode_ret);

/* Records the result of a call, if there is one, as a child of `parent` or else of the call's context. */
void *call_add_object(struct call *call, enum object_kind kind, struct object *parent);
