/* Tells the trace and the timeline of each call and each finding. */
#pragma once

#include "call/call.h"

/* What they remember while a call is in progress. */
struct observation {
    struct observation *outer; /* the call that this one's callback was made from */
    struct call *call;
    uint64_t line; /* the number of its line in the trace, or 0 if the filters hide it */
    int64_t start; /* on the timeline */
};

/* Whether either is on. Constant once observe_start() has returned. */
extern bool calls_are_observed __attribute__((visibility("hidden")));

/* The innermost on this thread, or NULL. */
extern _Thread_local struct observation *current_observation;

void observe_start(void);
void observe_finish(void);

void observe_begin_call(struct observation *observation, struct call *call);
void observe_end_call(void);
