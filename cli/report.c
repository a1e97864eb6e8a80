/* focal report: merges logs, and prints them in one of three formats. */
#include "base/ascii.h"
#include "command.h"
#include "log/baseline.h"
#include "log/formats.h"
#include "log/reader.h"
#include "message.h"
#include "verdict.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { FORMAT, OUTPUT, COLOR, SUPPRESSIONS, GEN_SUPPRESSIONS, FAIL_ON, ERROR_EXITCODE, FLAG_COUNT };

static const struct flag flags[FLAG_COUNT + 1] = {
    [FORMAT] = {"format", "FORMAT", "text (the default), sarif or junit", NULL},
    [OUTPUT] = {"output", "FILE", "write to FILE instead of stdout", NULL},
    [COLOR] = {"color", .option = "color"},
    [SUPPRESSIONS] = {"suppressions", "FILE", "leave out the findings that FILE lists", NULL},
    [GEN_SUPPRESSIONS] = {"gen-suppressions", "FILE", "add a suppression for each finding to FILE", NULL},
    [FAIL_ON] = {"fail-on", "SEVERITY", "fail if there is an error, warning or note; the default is never", NULL},
    [ERROR_EXITCODE] = {"error-exitcode", "N", "the exit status for that, instead of 1", NULL},
};

typedef void printer(const struct findings *, const struct printing *);

struct request {
    printer *print;
    const char *output, *baseline;
    struct options options;
    struct suppressions suppressions;
    struct verdict verdict;
};

static printer *find_format(const char *name)
{
    static const struct {
        const char *name;
        printer *print;
    } formats[] = {{"text", print_as_text}, {"sarif", print_as_sarif}, {"junit", print_as_junit}};
    for (size_t i = 0; i < LENGTH(formats); i++) {
        if (equal_ignoring_case(name, formats[i].name))
            return formats[i].print;
    }
    fail(EXIT_USAGE, "unknown format '%s': expected text, sarif or junit", name);
}

/* Returns false after saying what is wrong. */
static bool apply_flag(struct request *request, int flag, const char *value)
{
    switch (flag) {
    case FORMAT:
        request->print = find_format(value);
        return true;
    case OUTPUT:
        request->output = value;
        return true;
    case SUPPRESSIONS:
        return suppressions_load(&request->suppressions, value, say);
    case GEN_SUPPRESSIONS:
        request->baseline = value;
        return true;
    case FAIL_ON:
        verdict_set_threshold(&request->verdict, value);
        return true;
    case ERROR_EXITCODE:
        request->verdict.can_fail = true;
        verdict_set_status(&request->verdict, value);
        return true;
    default:
        return options_set(&request->options, flags[flag].option, value, say);
    }
}

static void print_findings(const struct request *request, const struct findings *findings)
{
    FILE *stream = request->output ? fopen(request->output, "we") : stdout;
    if (stream) {
        char *folder = getcwd(NULL, 0);
        struct text_style style = {color_is_wanted(request->options.color, fileno(stream)), folder};
        request->print(findings, &(struct printing){stream, style, request->verdict.threshold});
        free(folder);
    }
    if (request->output && (!stream || ferror(stream) || fclose(stream) != 0))
        fail(EXIT_USAGE, "cannot write to '%s': %s", request->output, strerror(errno));
}

static int report(struct arguments *arguments)
{
    struct request request = {.print = print_as_text, .verdict = {false, SEVERITY_ERROR, EXIT_FAILURE}};
    const char *value;
    for (int flag; (flag = next_flag(arguments, &value)) >= 0;) {
        if (!apply_flag(&request, flag, value))
            exit(EXIT_USAGE);
    }
    expect_operands(arguments, 1, INT_MAX);

    struct findings findings = {.suppressions = &request.suppressions};
    bool succeeded = true;
    for (int i = 0; i < arguments->count; i++)
        succeeded &= log_read_file(&findings, arguments->words[i], say);
    /* "No findings" must not be the answer for a log that could not be read. */
    if (succeeded || findings.count)
        print_findings(&request, &findings);
    if (succeeded && request.baseline)
        succeeded = baseline_write(&findings, request.baseline);
    int status = succeeded ? verdict_judge(&request.verdict, &findings) : EXIT_USAGE;
    if (status == EXIT_UNCHECKED && findings_loss(&findings) && (request.output || request.print != print_as_text))
        say("error: findings may be missing: %s", findings_loss(&findings));
    findings_free(&findings);
    suppressions_free(&request.suppressions);
    return status;
}

const struct command report_command = {
    .name = "report",
    .operands = "[OPTION...] LOG...",
    .summary = "merge JSON logs into text, SARIF or JUnit XML",
    .description = "Merges the logs that json_path wrote, and prints each finding once, with the ranks that had it.\n"
                   "A LOG of - is stdin.",
    .flags = flags,
    .run = report,
};
