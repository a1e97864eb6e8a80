/* Reads the log of a failed build, and decides whether the source, the options or the device is the cause. */
#include "validate/api/build_failure.h"

#include "base/allocate.h"
#include "base/ascii.h"
#include "base/hash.h"
#include "base/sizes.h"
#include "base/text.h"
#include "call/finding.h"
#include "driver/driver.h"
#include "validate/api/build_options.h"
#include "validate/api/handle.h"
#include "validate/build/log_places.h"

#include <ctype.h>
#include <string.h>

enum { MAX_REASON = 160, MAX_EXTENSION_NAME = 64, MAX_DISTINCT_FAILURES = 16 };

bool has_build_failed(const struct context *context, uint64_t devices, cl_program handle)
{
    for (size_t i = 0; i < context->device_count; i++) {
        cl_device_id device = LOAD(context->devices[i]->object.handle);
        cl_build_status status = CL_BUILD_NONE;
        if ((devices & context_device_bit(context, device)) &&
            QUERY(status, driver.clGetProgramBuildInfo, handle, device, CL_PROGRAM_BUILD_STATUS) &&
            status == CL_BUILD_ERROR)
            return true;
    }
    return false;
}

char *read_build_log(const struct context *context, cl_program handle)
{
    struct text all = {0};
    for (size_t i = 0; i < context->device_count; i++) {
        const struct device *device = context->devices[i];
        char *log;
        QUERY_STRING(log, driver.clGetProgramBuildInfo, handle, LOAD(device->object.handle), CL_PROGRAM_BUILD_LOG);
        size_t length = log ? strlen(log) : 0;
        while (length && isspace((unsigned char)log[length - 1]))
            log[--length] = '\0';
        if (length && !strstr(text_string(&all), log))
            text_printf(&all, "%sthe build log for '%s':\n%s", all.length ? "\n" : "", device->name, log);
        free(log);
    }
    return all.bytes;
}

bool blames_build_options(cl_int status)
{
    return status == CL_INVALID_BUILD_OPTIONS || status == CL_INVALID_COMPILER_OPTIONS ||
           status == CL_INVALID_LINKER_OPTIONS;
}

struct log_error {
    const char *words;
    size_t length;
    bool is_in_source;
};

/* The words of the first error follow its place, which may name a temporary file: clang writes
 * "FILE:1:2: error: WORDS", and PoCL "error: FILE:1:2: WORDS". A linker's log may be just the words. */
static struct log_error first_error(const char *log)
{
    const char *marker = find_ignoring_case(log, "error: ");
    if (!marker) {
        const char *heading_end = strchr(log, '\n');
        const char *words = heading_end && !strchr(heading_end + 1, '\n') ? heading_end + 1 : "";
        return (struct log_error){words, strlen(words), false};
    }
    const char *words = marker + strlen("error: "), *place_end = strstr(words, ": ");
    bool place_follows = place_end && place_end < strchrnul(words, '\n') &&
                         (isdigit((unsigned char)place_end[-1]) || place_end[-1] == '>');
    bool place_precedes = marker - log > 2 && marker[-2] == ':' && isdigit((unsigned char)marker[-3]);
    words = place_follows ? place_end + strlen(": ") : words;
    return (struct log_error){words, strcspn(words, "\n"), place_follows || place_precedes};
}

/* Rusticl and NVIDIA's driver answer an option that they do not know with a failed build. */
static bool log_blames_options(const char *log, struct log_error error, const char *options)
{
    if (error.is_in_source)
        return false;
    if (strstr(log, "Couldn't create Clang invocation"))
        return true;
    const char *reason = error.length ? error.words : log;
    size_t length = error.length ? error.length : strlen(log);
    for (struct build_option option; (option = next_build_option(&options)).length;) {
        if (option.kind != OPTION_UNIVERSAL && memmem(reason, length, option.start, option.length))
            return true;
    }
    return false;
}

static bool some_device_lacks(const struct context *context, const char *extension)
{
    for (size_t i = 0; context && i < context->device_count; i++) {
        if (!may_list(context->devices[i]->limits.extensions, extension))
            return true;
    }
    return false;
}

/* As in "use of type 'double' requires cl_khr_fp64 support". For half, clang does not name the extension. */
static bool needs_missing_feature(const struct context *context, struct log_error error)
{
    static const char half[] = "half' is not allowed", verb[] = "requires ";
    if (memmem(error.words, error.length, half, strlen(half)))
        return some_device_lacks(context, "cl_khr_fp16");
    const char *needed = memmem(error.words, error.length, verb, strlen(verb));
    if (!needed)
        return false;
    needed += strlen(verb);
    char name[MAX_EXTENSION_NAME] = "";
    for (size_t i = 0; i + 1 < sizeof name && is_word_character(needed[i]); i++)
        name[i] = needed[i];
    return strncmp(name, "__opencl_c_", strlen("__opencl_c_")) == 0 ||
           (strncmp(name, "cl_", strlen("cl_")) == 0 && some_device_lacks(context, name));
}

bool report_failed_build(const struct failed_build *build)
{
    struct program *program = build->program;
    /* A driver may both call back and return the error. */
    if (program && atomic_exchange(&program->build_failed, true))
        return program->build_error_was_shown;
    const char *log = build->log ? build->log : "", *options = build->options ? build->options : "";
    struct log_error error = first_error(log);
    bool is_options = blames_build_options(build->status) || log_blames_options(log, error, options);
    bool is_question = is_options ? kind_of_build_options(options) == OPTION_OF_SOME_DRIVERS
                                  : needs_missing_feature(build->context, error);
    enum rule rule = is_question ? RULE_PARAM_NOT_OFFERED : is_options ? RULE_BUILD_OPTIONS : RULE_BUILD_FAILED;

    /* One helper builds all of an application's programs, so another error is no repeat. But a tuner's errors have no
     * end, so only the first few count as different. */
    static atomic_uint printed;
    size_t length = size_min(error.length, MAX_REASON);
    uint64_t variant = printed < MAX_DISTINCT_FAILURES ? hash_bytes(error.words, length, 0) : 0;
    struct finding *finding = finding_open_at(build->origin, rule, variant);
    printed += finding != NULL;
    if (is_options)
        finding_message(finding, "the driver does not take the options \"%s\"", options);
    else
        finding_message(finding, "%s failed%s%.*s", build->origin->api, length ? ": " : "", (int)length, error.words);
    if (*log)
        note_build_log(
            finding, log,
            &(struct text_origin){program ? program->text : NULL, options, program ? program->object.created : NULL});
    else if (!is_options)
        finding_note(finding, "the driver has no build log");
    finding_close(finding);

    bool is_shown = !is_question && finding_is_shown(build->origin, rule, variant);
    if (program)
        program->build_error_was_shown = is_shown;
    return is_shown;
}

bool attribute_to_failed_build(struct call *call, const struct program *program)
{
    if (!program || !program->build_error_was_shown)
        return false;
    call->stems_from_failed_build = true;
    call_mark_invalid(call);
    return true;
}

void explain_missing_executable(struct call *call, struct program *program)
{
    if (!program || !call_failed_with(call, CL_INVALID_PROGRAM_EXECUTABLE) || attribute_to_failed_build(call, program))
        return;
    struct finding *finding = finding_open(call, RULE_BUILD_NOT_BUILT);
    const struct site *built_at = program->built_at;
    finding_message(finding, "%s needs an executable, but the program %s", call->api,
                    program->build_failed ? "failed to build"
                    : built_at            ? "is not linked, or is still being built"
                                          : "has not been built");
    finding_related(finding, built_at, "the build was started here");
    relate_object(finding, &program->object);
    finding_close(finding);
    /* A failure that was only a note has now had its error. */
    if (program->build_failed &&
        finding_is_shown(&(struct origin){call->api, call_site(call), NULL}, RULE_BUILD_NOT_BUILT, 0))
        program->build_error_was_shown = call->stems_from_failed_build = true;
}
