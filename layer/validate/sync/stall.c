/* Finds waits and polls that can never end: behind an unset user event, or on an unflushed queue. */
#include "validate/sync/stall.h"

#include "base/thread.h"
#include "call/finding.h"
#include "driver/unseen_effects.h"
#include "report/unchecked.h"

#include <pthread.h>
#include <signal.h>
#include <time.h>

enum {
    STUCK_AFTER_MS = 5000,
    WATCHDOG_PERIOD_NS = 100 * 1000 * 1000,
    IDLE_PERIODS = 10, /* then the watchdog ends, until it is needed again */
    ENDLESS_POLLS = 1000,
    SLOW_POLLS = 50,
    SLOW_POLLS_MS = 1000,
};

static struct lock lock;
static struct watch *watches;
static unsigned watchdog_generation; /* of the process in which it runs, or 0 */

static void report_stuck(const struct origin *origin, const struct site *user_event)
{
    struct finding *finding = finding_open_at(origin, RULE_EVENT_STUCK, 0);
    finding_message(finding, "%s has been waiting for %d s behind a user event that nobody has set", origin->api,
                    STUCK_AFTER_MS / 1000);
    finding_created(finding, user_event, "user event");
    finding_close(finding);
}

static struct stamp unset_user_event_of(const struct moment *moment)
{
    return stamp_is_unset_user_event(moment->stamp) ? moment->stamp : clock_unset_user_event(moment->after);
}

/* Reports at most one wait. Returns false if the watchdog is to end. */
static bool check_watches(unsigned *idle_periods)
{
    struct origin origin = {0};
    struct stamp user_event = {0};
    uint64_t now = monotonic_milliseconds();
    lock_acquire(&lock);
    for (struct watch *watch = watches; watch && !user_event.sequence; watch = watch->next) {
        if (watch->since < now && now - watch->since >= STUCK_AFTER_MS) {
            user_event = unset_user_event_of(watch->moment);
            origin = watch->origin;
            watch->since = UINT64_MAX;
        }
    }
    *idle_periods = watches ? 0 : *idle_periods + 1;
    if (*idle_periods == IDLE_PERIODS)
        watchdog_generation = 0;
    lock_release(&lock);
    if (user_event.sequence)
        report_stuck(&origin, LOAD(user_event.sequence->created));
    return *idle_periods < IDLE_PERIODS;
}

static void *run_watchdog(void *unused)
{
    unsigned idle_periods = 0;
    do
        nanosleep(&(struct timespec){.tv_nsec = WATCHDOG_PERIOD_NS}, NULL);
    while (check_watches(&idle_periods));
    return unused;
}

static void start_watchdog(void)
{
    /* The application's signals are not for this thread. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t thread;
    if (pthread_create(&thread, NULL, run_watchdog, NULL) == 0)
        pthread_detach(thread);
    else
        report_unchecked("waits that are stuck", "the layer cannot start a thread", NULL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

/* A command that another thread enqueued is for that thread to flush, perhaps in a moment. */
static bool is_left_unflushed(struct stamp stamp, void *unused)
{
    (void)unused;
    return LOAD(stamp.sequence->thread) == thread_number() && !may_have_unseen(UNSEEN_ORDER);
}

/* The command itself or one that it waits for, or all zero. */
static struct stamp first_unflushed(const struct moment *moment)
{
    if (stamp_is_unflushed_command(moment->stamp) && is_left_unflushed(moment->stamp, NULL))
        return moment->stamp;
    return clock_find(moment->after, STAMP_UNFLUSHED_COMMAND, is_left_unflushed, NULL);
}

static void report_unflushed(struct call *call, enum rule rule, const char *verb, struct stamp stamp)
{
    struct finding *finding = finding_open(call, rule);
    finding_message(finding, "%s %s a command whose queue has not been flushed since it was enqueued", call->api, verb);
    finding_created_as(finding, LOAD(stamp.sequence->created), "that queue");
    finding_close(finding);
}

void watch_begin(struct watch *watch, struct call *call, const struct moment *moment)
{
    watch->moment = NULL;
    struct stamp unflushed = first_unflushed(moment);
    if (UNLIKELY(unflushed.sequence))
        report_unflushed(call, RULE_SYNC_UNFLUSHED, "waits for", unflushed);
    if (LIKELY(!unset_user_event_of(moment).sequence))
        return;

    *watch = (struct watch){NULL, {call->api, call_site(call), NULL}, moment, monotonic_milliseconds()};
    lock_acquire(&lock);
    bool is_running = watchdog_generation == process_generation;
    watch->next = is_running ? watches : NULL;
    watches = watch;
    watchdog_generation = process_generation;
    lock_release(&lock);
    if (!is_running)
        start_watchdog();
}

void watch_end(struct watch *watch)
{
    if (LIKELY(!watch->moment))
        return;
    lock_acquire(&lock);
    struct watch **link = &watches;
    while (*link && *link != watch)
        link = &(*link)->next;
    if (*link)
        *link = watch->next;
    lock_release(&lock);
}

void check_poll(struct call *call, struct event *event)
{
    struct stamp unflushed = first_unflushed(&event->moment);
    if (!unflushed.sequence)
        return;
    /* A thread that goes on enqueuing is not waiting. It is only tidying up, as a pool does. */
    unsigned ticks = ticks_of_this_thread();
    if (atomic_exchange(&event->pollers_ticks, ticks) != ticks)
        event->idle_polls = 0;
    unsigned polls = ++event->idle_polls;
    if (polls == 1)
        event->first_poll = monotonic_milliseconds();
    if (polls >= ENDLESS_POLLS ||
        (polls >= SLOW_POLLS && monotonic_milliseconds() - event->first_poll >= SLOW_POLLS_MS))
        report_unflushed(call, RULE_SYNC_ENDLESS_POLL, "keeps polling for", unflushed);
}
