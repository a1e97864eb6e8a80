/* Words the finding for a process that died, and writes it where the process would have. */
#include "base/hash.h"
#include "base/sizes.h"
#include "message.h"
#include "report/config/log_path.h"
#include "report/config/suppressions.h"
#include "report/output/descriptor.h"
#include "report/output/json_format.h"
#include "report/output/source_line.h"
#include "report/output/supervisor.h"
#include "report/output/text_format.h"
#include "report/wrappers.h"
#include "run/deaths.h"

#include <errno.h>
#include <fcntl.h>
#include <jansson.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_FRAMES = 32, MAX_CALLS = 64, MAX_COMMANDS = 32, MAX_NOTES = MAX_CALLS + MAX_COMMANDS + 4 };

struct draft {
    const struct death *death;
    const struct last_state *state;
    const struct activity *launch; /* the oldest in flight, or NULL */
    size_t launch_count;

    struct diagnostic diagnostic;
    struct text message, source;
    struct location stack[MAX_FRAMES];
    struct note notes[MAX_NOTES]; /* own their messages */
};

static void append_signal(struct text *text, int signal)
{
    const char *name = sigabbrev_np(signal);
    if (name)
        text_printf(text, "SIG%s", name);
    else
        text_printf(text, "signal %d", signal);
}

static void word_end(struct draft *draft, const struct child *child)
{
    const struct death *death = draft->death;
    const struct crash_record *record = draft->state->record;
    struct text *message = &draft->message;
    text_printf(message, "'%.*s' ", NAME_MAX, record ? record->program : basename(child->words[0]));
    if (!death->is_explained) {
        text_printf(message, death->rule == RULE_PROCESS_VANISHED ? "ended without exit()" : "was stopped");
    } else if (WIFSIGNALED(death->wait_status)) {
        text_printf(message, death->rule == RULE_PROCESS_CRASHED  ? "crashed with "
                             : death->rule == RULE_PROCESS_KILLED ? "was killed by "
                                                                  : "was stopped by ");
        append_signal(message, WTERMSIG(death->wait_status));
    } else {
        text_printf(message, "ended with status %d", WEXITSTATUS(death->wait_status));
    }
}

static void word_message(struct draft *draft, const struct child *child)
{
    const struct last_state *state = draft->state;
    word_end(draft, child);
    if (state->call_count)
        text_printf(&draft->message, " during %s", state->calls[0].api);
    else if (state->record)
        text_printf(&draft->message, " outside any OpenCL call");
    if (draft->launch)
        text_printf(&draft->message, ", with kernel '%s'%s in flight", draft->launch->kernel,
                    draft->launch_count > 1 ? " and later launches" : "");
    else if (state->command_count)
        text_printf(&draft->message, ", with %s in flight", state->commands[0].api);
}

/* Takes over `message`. `activity` may be NULL. */
static void add_note(struct draft *draft, const struct activity *activity, char *message)
{
    struct note *note = &draft->notes[draft->diagnostic.note_count++];
    note->message = message;
    note->has_location = activity && last_state_resolve(draft->state, activity, &note->location, 1);
}

static void note_activities(struct draft *draft)
{
    const struct last_state *state = draft->state;
    for (size_t i = 0; i < size_min(state->call_count, MAX_CALLS); i++) {
        const struct activity *call = &state->calls[i];
        add_note(draft, call,
                 call->thread == state->record->pid ? format_string("the main thread was in %s", call->api)
                                                    : format_string("thread %d was in %s", call->thread, call->api));
    }
    if (state->call_count > MAX_CALLS)
        add_note(draft, NULL, format_string("%zu more calls were in progress", state->call_count - MAX_CALLS));
    if (!state->call_count && state->last_call.api)
        add_note(draft, &state->last_call, format_string("the last call, %s, had returned", state->last_call.api));

    for (size_t i = 0; i < size_min(state->command_count, MAX_COMMANDS); i++) {
        const struct activity *command = &state->commands[i];
        add_note(draft, command,
                 command->kernel ? format_string("in flight: kernel '%s'", command->kernel)
                                 : format_string("in flight: %s", command->api));
    }
    if (state->command_count > MAX_COMMANDS || (state->record && state->record->lacks_commands))
        add_note(draft, NULL, format_string("more commands may have been in flight than are listed"));
}

static void note_unknown_signal(struct draft *draft, const struct child *child)
{
    struct text note = {0};
    text_printf(&note, "it crashed, was killed, or called _exit() or exec(); only its parent was told which");
    if (child_signal(child)) {
        text_printf(&note, ", but the run ended as after ");
        append_signal(&note, child_signal(child));
    }
    add_note(draft, NULL, checked(note.bytes));
}

static const char *choose_help(const struct draft *draft)
{
    int signal = WIFSIGNALED(draft->death->wait_status) ? WTERMSIG(draft->death->wait_status) : 0;
    if (!draft->launch || (signal != SIGSEGV && signal != SIGBUS))
        return rules[draft->death->rule].fix;
    return "on a CPU device a kernel's stray access crashes the process; --level kernel finds its line";
}

/* The finding stands at the oldest launch in flight, since the others wait for that one. */
static const struct activity *choose_subject(struct draft *draft)
{
    const struct last_state *state = draft->state;
    for (size_t i = state->command_count; i-- > 0;) {
        if (state->commands[i].kernel) {
            draft->launch = &state->commands[i];
            draft->launch_count++;
        }
    }
    return draft->launch          ? draft->launch
           : state->call_count    ? state->calls
           : state->command_count ? state->commands
                                  : &state->last_call;
}

static void compose(struct draft *draft, const struct child *child, const struct options *options)
{
    const struct death *death = draft->death;
    const struct crash_record *record = draft->state->record;
    const struct activity *subject = choose_subject(draft);
    struct diagnostic *diagnostic = &draft->diagnostic;
    word_message(draft, child);
    *diagnostic = (struct diagnostic){
        .rule = rules[death->rule].id,
        .severity = death->severity,
        .api = subject->api,
        .kernel = subject->kernel,
        .message = text_string(&draft->message),
        .help = choose_help(draft),
        .notes = draft->notes,
        .stack = draft->stack,
        .depth = record ? last_state_resolve(draft->state, subject, draft->stack, MAX_FRAMES) : 0,
        .process = {.pid = record ? record->pid : child->pid,
                    .host = process_identify().host,
                    .rank = record ? record->rank : NO_RANK},
    };
    diagnostic->location = draft->stack[count_wrappers(&options->wrappers, draft->stack, diagnostic->depth)];
    diagnostic->id =
        hash_bytes(diagnostic->message, draft->message.length, diagnostic->location.offset + diagnostic->location.line);
    source_line_read(&draft->source, &diagnostic->location);
    diagnostic->source = draft->source.bytes;
    note_activities(draft);
    if (!death->is_explained && death->rule == RULE_PROCESS_VANISHED)
        note_unknown_signal(draft, child);
}

static void discard(struct draft *draft)
{
    for (size_t i = 0; i < draft->diagnostic.note_count; i++)
        free((void *)draft->notes[i].message);
    text_free(&draft->message);
    text_free(&draft->source);
}

static bool append_to_file(const char *path, const struct text *text)
{
    int file = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC | O_NOCTTY | O_NONBLOCK, 0666);
    bool written = file >= 0 && descriptor_write(file, text->bytes, text->length);
    if (!written)
        say("cannot write to '%s': %s", path, strerror(errno));
    if (file >= 0)
        close(file);
    return written;
}

/* To the file that the process had for an option, or else to the one that the run's own option names. */
static bool append_to_log(const char *recorded, const char *pattern, const struct text *text)
{
    char path[PATH_MAX] = "";
    if (recorded)
        snprintf(path, sizeof path, "%.*s", PATH_MAX - 1, recorded);
    else if (pattern && log_path_expand(pattern, path))
        return false;
    if (strcmp(path, "stderr") == 0 || strcmp(path, "/dev/stderr") == 0)
        return descriptor_write(STDERR_FILENO, text->bytes, text->length);
    return !*path || append_to_file(path, text);
}

static bool append_to_run_logs(const struct text *line)
{
    char *paths = format_string("%s", getenv(RUN_LOGS_VARIABLE)), *rest = paths;
    bool written = append_to_file(strsep(&rest, ":"), line);
    for (const char *outer; (outer = strsep(&rest, ":"));) {
        if (access(outer, W_OK) == 0)
            append_to_file(outer, line);
    }
    free(paths);
    return written;
}

static bool write_json(const struct draft *draft, const struct options *options, bool is_suppressed)
{
    const struct crash_record *record = draft->state->record;
    struct text line = {0};
    if (is_suppressed) {
        json_format_event(&line, "summary");
        text_printf(&line,
                    ",\"errors\":0,\"warnings\":0,\"notes\":0,\"suppressed\":1,\"unguarded\":0,\"repeats\":[]}\n");
    } else {
        json_format_diagnostic(&line, &draft->diagnostic);
    }
    bool written = append_to_run_logs(&line);
    written &= append_to_log(record ? record->json_path : NULL, options->json_path, &line);
    text_free(&line);
    return written;
}

/* The ranks of a job often die alike, so stderr gets each finding once. */
static void write_text(const struct draft *draft, const struct options *options, json_t *printed)
{
    const struct crash_record *record = draft->state->record;
    char *folder = getcwd(NULL, 0), *id = format_string("%" PRIx64, draft->diagnostic.id);
    bool has_log = record ? *record->log_path : options->log_path && strcmp(options->log_path, "stderr") != 0;
    struct text_style style = {color_is_wanted(options->color, has_log ? -1 : STDERR_FILENO), folder};
    struct text text = {0};
    format_diagnostic(&text, &draft->diagnostic, &style);
    bool is_logged = has_log && append_to_log(record ? record->log_path : NULL, options->log_path, &text);
    if (!is_logged && !json_object_get(printed, id))
        print_text(&text, stderr);
    json_object_set_new(printed, id, json_true());
    text_free(&text);
    free(id);
    free(folder);
}

bool deaths_report(const struct deaths *deaths, const struct options *options, const struct child *child)
{
    struct suppressions suppressions = {0};
    for (size_t i = 0; deaths->count && i < options->suppressions.count; i++)
        suppressions_load(&suppressions, options->suppressions.items[i], say_nothing);
    json_t *printed = checked(json_object());
    bool written = true;
    if (deaths->count && deaths->items->state.call_count && trace_goes_with_findings(options) && !options->log_path)
        fputc('\n', stderr); /* the trace's last line is unfinished */
    for (const struct death *death = deaths->items; death < deaths->items + deaths->count; death++) {
        if (options->disable[death->rule])
            continue;
        struct draft draft = {.death = death, .state = &death->state};
        compose(&draft, child, options);
        if (options->errors[death->rule])
            draft.diagnostic.severity = SEVERITY_ERROR;
        bool is_suppressed = suppressions_match(&suppressions, &draft.diagnostic);
        written &= write_json(&draft, options, is_suppressed);
        if (!is_suppressed)
            write_text(&draft, options, printed);
        discard(&draft);
    }
    json_decref(printed);
    suppressions_free(&suppressions);
    return written;
}
