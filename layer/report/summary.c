#include "report/summary.h"

#include "report/output/json_format.h"
#include "report/output/output.h"
#include "report/report.h"
#include "report/tally.h"

#include <pthread.h>

static _Atomic uint64_t findings[SEVERITY_ERROR + 1], unguarded;
static atomic_bool is_written;

static void start_afresh(void)
{
    for (size_t i = 0; i < LENGTH(findings); i++)
        findings[i] = 0;
    unguarded = 0;
    is_written = false;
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

/* Adds the tallies to the totals, and lists the repeats for the log. */
static void collect_repeats(struct totals *totals, struct text *list)
{
    for (const struct tally *tally = NULL; (tally = tally_next(tally));) {
        uint64_t count = tally_total(tally);
        *(tally->suppressed ? &totals->suppressed : &totals->repeats) += count;
        if (count && !tally->suppressed)
            text_printf(list, "%s{" JSON_ID_FORMAT ",\"count\":%" PRIu64 "}", list->length ? "," : "", tally->id,
                        count);
    }
}

/* Returns whether `focal run` got it. */
static bool write_json(const struct totals *totals, const struct text *repeats)
{
    struct text line = {0};
    json_format_event(&line, "summary");
    for (int severity = SEVERITY_ERROR; severity >= SEVERITY_NOTE; severity--)
        text_printf(&line, ",\"%ss\":%" PRIu64, severity_name((enum severity)severity), totals->findings[severity]);
    text_printf(&line, ",\"suppressed\":%" PRIu64 ",\"unguarded\":%" PRIu64 ",\"repeats\":[%s]}\n", totals->suppressed,
                totals->unguarded, text_string(repeats));
    bool supervised = !line.truncated && output_json(line.bytes, line.length);
    text_free(&line);
    return supervised;
}

static void write_text(const struct totals *totals)
{
    struct text line = {0};
    struct process process = process_identify();
    format_summary(&line, totals, &process, "");
    if (!line.truncated)
        output_text(line.bytes, line.length);
    text_free(&line);
}

void summary_write(void)
{
    if (atomic_exchange(&is_written, true))
        return;
    struct totals totals = {.unguarded = unguarded};
    bool is_worth_saying = totals.unguarded;
    for (size_t i = 0; i < LENGTH(findings); i++) {
        totals.findings[i] = findings[i];
        is_worth_saying |= totals.findings[i] > 0;
    }
    struct text repeats = {0};
    collect_repeats(&totals, &repeats);
    bool supervised = (is_worth_saying || totals.suppressed) && write_json(&totals, &repeats);
    text_free(&repeats);
    /* `focal run` prints one summary for all processes. */
    if (is_worth_saying && (!supervised || options.log_path))
        write_text(&totals);
}
