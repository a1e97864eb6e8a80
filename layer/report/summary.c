/* Counts what this process has found, left unchecked or lost, and writes that at its end. */
#include "report/summary.h"

#include "base/own_stack.h"
#include "report/output/json_format.h"
#include "report/output/output.h"
#include "report/record/loss.h"
#include "report/repeat_counter.h"
#include "report/report.h"
#include "report/unchecked.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>

static _Atomic uint64_t findings[SEVERITY_ERROR + 1], unguarded;
static _Atomic(const char *) loss;
static atomic_bool is_written;

static struct lock unchecked_lock;
static struct unchecked_list unchecked;
static uint64_t unlogged[MAX_UNCHECKED_LINES]; /* for each line, the cases that the logs do not have yet */

static void start_afresh(void)
{
    for (size_t i = 0; i < LENGTH(findings); i++)
        findings[i] = 0;
    unguarded = 0;
    is_written = false;
    if (unchecked.count) {
        memset(&unchecked, 0, sizeof unchecked);
        memset(unlogged, 0, sizeof unlogged);
    }
}

__attribute__((constructor)) static void watch_for_fork(void)
{
    pthread_atfork(NULL, NULL, start_afresh);
}

void summary_count_finding(enum severity severity)
{
    findings[severity]++;
}

void report_count_unguarded(void)
{
    atomic_fetch_add_explicit(&unguarded, 1, memory_order_relaxed);
}

void report_loss(const char *reason)
{
    const char *none = NULL;
    if (!atomic_compare_exchange_strong(&loss, &none, reason))
        return;
    int saved_errno = errno;
    loss_report(reason);
    output_loss(reason);
    errno = saved_errno;
}

struct unchecked_cases {
    const struct unchecked *line;
    const char *subject;
    uint64_t count;
};

static void log_unchecked(void *argument)
{
    const struct unchecked_cases *cases = argument;
    struct text line = {0};
    json_format_event(&line, "unchecked");
    json_format_member(&line, "checks", cases->line->checks);
    json_format_member(&line, "reason", cases->line->reason);
    json_format_member(&line, "subject", cases->subject);
    text_printf(&line, ",\"count\":%" PRIu64 "}\n", cases->count);
    if (!line.truncated)
        output_json(line.bytes, line.length);
    text_free(&line);
}

/* News is logged at once, since the process may never get to its summary. */
void report_unchecked(const char *checks, const char *reason, const char *subject)
{
    bool is_news;
    lock_acquire(&unchecked_lock);
    const struct unchecked *line = unchecked_add(&unchecked, checks, reason, subject, 1, &is_news);
    unlogged[line - unchecked.lines] += !is_news;
    lock_release(&unchecked_lock);
    if (is_news)
        run_on_own_stack(log_unchecked, &(struct unchecked_cases){line, subject, 1});
}

/* Takes a copy, as other threads may still be running, and brings the logs up to date. */
static void collect_unchecked(struct totals *totals)
{
    static struct unchecked lines[MAX_UNCHECKED_LINES];
    uint64_t counts[MAX_UNCHECKED_LINES];
    lock_acquire(&unchecked_lock);
    totals->unchecked_count = unchecked.count;
    totals->unchecked = memcpy(lines, unchecked.lines, unchecked.count * sizeof *lines);
    memcpy(counts, unlogged, sizeof counts);
    lock_release(&unchecked_lock);
    for (size_t i = 0; i < totals->unchecked_count; i++) {
        if (counts[i])
            log_unchecked(&(struct unchecked_cases){&lines[i], NULL, counts[i]});
    }
}

/* Adds the counters to the totals, and lists the repeats for the log if there is a `list`. */
static void collect_repeats(struct totals *totals, struct text *list)
{
    for (const struct repeat_counter *counter = NULL; (counter = repeat_counter_next(counter));) {
        uint64_t count = repeat_counter_total(counter);
        *(counter->suppressed ? &totals->suppressed : &totals->repeats) += count;
        if (list && count && !counter->suppressed)
            text_printf(list, "%s{" JSON_ID_FORMAT ",\"count\":%" PRIu64 "}", list->length ? "," : "", counter->id,
                        count);
    }
}

struct totals summary_so_far(void)
{
    struct totals totals = {0};
    for (size_t i = 0; i < LENGTH(findings); i++)
        totals.findings[i] = findings[i];
    collect_repeats(&totals, NULL);
    return totals;
}

static void write_json(const struct totals *totals, const struct text *repeats, int exit_status)
{
    struct text line = {0};
    json_format_event(&line, "summary");
    for (int severity = SEVERITY_ERROR; severity >= SEVERITY_NOTE; severity--)
        text_printf(&line, ",\"%ss\":%" PRIu64, severity_name((enum severity)severity), totals->findings[severity]);
    if (exit_status)
        text_printf(&line, ",\"failed\":true");
    text_printf(&line, ",\"suppressed\":%" PRIu64 ",\"unguarded\":%" PRIu64 ",\"repeats\":[%s]}\n", totals->suppressed,
                totals->unguarded, text_string(repeats));
    if (!line.truncated && !repeats->truncated)
        output_json(line.bytes, line.length);
    text_free(&line);
}

static void write_text(const struct totals *totals)
{
    struct text line = {0};
    struct process process = process_identify();
    format_summary(&line, totals, &process, "");
    if (line.truncated)
        report_notice("error: findings may be missing: %s", loss);
    else
        output_text(line.bytes, line.length);
    text_free(&line);
}

void summary_write(int exit_status)
{
    if (atomic_exchange(&is_written, true))
        return;
    struct totals totals = {.unguarded = unguarded};
    bool has_counts = totals.unguarded;
    for (size_t i = 0; i < LENGTH(findings); i++) {
        totals.findings[i] = findings[i];
        has_counts |= totals.findings[i] > 0;
    }
    collect_unchecked(&totals);
    struct text repeats = {0};
    collect_repeats(&totals, &repeats);
    if (has_counts || totals.suppressed)
        write_json(&totals, &repeats, exit_status);
    text_free(&repeats);
    totals.loss = loss;
    /* `focal run` prints one summary for all processes. */
    if ((has_counts || totals.unchecked_count || totals.loss) && (!output_reaches_focal_run() || options.log_path))
        write_text(&totals);
}
