#include "dispatch/wait.h"

#include "base/sizes.h"
#include "base/thread.h"
#include "report/report.h"
#include "state/driver.h"
#include "validate/failure.h"
#include "validate/in_flight.h"
#include "validate/names.h"

#include <time.h>

enum { GIVE_UP_AFTER_MS = 10000, SHORTEST_NAP_NS = 2000, LONGEST_NAP_NS = 1000000 };

void end_wait(struct call *call, const struct moment *moment, struct queue *queue)
{
    check_completion(call, moment);
    if (queue)
        check_flights(queue, COLLECT_QUICKLY);
}

void end_wait_in_failure(struct call *call, const struct moment *moment)
{
    if (call->status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST || (call->context && call->context->is_lost))
        moment_forget(moment);
}

static bool is_still_behind(struct queue *queue)
{
    if (queue->is_behind) {
        check_flights(queue, COLLECT_THOROUGHLY);
        queue->is_behind = flights_count(queue, NULL) > 0;
    }
    return queue->is_behind;
}

/* Polls, because no call of OpenCL waits with a time limit. */
bool wait_in_step(struct queue *queue, const struct flight *flight)
{
    if (callback_subject || queue->object.context->may_stall || flight->excuse || moment_is_gated(&flight->moment) ||
        is_still_behind(queue))
        return false;
    driver.clFlush(LOAD(queue->object.handle));
    uint64_t start = monotonic_milliseconds();
    for (size_t nap = SHORTEST_NAP_NS; event_status(flight->handle) > CL_COMPLETE;
         nap = size_min(2 * nap, LONGEST_NAP_NS)) {
        if (monotonic_milliseconds() - start > GIVE_UP_AFTER_MS) {
            report_notice("sync=1 gave up waiting for %s after %d s", command_name(&flight->origin).text,
                          GIVE_UP_AFTER_MS / 1000);
            queue->is_behind = true;
            return false;
        }
        nanosleep(&(struct timespec){.tv_nsec = (long)nap}, NULL);
    }
    return true;
}
