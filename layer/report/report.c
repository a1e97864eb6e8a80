/* Starts and ends the output of a process, and writes each finding in every form that was asked for. */
#include "report/report.h"

#include "base/allocate.h"
#include "base/own_stack.h"
#include "report/config/suppressions.h"
#include "report/output/escape.h"
#include "report/output/json_format.h"
#include "report/output/leftovers.h"
#include "report/output/output.h"
#include "report/output/supervisor.h"
#include "report/record/loss.h"
#include "report/record/record.h"
#include "report/summary.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>

enum { SHORT_LINE = 768 };

static struct suppressions suppressions;
static struct leftovers leftovers; /* only the thread that exits has any */

/* What writing would disturb: errno, and a pending cancellation, which must not strike while a log is locked. */
struct thread_state {
    int error, cancellation;
};

static struct thread_state save_thread_state(void)
{
    struct thread_state state = {.error = errno};
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state.cancellation);
    return state;
}

static void restore_thread_state(struct thread_state state)
{
    pthread_setcancelstate(state.cancellation, NULL);
    errno = state.error;
}

void report_notice(const char *format, ...)
{
    struct thread_state state = save_thread_state();
    char message[SHORT_LINE], line[SHORT_LINE] = "focal: ";
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    size_t length = strlen(line);
    length += copy_plain(line + length, sizeof line - length, message);
    line[length++] = '\n';
    output_text(line, length);
    restore_thread_state(state);
}

static void tell_supervisor(const char *event, const char *key, const char *value)
{
    struct text line = {0};
    json_format_event(&line, event);
    json_format_member(&line, key, value);
    text_printf(&line, "}\n");
    if (!line.truncated)
        supervisor_send(line.bytes, line.length);
    text_free(&line);
}

static void announce_memory_running_out(void)
{
    report_loss("the layer ran out of memory, and left some calls unchecked");
}

static void print_help(void)
{
    struct text help = {0};
    options_describe(&help, OPTIONS_AS_HELP);
    output_text(text_string(&help), help.length);
    text_free(&help);
}

static void start(void *unused)
{
    (void)unused;
    supervisor_connect();
    tell_supervisor("start", "program", program_invocation_short_name);

    options_init(&options);
    options.distrusts_paths = getauxval(AT_SECURE);
    /* A script under `focal run` may set options of its own, and a misspelt level must not pass for a clean run. */
    if (!options_parse(&options, getenv("FOCAL_OPTIONS"), report_notice))
        loss_report("FOCAL_OPTIONS has a mistake, so the wrong checks may have run");
    if (options.help)
        print_help();
    output_open();
    for (size_t i = 0; i < options.suppressions.count; i++)
        suppressions_load(&suppressions, options.suppressions.items[i], report_notice);
    /* The shortage may have come before there was a log to say so in. */
    if (memory_ran_out())
        announce_memory_running_out();
    on_memory_running_out(announce_memory_running_out);
}

/* For what must happen even if there is no memory for a stack. */
static void run_on_any_stack(void (*task)(void *), void *argument)
{
    struct thread_state state = save_thread_state();
    if (!run_on_own_stack(task, argument))
        task(argument);
    restore_thread_state(state);
}

void report_start(void)
{
    run_on_any_stack(start, NULL);
}

static void finish(void *exit_status)
{
    int status = *(int *)exit_status;
    struct text text = {0};
    struct text_style style = output_style();
    leftovers_format(&text, &leftovers, status != 0, &style);
    if (text.length && !output_text(text.bytes, text.length))
        tell_supervisor("unseen-leftovers", "id", NULL);
    text_free(&text);
    summary_write(status);
}

void report_finish(int exit_status)
{
    run_on_any_stack(finish, &exit_status);
}

void report_missing_debug_information(const char *module)
{
    static atomic_bool told;
    if (atomic_load_explicit(&told, memory_order_relaxed) || atomic_exchange(&told, true))
        return;
    struct thread_state state = save_thread_state();
    tell_supervisor("no-debug-information", "module", module);
    restore_thread_state(state);
}

bool report_suppresses_by_source(void)
{
    return suppressions.needs_source;
}

bool report_is_suppressed(const struct diagnostic *diagnostic)
{
    return suppressions_match(&suppressions, diagnostic);
}

/* Without memory, both forms fall back on a line that names the rule, which needs no escaping. */
static void write_json(const struct diagnostic *diagnostic)
{
    struct text line = {0};
    json_format_diagnostic(&line, diagnostic);
    if (line.truncated) {
        char brief[SHORT_LINE];
        snprintf(brief, sizeof brief, JSON_LINE_START ",\"rule\":\"%s\",\"severity\":\"%s\",\"message\":\"%s\"}\n",
                 diagnostic->rule, severity_name(diagnostic->severity), "no memory for the details");
        output_json(brief, strlen(brief));
    } else {
        output_json(line.bytes, line.length);
    }
    text_free(&line);
}

static void write_text(const struct diagnostic *diagnostic)
{
    struct text text = {0};
    struct text_style style = output_style();
    if (leftovers_add(&leftovers, diagnostic, &style))
        return;
    format_diagnostic(&text, diagnostic, &style);
    if (text.truncated) {
        report_notice("%s: %s [%s]", severity_name(diagnostic->severity), diagnostic->message, diagnostic->rule);
    } else if (!output_text(text.bytes, text.length)) {
        char id[sizeof(uint64_t) * 2 + 1];
        snprintf(id, sizeof id, "%016" PRIx64, diagnostic->id);
        tell_supervisor("unseen", "id", id);
    }
    text_free(&text);
}

static void stop_in_debugger(void)
{
    static atomic_bool told;
    if (process_is_traced())
        raise(SIGTRAP);
    else if (!atomic_exchange(&told, true))
        report_notice("debug_break: no debugger is attached, so the program goes on");
}

static void write_both(void *diagnostic)
{
    /* The log comes first: a stderr that nobody reads can block for ever. */
    write_json(diagnostic);
    write_text(diagnostic);
}

void report_diagnostic(const struct diagnostic *diagnostic)
{
    struct thread_state state = save_thread_state();
    struct diagnostic complete = *diagnostic;
    complete.process = process_identify();
    run_on_any_stack(write_both, &complete);
    summary_count_finding(complete.severity);

    if (options.debug_break && complete.severity >= SEVERITY_WARNING)
        stop_in_debugger();
    if (options.halt_on_error && complete.severity == SEVERITY_ERROR) {
        report_finish(EXIT_FAILURE);
        record_close(RECORD_HALTED);
        abort();
    }
    restore_thread_state(state);
}
