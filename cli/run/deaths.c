/* Decides which processes of a run died, and whether that is their fault. */
#include "run/deaths.h"

#include "base/allocate.h"
#include "message.h"

#include <glob.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>

enum { GRACE_NAPS = 50, NAP_NS = 10000000 };

/* What the run as a whole says about each of its processes. */
struct outcome {
    int signal; /* that ended the program, or that a shell's exit status stands for */
    bool has_failed, was_interrupted;
    bool has_crash, has_known_signal; /* among its processes */
    size_t unexplained_count;
};

static bool is_crash(int signal)
{
    return signal == SIGSEGV || signal == SIGBUS || signal == SIGILL || signal == SIGFPE || signal == SIGABRT ||
           signal == SIGTRAP || signal == SIGSYS;
}

static bool is_interruption(int signal)
{
    return signal == SIGINT || signal == SIGQUIT || signal == SIGHUP || signal == SIGPIPE;
}

static int known_signal(const struct death *death)
{
    return death->is_explained && WIFSIGNALED(death->wait_status) ? WTERMSIG(death->wait_status) : 0;
}

/* A signal to the process group ends the program first, and its larger children a little later. */
static bool is_still_running(const char *record, struct exits *exits, const struct child *child, int *naps_left)
{
    for (;;) {
        bool is_in_use = record_is_in_use(record);
        exits_update(exits);
        if (!is_in_use && !exits_is_running(exits, basename(record)))
            return false;
        if (!child->wait_status || (*naps_left)-- <= 0)
            return true;
        nanosleep(&(struct timespec){.tv_nsec = NAP_NS}, NULL);
    }
}

static void add_death(struct deaths *deaths, struct death death)
{
    deaths->items = checked(reserve(deaths->items, &deaths->capacity, deaths->count + 1, sizeof death));
    deaths->items[deaths->count++] = death;
}

static void read_records(struct deaths *deaths, const char *folder, struct exits *exits, const struct child *child)
{
    char *pattern = format_string("%s/" RECORD_PREFIX "*", folder);
    glob_t records = {0};
    int naps_left = GRACE_NAPS;
    glob(pattern, 0, NULL, &records);
    for (size_t i = 0; i < records.gl_pathc; i++) {
        struct death death = {0};
        const char *path = records.gl_pathv[i];
        if (is_still_running(path, exits, child, &naps_left) || !last_state_read(&death.state, path))
            continue;
        death.is_explained = exits_find(exits, basename(path), &death.wait_status);
        if (!death.is_explained && death.state.record->pid == child->pid) {
            death.is_explained = true;
            death.wait_status = child->wait_status;
        }
        add_death(deaths, death);
    }
    globfree(&records);
    free(pattern);
}

static struct outcome summarise(const struct deaths *deaths, const struct child *child)
{
    int signal = child_signal(child);
    struct outcome outcome = {.signal = signal,
                              .has_failed = child->wait_status != 0,
                              .was_interrupted = child->was_interrupted || is_interruption(signal)};
    for (const struct death *death = deaths->items; death < deaths->items + deaths->count; death++) {
        outcome.has_crash |= is_crash(known_signal(death));
        outcome.has_known_signal |= known_signal(death) != 0;
        outcome.unexplained_count += !death->is_explained;
    }
    return outcome;
}

/* A process that execs another OpenCL program leaves two records. */
static bool has_later_record(const struct deaths *deaths, const struct death *death)
{
    const struct crash_record *own = death->state.record;
    for (const struct death *other = deaths->items; other < deaths->items + deaths->count; other++) {
        const struct crash_record *record = other->state.record;
        if (record->pid == own->pid && other->wait_status == death->wait_status && record->created > own->created)
            return true;
    }
    return false;
}

static bool assign_rule(struct death *death, enum rule rule)
{
    death->rule = rule;
    death->severity = rules[rule].severity;
    return true;
}

static bool judge_signal(struct death *death, int signal, const struct outcome *outcome)
{
    if (is_crash(signal))
        return assign_rule(death, RULE_PROCESS_CRASHED);
    /* After one rank has crashed, mpirun kills the others. */
    if (is_interruption(signal) || outcome->was_interrupted || outcome->has_crash)
        return assign_rule(death, RULE_PROCESS_INTERRUPTED);
    /* That is how a program shuts down its pool of workers. */
    bool is_shutdown = signal == SIGTERM && !death->state.command_count && signal != outcome->signal;
    if (death->state.call_count || (outcome->has_failed && !is_shutdown))
        return assign_rule(death, RULE_PROCESS_KILLED);
    return (outcome->has_failed || !is_shutdown) && assign_rule(death, RULE_PROCESS_INTERRUPTED);
}

/* It may as well have called _exit() or exec(), which a thread cannot do while it is in a call. */
static bool judge_without_status(struct death *death, const struct outcome *outcome)
{
    const struct last_state *state = &death->state;
    bool was_busy = state->call_count || state->command_count;
    if (!was_busy && !outcome->has_failed)
        return false;
    if (outcome->was_interrupted || outcome->has_crash)
        return assign_rule(death, RULE_PROCESS_INTERRUPTED);
    bool main_thread_was_in_call = state->call_count && state->calls[0].thread == state->record->pid;
    bool fits_signal = outcome->signal && !outcome->has_known_signal && (was_busy || outcome->unexplained_count == 1);
    assign_rule(death, RULE_PROCESS_VANISHED);
    if (main_thread_was_in_call || fits_signal)
        death->severity = SEVERITY_ERROR;
    else if (!outcome->has_failed)
        death->severity = SEVERITY_NOTE;
    return true;
}

/* Returns whether it deserves a finding. */
static bool judge(struct death *death, const struct outcome *outcome)
{
    int state = death->state.record->state;
    if (state == RECORD_HALTED || state == RECORD_BEING_MADE)
        return false;
    if (known_signal(death))
        return judge_signal(death, known_signal(death), outcome);
    if (state == RECORD_EXITED)
        return false;
    /* So ends a process whose crash a sanitizer or a language's runtime has caught. */
    if (death->is_explained)
        return death->wait_status && death->state.call_count && assign_rule(death, RULE_PROCESS_INTERRUPTED);
    return judge_without_status(death, outcome);
}

void deaths_collect(struct deaths *deaths, const char *folder, struct exits *exits, const struct child *child)
{
    struct deaths all = {0};
    read_records(&all, folder, exits, child);
    struct outcome outcome = summarise(&all, child);
    bool *is_kept = checked(allocate(all.count + 1, sizeof *is_kept));
    for (size_t i = 0; i < all.count; i++)
        is_kept[i] = !has_later_record(&all, &all.items[i]) && judge(&all.items[i], &outcome);
    bool has_error = false;
    for (size_t i = 0; i < all.count; i++) {
        has_error |= is_kept[i] && all.items[i].severity == SEVERITY_ERROR;
        if (is_kept[i])
            add_death(deaths, all.items[i]);
        else
            last_state_free(&all.items[i].state);
    }
    free(is_kept);
    free(all.items);

    /* The program itself may have no record: it is a script that starts the others, or it had already called exit(). */
    struct death program = {.is_explained = true, .wait_status = child->wait_status};
    if (known_signal(&program) && !outcome.has_known_signal && !has_error &&
        judge_signal(&program, known_signal(&program), &outcome))
        add_death(deaths, program);
}

void deaths_free(struct deaths *deaths)
{
    for (size_t i = 0; i < deaths->count; i++)
        last_state_free(&deaths->items[i].state);
    free(deaths->items);
}
