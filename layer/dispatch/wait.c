/* What follows a wait, and the waiting that sync=1 adds. */
#include "dispatch/wait.h"

#include "base/sizes.h"
#include "base/thread.h"
#include "call/names.h"
#include "driver/driver.h"
#include "report/report.h"
#include "validate/sync/failure.h"
#include "validate/sync/transfers.h"

#include <time.h>

enum { GIVE_UP_AFTER_MS = 10000, SHORTEST_NAP_NS = 2000, LONGEST_NAP_NS = 1000000 };

void end_wait(struct call *call, const struct moment *moment, struct queue *queue)
{
    check_completion(call, moment);
    if (queue)
        check_pending_commands(queue, COLLECT_QUICKLY);
}

void end_wait_in_failure(struct call *call, const struct moment *moment)
{
    if (call->status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST || (call->context && call->context->is_lost))
        moment_forget(moment);
}

static bool is_still_behind(struct queue *queue)
{
    if (queue->is_behind) {
        check_pending_commands(queue, COLLECT_THOROUGHLY);
        queue->is_behind = pending_commands_count(queue, NULL) > 0;
    }
    return queue->is_behind;
}

/* Polls, because no call of OpenCL waits with a time limit. */
bool wait_in_step(struct queue *queue, const struct pending_command *pending_command)
{
    if (callback_subject || queue->object.context->may_stall || pending_command->upstream_failure ||
        moment_is_blocked(&pending_command->moment) || is_still_behind(queue))
        return false;
    driver.clFlush(LOAD(queue->object.handle));
    uint64_t start = monotonic_milliseconds();
    for (size_t nap = SHORTEST_NAP_NS; event_status(pending_command->handle) > CL_COMPLETE;
         nap = size_min(2 * nap, LONGEST_NAP_NS)) {
        if (monotonic_milliseconds() - start > GIVE_UP_AFTER_MS) {
            report_notice("sync=1 gave up waiting for %s after %d s", command_name(&pending_command->origin).text,
                          GIVE_UP_AFTER_MS / 1000);
            queue->is_behind = true;
            return false;
        }
        nanosleep(&(struct timespec){.tv_nsec = (long)nap}, NULL);
    }
    return true;
}
