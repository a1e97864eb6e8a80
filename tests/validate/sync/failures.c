/* Commands that end abnormally or can never start. On the test driver, kernels named fail... and fault... do that. */
#include "harness/fixture.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

static const char source[] = "kernel void work(void) {} kernel void fail(void) {} kernel void fault(void) {}";

/* A macro, so that the call is on the scenario's own line. */
#define RUN(queue, name, wait, event) \
    clEnqueueTask(queue, kernel_named(name), (wait) != NULL, (wait) ? (cl_event[]){wait} : NULL, event)
static cl_event nothing;

static cl_kernel kernel_named(const char *name)
{
    return make_named_kernel(make_program(source, NULL), name);
}

static cl_event new_gate(void)
{
    return clCreateUserEvent(context, NULL);
}

static cl_int status_of(cl_event event)
{
    cl_int status = CL_QUEUED;
    clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    return status;
}

/* Made by now, and the only one of its family. */
static void expect_one_finding(bool faulty)
{
    EXPECT(scenario_findings("\"event/") == faulty);
}

static void fail_in_silence(bool faulty)
{
    EXPECT(BLAME(RUN(queue, faulty ? "fail" : "work", nothing, NULL)) == CL_SUCCESS);
    EXPECT(clFinish(queue) == CL_SUCCESS);
    expect_one_finding(faulty);
}

/* Three commands wait for the one that fails: behind it in its queue, on another queue, and behind that one. */
static void fail_with_dependents(bool faulty)
{
    cl_command_queue other = make_queue(0);
    cl_event gate = new_gate(), cause;
    BLAME(RUN(queue, faulty ? "fail" : "work", gate, &cause));
    RUN(queue, "work", nothing, NULL);
    clFlush(queue);
    RUN(other, "work", cause, NULL);
    RUN(other, "work", nothing, NULL);
    clSetUserEventStatus(gate, CL_COMPLETE);
    EXPECT(clFinish(other) == CL_SUCCESS && clFinish(queue) == CL_SUCCESS);
    expect_one_finding(faulty);
}

static void cancel(bool faulty)
{
    cl_event gate = new_gate(), last;
    BLAME(RUN(queue, "work", gate, NULL));
    RUN(queue, "work", nothing, &last);
    clSetUserEventStatus(gate, faulty ? CL_OUT_OF_RESOURCES : CL_COMPLETE);
    clWaitForEvents(1, &last);
    status_of(last);
    clFinish(queue);
    expect_one_finding(faulty);
}

static void wait_for_cancelled(bool faulty)
{
    cl_event gate = new_gate();
    clSetUserEventStatus(gate, faulty ? -1 : CL_COMPLETE);
    BLAME(RUN(queue, "work", gate, NULL));
    clFinish(queue);
}

#define CANCELLATIONS(name, personality)                                                                      \
    SCENARIO(cancel_on_##name, .rule = "event/cancelled", .driver = (personality), .leaks = true,             \
             .says = {"kernel 'work' is terminated with CL_OUT_OF_RESOURCES", "set here", "1 later command"}) \
    {                                                                                                         \
        cancel(faulty);                                                                                       \
    }                                                                                                         \
    SCENARIO(wait_for_cancelled_on_##name, .rule = "event/cancelled", .says = {"has been set to"},            \
             .driver = (personality), .leaks = true, .dangerous = true)                                       \
    {                                                                                                         \
        wait_for_cancelled(faulty);                                                                           \
    }

#define FAILURES(name, others)                                                             \
    CANCELLATIONS(name, #name)                                                             \
    SCENARIO(silent_failure_on_##name, .rule = "event/failed", .driver = #name,            \
             .says = {"kernel 'fail' ended abnormally with CL_OUT_OF_RESOURCES"})          \
    {                                                                                      \
        fail_in_silence(faulty);                                                           \
    }                                                                                      \
    SCENARIO(dependents_on_##name, .rule = "event/failed", .driver = #name, .leaks = true, \
             .says = {"kernel 'fail'", others})                                            \
    {                                                                                      \
        fail_with_dependents(faulty);                                                      \
    }

CANCELLATIONS(real_driver, NULL)
CANCELLATIONS(nvidia, "nvidia")
FAILURES(plain, "3 later commands")
FAILURES(pocl3, "3 later commands")
FAILURES(pocl7, "3 later commands")
FAILURES(intel, NULL) /* there, skipped commands claim to have completed */

SCENARIO(independent_failures_are_both_reported, .rule = "event/failed", .driver = "plain")
{
    cl_command_queue unordered = make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    BLAME(RUN(unordered, faulty ? "fail" : "work", nothing, NULL));
    BLAME(RUN(unordered, faulty ? "fail" : "work", nothing, NULL));
    clFinish(unordered);
    EXPECT(scenario_findings("event/failed") == (faulty ? 2 : 0));
}

SCENARIO(failure_before_a_blocking_read, .rule = "event/failed", .driver = "plain")
{
    cl_mem buffer = make_buffer(0, BYTES);
    BLAME(RUN(queue, faulty ? "fail" : "work", nothing, NULL));
    first_int(buffer);
    expect_one_finding(faulty);
}

SCENARIO(blocking_read_fails_with_its_cause, .rule = "event/failed", .driver = "plain", .leaks = true)
{
    cl_int value;
    cl_event cause;
    BLAME(RUN(queue, faulty ? "fail" : "work", nothing, &cause));
    EXPECT(clEnqueueReadBuffer(queue, make_buffer(0, BYTES), CL_TRUE, 0, sizeof value, &value, 1, &cause, NULL) ==
           (faulty ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : CL_SUCCESS));
    expect_one_finding(faulty);
}

static void poll_failure(bool faulty)
{
    cl_event event;
    BLAME(RUN(queue, faulty ? "fail" : "work", nothing, &event));
    clFlush(queue);
    EXPECT(status_of(event) == (faulty ? CL_OUT_OF_RESOURCES : CL_COMPLETE));
    expect_one_finding(faulty);
    clReleaseEvent(event);
}

SCENARIO(failure_is_polled, .rule = "event/failed", .driver = "plain")
{
    poll_failure(faulty);
}

SCENARIO(failure_is_polled_on_nvidia, .rule = "event/failed", .says = {"kernel 'fail'"}, .driver = "nvidia")
{
    poll_failure(faulty);
}

SCENARIO(failure_is_awaited_on_nvidia, .rule = "event/failed", .says = {"kernel 'fail'"}, .driver = "nvidia")
{
    cl_event event;
    BLAME(RUN(queue, faulty ? "fail" : "work", nothing, &event));
    EXPECT(clWaitForEvents(1, &event) == (faulty ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : CL_SUCCESS));
    clReleaseEvent(event);
}

SCENARIO(event_released_before_the_failure, .rule = "event/failed", .driver = "plain", .leaks = true)
{
    cl_event gate = new_gate(), event;
    BLAME(RUN(queue, faulty ? "fail" : "work", gate, &event));
    clReleaseEvent(event);
    clSetUserEventStatus(gate, CL_COMPLETE);
    clFinish(queue);
}

SCENARIO(failure_among_many_commands, .rule = "event/failed", .driver = "plain")
{
    cl_kernel work = kernel_named("work");
    BLAME(RUN(queue, faulty ? "fail" : "work", nothing, NULL));
    for (int i = 0; i < 1000; i++)
        clEnqueueTask(queue, work, 0, NULL, NULL);
    expect_one_finding(faulty);
    clFinish(queue);
}

SCENARIO(queue_released_without_a_wait, .rule = "event/failed", .driver = "plain")
{
    BLAME(RUN(queue, faulty ? "fail" : "work", nothing, NULL));
}

SCENARIO(exit_without_a_wait_or_a_release, .rule = "event/failed", .driver = "plain", .leaks = true)
{
    clRetainCommandQueue(queue);
    clRetainContext(context);
    BLAME(RUN(queue, faulty ? "fail" : "work", nothing, NULL));
}

SCENARIO(sync_reports_at_the_enqueue, .rule = "event/failed", .driver = "plain", .options = "sync=1")
{
    BLAME(RUN(queue, faulty ? "fail" : "work", nothing, NULL));
    expect_one_finding(faulty);
}

SCENARIO(sync_does_not_wait_behind_a_user_event, .rule = NULL, .options = "sync=1", .leaks = true)
{
    cl_event gate = new_gate();
    RUN(queue, "work", gate, NULL);
    RUN(queue, "work", nothing, NULL);
    EXPECT(clSetUserEventStatus(gate, CL_COMPLETE) == CL_SUCCESS && clFinish(queue) == CL_SUCCESS);
    EXPECT(scenario_prints("gave up") == 0);
}

SCENARIO(transfer_is_cancelled, .rule = "event/cancelled", .says = {"clEnqueueFillBuffer is terminated"}, .leaks = true)
{
    cl_event gate = new_gate();
    BLAME(clEnqueueFillBuffer(queue, make_buffer(0, BYTES), &(cl_int){1}, sizeof(cl_int), 0, BYTES, 1, &gate, NULL));
    clSetUserEventStatus(gate, faulty ? -1 : CL_COMPLETE);
    clFinish(queue);
}

SCENARIO(user_event_that_no_command_needs, .rule = NULL)
{
    skip_on("NVIDIA", "the driver hangs");
    cl_event failed = new_gate(), unset = new_gate();
    clSetUserEventStatus(failed, -1);
    EXPECT(status_of(failed) == -1);
    clWaitForEvents(1, &failed);
    clReleaseEvent(failed);
    clReleaseEvent(unset);
}

SCENARIO(fault_lists_what_is_in_flight, .rule = "event/device-fault", .also = {"driver/message"}, .driver = "nvidia",
         .says = {"one of 4 commands", "kernel 'work', 3 times", "kernel 'fault', 1 time", "sync=1"})
{
    cl_command_queue other = make_queue(0);
    RUN(queue, "work", nothing, NULL);
    clFinish(queue);
    for (int i = 0; i < 3; i++)
        BLAME(RUN(other, "work", nothing, NULL));
    BLAME(RUN(queue, faulty ? "fault" : "work", nothing, NULL));
    EXPECT(clFinish(queue) == (faulty ? CL_INVALID_COMMAND_QUEUE : CL_SUCCESS));
    clFinish(other);
    expect_one_finding(faulty);
}

SCENARIO(fault_noticed_by_a_read, .rule = "event/device-fault", .also = {"driver/message"}, .driver = "nvidia",
         .says = {"kernel 'fault' faulted", "clEnqueueReadBuffer noticed it here"})
{
    cl_int value;
    BLAME(RUN(queue, faulty ? "fault" : "work", nothing, NULL));
    for (int i = 0; i < 2; i++)
        clEnqueueReadBuffer(queue, make_buffer(0, BYTES), CL_TRUE, 0, sizeof value, &value, 0, NULL, NULL);
}

SCENARIO(fault_noticed_by_a_wait, .rule = "event/device-fault", .also = {"driver/message"}, .says = {"-9999"},
         .driver = "nvidia", .leaks = true)
{
    cl_event event;
    BLAME(RUN(queue, faulty ? "fault" : "work", nothing, &event));
    clWaitForEvents(1, &event);
    status_of(event);
}

SCENARIO(fault_noticed_by_a_query, .rule = "event/device-fault", .driver = "nvidia", .leaks = true)
{
    cl_event event;
    BLAME(RUN(queue, faulty ? "fault" : "work", nothing, &event));
    clFlush(queue);
    status_of(event);
}

static void CL_CALLBACK count_completion(__attribute__((unused)) cl_event event, cl_int status, void *count)
{
    *(atomic_int *)count += status == CL_COMPLETE;
}

SCENARIO(fault_after_a_callback_that_saw_success, .rule = "event/device-fault", .also = {"driver/message"},
         .says = {"kernel 'fault'"}, .driver = "nvidia", .leaks = true)
{
    static atomic_int completions;
    cl_event event;
    BLAME(RUN(queue, faulty ? "fault" : "work", nothing, &event));
    clSetEventCallback(event, CL_COMPLETE, count_completion, &completions);
    clFinish(queue);
    EXPECT(completions == 1);
}

SCENARIO(fault_on_an_unknown_driver, .rule = "event/device-fault", .also = {"driver/message"},
         .says = {"kernel 'fault'"}, .driver = "plain")
{
    BLAME(RUN(queue, faulty ? "fault" : "work", nothing, NULL));
    clFinish(queue);
}

SCENARIO(sync_names_the_faulting_command, .rule = "event/device-fault", .also = {"driver/message"},
         .says = {"kernel 'fault' faulted"}, .driver = "nvidia", .options = "sync=1")
{
    RUN(queue, "work", nothing, NULL);
    BLAME(RUN(queue, faulty ? "fault" : "work", nothing, NULL));
    RUN(queue, "work", nothing, NULL);
    clFinish(queue);
    expect_one_finding(faulty);
}

static void CL_CALLBACK count_message(const char *message, __attribute__((unused)) const void *details,
                                      __attribute__((unused)) size_t size, void *count)
{
    *(atomic_int *)count += strstr(message, "waiting for idle") != NULL;
}

SCENARIO(message_reaches_log_and_application, .rule = "driver/message", .says = {"error waiting for idle"},
         .also = {"event/device-fault"}, .driver = "nvidia", .leaks = true)
{
    static atomic_int messages;
    context = BLAME(clCreateContext(NULL, 1, &device, count_message, &messages, NULL));
    queue = make_queue(0);
    RUN(queue, faulty ? "fault" : "work", nothing, NULL);
    clFinish(queue);
    EXPECT(messages == faulty);
}

SCENARIO(message_without_a_callback, .rule = "driver/message", .says = {"error waiting for idle"},
         .also = {"event/device-fault"}, .driver = "nvidia", .leaks = true)
{
    context = BLAME(clCreateContext(NULL, 1, &device, NULL, NULL, NULL));
    queue = make_queue(0);
    RUN(queue, faulty ? "fault" : "work", nothing, NULL);
    clFinish(queue);
}

SCENARIO(released_unset, .rule = "event/abandoned", .says = {"kernel 'work' can never start", "1 later command"},
         .dangerous = true)
{
    cl_event gate = new_gate();
    RUN(queue, "work", gate, NULL);
    RUN(queue, "work", nothing, NULL);
    clRetainEvent(gate);
    clReleaseEvent(gate);
    if (!faulty)
        clSetUserEventStatus(gate, CL_COMPLETE);
    BLAME(clReleaseEvent(gate));
    clFinish(queue);
}

SCENARIO(set_twice, .rule = "event/set-twice", .says = {"created here"}, .leaks = true, .driver = "plain")
{
    cl_event first = new_gate(), second = faulty ? first : new_gate();
    clSetUserEventStatus(first, CL_COMPLETE);
    EXPECT(BLAME(clSetUserEventStatus(second, CL_COMPLETE)) == (faulty ? CL_INVALID_OPERATION : CL_SUCCESS));
}

enum wait { FINISH, WAIT, READ, WAIT_COUNT };
static cl_event shared_gate;

static void *wait_behind_gate(void *kind)
{
    cl_command_queue own = make_queue(0);
    cl_int value;
    clEnqueueBarrierWithWaitList(own, 1, &shared_gate, NULL);
    if (*(const enum wait *)kind == FINISH)
        BLAME(clFinish(own));
    else if (*(const enum wait *)kind == WAIT)
        BLAME(clWaitForEvents(1, &shared_gate));
    else
        BLAME(clEnqueueReadBuffer(own, make_buffer(0, BYTES), CL_TRUE, 0, sizeof value, &value, 0, NULL, NULL));
    return NULL;
}

/* All at once, since each takes five seconds. The event is only set after the warnings, so they come during the hang.
 */
SCENARIO(every_kind_of_wait_is_stuck, .rule = "event/stuck", .says = {"for 5 s", "created here"}, .leaks = true)
{
    static const enum wait kinds[] = {FINISH, WAIT, READ};
    pthread_t threads[WAIT_COUNT];
    shared_gate = new_gate();
    for (size_t i = 0; i < WAIT_COUNT; i++)
        EXPECT(pthread_create(&threads[i], NULL, wait_behind_gate, (void *)&kinds[i]) == 0);
    do
        usleep(50 * 1000);
    while (faulty && scenario_findings("event/stuck") < WAIT_COUNT);
    clSetUserEventStatus(shared_gate, CL_COMPLETE);
    for (size_t i = 0; i < WAIT_COUNT; i++)
        pthread_join(threads[i], NULL);
}

SCENARIO(failed_user_event_is_no_fault, .rule = NULL, .driver = "nvidia", .leaks = true)
{
    cl_event gate = new_gate();
    RUN(queue, "work", nothing, NULL);
    clSetUserEventStatus(gate, -1);
    EXPECT(clWaitForEvents(1, &gate) == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    clFinish(queue);
}
