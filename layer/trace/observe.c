/* Starts the trace and the timeline if the options ask for them, and passes calls and findings on to them. */
#include "trace/observe.h"

#include "call/finding.h"
#include "report/config/options.h"
#include "trace/object_names.h"
#include "trace/text/trace.h"
#include "trace/timeline/timeline.h"

bool calls_are_observed;
_Thread_local struct observation *current_observation;

static void observe_finding(const struct observed_finding *finding)
{
    if (options.trace)
        trace_make_way_for_text();
    if (options.timeline)
        timeline_add_finding(finding);
}

void observe_start(void)
{
    if (options.trace)
        trace_start();
    if (options.timeline)
        timeline_start();
    calls_are_observed = options.trace || options.timeline;
    if (calls_are_observed)
        finding_set_observer(observe_finding);
}

void observe_finish(void)
{
    if (options.trace)
        trace_finish();
    if (options.timeline)
        timeline_finish();
}

void observe_begin_call(struct observation *observation, struct call *call)
{
    *observation = (struct observation){.outer = current_observation, .call = call};
    current_observation = observation;
    if (options.trace)
        trace_begin_call(observation);
    if (options.timeline)
        timeline_begin_call(observation);
}

void observe_end_call(void)
{
    struct observation *observation = current_observation;
    if (observation->call->result)
        name_new_objects(observation->call);
    if (options.timeline)
        timeline_end_call(observation);
    if (options.trace)
        trace_end_call(observation);
    current_observation = observation->outer;
}
