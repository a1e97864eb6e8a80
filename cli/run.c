/* focal run: reads the command line, runs the program, and turns its findings into a summary and a status. */
#include "command.h"
#include "log/baseline.h"
#include "log/formats.h"
#include "message.h"
#include "run/child.h"
#include "run/session.h"
#include "run/trace_files.h"
#include "system/loader.h"
#include "target/target.h"
#include "trace/text/filter.h"
#include "verdict.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    LEVEL,
    SYNC,
    HALT_ON_ERROR,
    DEBUG_BREAK,
    DISABLE,
    ERRORS,
    COLOR,
    LOG_PATH,
    JSON_PATH,
    SUPPRESSIONS,
    TRACE,
    TRACE_FUNCTIONS,
    TRACE_KERNELS,
    TRACE_SHOW,
    TIMELINE,
    TARGET,
    OPTION,
    GEN_SUPPRESSIONS,
    FAIL_ON,
    ERROR_EXITCODE,
    ALLOW_NO_OPENCL,
    LOADER,
    QUIET,
    FLAG_COUNT
};

static const struct flag flags[FLAG_COUNT + 1] = {
    [LEVEL] = {"level", .option = "level"},
    [SYNC] = {"sync", .option = "sync"},
    [HALT_ON_ERROR] = {"halt-on-error", .option = "halt_on_error"},
    [DEBUG_BREAK] = {"debug-break", .option = "debug_break"},
    [DISABLE] = {"disable", .option = "disable"},
    [ERRORS] = {"errors", .option = "errors"},
    [COLOR] = {"color", .option = "color"},
    [LOG_PATH] = {"log-path", .option = "log_path"},
    [JSON_PATH] = {"json-path", .option = "json_path"},
    [SUPPRESSIONS] = {"suppressions", .option = "suppressions"},
    [TRACE] = {"trace", .option = "trace"},
    [TRACE_FUNCTIONS] = {"trace-functions", .option = "trace_functions"},
    [TRACE_KERNELS] = {"trace-kernels", .option = "trace_kernels"},
    [TRACE_SHOW] = {"trace-show", .option = "trace_show"},
    [TIMELINE] = {"timeline", .option = "timeline"},
    [TARGET] = {"target", .option = "target"},
    [OPTION] = {"option", "KEY=VALUE", "set any option; `focal help options` lists them", NULL},
    [GEN_SUPPRESSIONS] = {"gen-suppressions", "FILE", "add a suppression for each finding to FILE", NULL},
    [FAIL_ON] = {"fail-on", "SEVERITY", "error (the default), warning, note or never", NULL},
    [ERROR_EXITCODE] = {"error-exitcode", "N", "the exit status for such findings, instead of 1", NULL},
    [ALLOW_NO_OPENCL] = {"allow-no-opencl", NULL, "do not fail if no process loads the layer", NULL},
    [LOADER] = {"loader", "FILE", "use this libOpenCL.so.1, or the system's if FILE is `system`", NULL},
    [QUIET] = {"quiet", NULL, "print no summary if there are no findings", NULL},
};

struct request {
    struct options options; /* as the layer will see them */
    struct text added_options;
    struct verdict verdict;
    const char *baseline;
    char *loader;
    bool allows_no_opencl, is_quiet;
};

/* Children may start in other folders. To be freed. */
static char *anchor_path(const struct option_info *option, const char *path)
{
    char *folder = getcwd(NULL, 0);
    struct text text = {0};
    if (folder && *path && *path != '/' && strncmp(path, "%q", 2) != 0 && strcmp(path, "stderr") != 0 &&
        strcmp(path, "stdout") != 0) {
        for (const char *byte = folder; *byte; byte++)
            text_printf(&text, "%c%s", *byte, *byte == '%' && option_names_log(option) ? "%" : "");
        text_printf(&text, "/");
    }
    text_printf(&text, "%s", path);
    free(folder);
    return checked(text.bytes);
}

static bool is_good_suppression_file(const char *path)
{
    struct suppressions trial = {0};
    bool is_good = suppressions_load(&trial, path, say);
    suppressions_free(&trial);
    return is_good;
}

static bool inherit_options(struct options *inherited)
{
    bool is_good = options_parse(inherited, getenv("FOCAL_OPTIONS"), say);
    for (size_t i = 0; i < inherited->suppressions.count; i++)
        is_good &= is_good_suppression_file(inherited->suppressions.items[i]);
    for (size_t i = 0; i < inherited->target.count; i++)
        is_good &= targets_load(&targets, inherited->target.items[i], say);
    return is_good;
}

static void add_option(struct request *request, const char *key, const char *value)
{
    const struct option_info *option = option_find(key);
    bool is_target = option == option_find("target");
    bool is_path = option && option_names_file(option) && !option_is_switched(option, value) &&
                   !(is_target && names_profile(value));
    char *final = is_path ? anchor_path(option, value) : format_string("%s", value);
    bool is_good = options_set(&request->options, key, final, say);
    options_append(&request->added_options, key, final);
    free(final);
    if (!is_good || (option == option_find("suppressions") && !is_good_suppression_file(value)) ||
        (is_target && !targets_load(&targets, value, say)))
        exit(EXIT_USAGE);
}

static void add_key_and_value(struct request *request, const char *pair)
{
    char *key = format_string("%s", pair), *value = key;
    strsep(&value, "=");
    add_option(request, key, value ? value : "1");
    free(key);
}

static char *find_loader(const char *name)
{
    bool wants_system = strcmp(name, "system") == 0;
    char *path = wants_system ? loader_of_system() : realpath(name, NULL);
    if (!path && wants_system)
        fail(EXIT_UNCHECKED, "the system has no loader with layer support; " INSTALL_LOADER_HINT);
    if (!path || !loader_supports_layers(path))
        fail(EXIT_USAGE, "cannot use '%s' as the loader: %s", name, path ? "it has no layer support" : strerror(errno));
    return path;
}

static void apply_flag(struct request *request, int flag, const char *value)
{
    switch (flag) {
    case OPTION:
        add_key_and_value(request, value);
        break;
    case GEN_SUPPRESSIONS:
        request->baseline = value;
        break;
    case FAIL_ON:
        verdict_set_threshold(&request->verdict, value);
        break;
    case ERROR_EXITCODE:
        verdict_set_status(&request->verdict, value);
        break;
    case ALLOW_NO_OPENCL:
        request->allows_no_opencl = true;
        break;
    case LOADER:
        free(request->loader);
        request->loader = find_loader(value);
        break;
    case QUIET:
        request->is_quiet = true;
        break;
    default:
        add_option(request, flags[flag].option, value ? value : "1");
    }
}

static void print_summary(const struct request *request, const struct findings *findings)
{
    char *folder = getcwd(NULL, 0);
    struct text_style style = {color_is_wanted(request->options.color, STDERR_FILENO), folder};
    print_unseen(findings, &(struct printing){.stream = stderr, .style = style});
    free(folder);
    if (request->is_quiet && !findings->count && !findings_loss(findings))
        return;
    if (findings->module_without_debug_information)
        say("%s has no debug information; build it with -g for source lines and the checks of host variables",
            findings->module_without_debug_information);
    size_t processes = findings->started_processes;
    char *scope = format_string(" in %zu processes", processes);
    struct totals totals = findings_totals(findings);
    struct process process = process_identify();
    struct text line = {0};
    format_summary(&line, &totals, &process, processes > 1 ? scope : "");
    print_text(&line, stderr);
    free(scope);
}

/* Says how the run went. Returns the exit status for a program that succeeded. */
static int conclude(const struct request *request, const struct session *session)
{
    const struct findings *findings = &session->findings;
    bool was_loaded = findings->started_processes || findings->count || findings_loss(findings);
    if (!was_loaded && !request->allows_no_opencl) {
        session_explain_why_not_loaded(session);
        return EXIT_UNCHECKED;
    }
    if (was_loaded)
        print_summary(request, findings);
    else if (!request->is_quiet)
        say("no process loaded the layer, so nothing was checked");
    if (request->baseline && !baseline_write(findings, request->baseline))
        return EXIT_UNCHECKED;
    int status = verdict_judge(&request->verdict, findings);
    return !status && findings_loss(findings) ? EXIT_UNCHECKED : status;
}

static int run_session(const struct request *request, struct session *session)
{
    struct trace_files files;
    trace_files_open(&files, &request->options);
    bool has_run = session_run(session);
    trace_files_close(&files);
    if (!has_run)
        return EXIT_UNCHECKED;
    if (session->child.start_error) {
        say("cannot run '%s': %s", session->child.words[0], strerror(session->child.start_error));
        return session->child.start_error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_EXECUTE;
    }
    int status = conclude(request, session);
    return session->child.wait_status ? child_imitate(session->child.wait_status) : status;
}

/* A filter alone would do nothing. */
static void complete_trace_options(struct request *request)
{
    const struct options *chosen = &request->options;
    if (!filter_functions(&chosen->trace_functions, (bool[ENTRY_COUNT]){0}, say))
        exit(EXIT_USAGE);
    if (!chosen->trace && (chosen->trace_functions.count || chosen->trace_kernels.count || chosen->trace_show))
        add_option(request, "trace", "1");
}

static int run(struct arguments *arguments)
{
    struct request request = {.verdict = {true, SEVERITY_ERROR, EXIT_FAILURE}};
    options_init(&request.options);
    bool inherits_good_options = inherit_options(&request.options);
    const char *value;
    for (int flag; (flag = next_flag(arguments, &value)) >= 0;)
        apply_flag(&request, flag, value);
    expect_operands(arguments, 1, INT_MAX);
    if (!inherits_good_options)
        fail(EXIT_USAGE, "FOCAL_OPTIONS has a mistake, so nothing was run");
    complete_trace_options(&request);

    struct session session = {
        .child.words = arguments->words,
        .options = &request.options,
        .added_options = text_string(&request.added_options),
        .loader = request.loader,
    };
    int status = run_session(&request, &session);
    session_free(&session);
    options_free(&request.options);
    text_free(&request.added_options);
    free(request.loader);
    return status;
}

const struct command run_command = {
    .name = "run",
    .operands = "[OPTION...] [--] PROGRAM [ARGUMENT...]",
    .summary = "run a program under the layer",
    .description = "Runs PROGRAM and its children under the layer, and prints one summary of their findings.\n"
                   "The exit status is the program's. If that is 0, it is 1 after an error, and 125 if the layer\n"
                   "was never loaded or findings may be missing.\n"
                   "The options add to those in FOCAL_OPTIONS; `focal help options` says more about each.",
    .flags = flags,
    .flags_come_first = true,
    .run = run,
};
