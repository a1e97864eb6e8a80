/* Keeps each thread's call in progress, and the commands in flight, in the crash record. */
#pragma once

#include "call/call.h"
#include "call/entry.h"
#include "objects/origin.h"
#include "order/sequence.h"
#include "report/record/record.h"

/* Set if `focal run` is above this process. */
extern bool progress_is_wanted __attribute__((visibility("hidden")));
extern _Thread_local struct record_thread *own_record_thread;

void progress_start(void);

COLD struct record_thread *progress_add_thread(void);
COLD void progress_describe_site(const struct site *site);

/* The command has the same table of names, so these need no description. 0 stands for none. */
static inline uint64_t api_name_offset(const char *api)
{
    return (uint64_t)(api - (const char *)&api_names) + 1;
}

static HOT_INLINE void progress_begin_call(const char *api)
{
    struct record_thread *thread = own_record_thread;
    if (!thread && (!progress_is_wanted || !(thread = progress_add_thread())))
        return;
    unsigned depth = LOAD(thread->depth);
    if (LIKELY(depth < RECORD_CALL_DEPTH)) {
        STORE(thread->calls[depth].api, api_name_offset(api));
        STORE(thread->calls[depth].site, 0);
    }
    STORE(thread->depth, depth + 1);
}

/* Just before the driver is called, when the checks have usually captured the site. */
static HOT_INLINE void progress_locate_call(struct call *call)
{
    struct record_thread *thread = own_record_thread;
    unsigned index = thread ? LOAD(thread->depth) - 1 : RECORD_CALL_DEPTH;
    if (index >= RECORD_CALL_DEPTH)
        return;
    const struct site *site = call_site(call);
    if (UNLIKELY(!record_surely_describes(site)))
        progress_describe_site(site);
    STORE(thread->calls[index].site, (uintptr_t)site);
}

static HOT_INLINE void progress_end_call(void)
{
    struct record_thread *thread = own_record_thread;
    if (thread && LOAD(thread->depth)) /* 0 in a child that was forked during the call */
        STORE(thread->depth, LOAD(thread->depth) - 1);
}

/* Before the driver is called, since the command may run at once. Take it back if the driver refuses it. */
void progress_add_command(struct origin origin, struct stamp stamp);
void progress_retract_command(struct origin origin, struct stamp stamp);
