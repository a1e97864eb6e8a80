#include "validate/api/build.h"

#include "base/allocate.h"
#include "base/hash.h"
#include "base/sizes.h"
#include "base/text.h"
#include "call/finding.h"
#include "driver/driver.h"
#include "validate/api/handle.h"
#include "validate/api/pointer.h"

#include <ctype.h>
#include <dlfcn.h>
#include <string.h>

enum { MAX_NAME = 128, MAX_NAMES_LISTED = 12, MAX_REASON = 160, MAX_DISTINCT_FAILURES = 16 };

bool check_sources(struct call *call, cl_uint count, const char **strings, const size_t *lengths)
{
    bool are_readable = check_list(call, "strings", strings, count, sizeof *strings, LIST_REQUIRED) &&
                        (!lengths || check_array(call, "lengths", lengths, count, sizeof *lengths));
    for (cl_uint i = 0; are_readable && i < count; i++) {
        are_readable = lengths && lengths[i] ? check_array(call, "an entry of strings", strings[i], lengths[i], 1)
                                             : check_string(call, "an entry of strings", strings[i]);
    }
    return are_readable;
}

void check_binaries(struct call *call, cl_uint count, const size_t *lengths, const unsigned char **binaries)
{
    if (call->is_invalid || !check_array(call, "lengths", lengths, count, sizeof *lengths) ||
        !check_array(call, "binaries", binaries, count, sizeof *binaries))
        return;
    for (cl_uint i = 0; i < count; i++) {
        if (lengths[i])
            check_array(call, "an entry of binaries", binaries[i], lengths[i], 1);
        else
            REPORT(call, RULE_PARAM_SIZE, "the length of binary %u is 0", i);
    }
}

static void report_no_source(struct call *call, const struct program *program)
{
    struct finding *finding = finding_open(call, RULE_BUILD_NO_SOURCE);
    finding_message(finding, "%s cannot work on a program that came from %s", call->api, program->object.api);
    relate_object(finding, &program->object);
    finding_close(finding);
}

void check_buildable(struct call *call, const struct program *program, bool only_compiles)
{
    /* cl_khr_spir has its binaries compiled. */
    bool is_binary = program->source == PROGRAM_FROM_BINARY && call->context && !call->context->loosest.spir;
    if (program->source == PROGRAM_LINKED || (only_compiles && is_binary))
        report_no_source(call, program);
}

bool check_rebuild(struct call *call, const struct program *program)
{
    unsigned kernels = program->kernel_count;
    struct finding *finding = kernels ? finding_open(call, RULE_BUILD_HAS_KERNELS) : NULL;
    finding_message(finding, "the program is built again, but it still has %u kernel%s", kernels, plural(kernels));
    finding_related(finding, program->built_at, "it was built here");
    finding_close(finding);
    return !kernels;
}

enum { MAX_DEVICES = 64 };

uint64_t devices_of_build(const struct context *context, cl_uint count, const cl_device_id *list)
{
    if (!context || !list || !is_readable(list, count * sizeof *list))
        return UINT64_MAX;
    uint64_t devices = 0;
    for (size_t i = 0; i < size_min(context->device_count, MAX_DEVICES); i++) {
        for (cl_uint entry = 0; entry < count; entry++)
            devices |= (uint64_t)(list[entry] == LOAD(context->devices[i]->object.handle)) << i;
    }
    return devices;
}

bool has_build_failed(const struct context *context, uint64_t devices, cl_program handle)
{
    for (size_t i = 0; i < size_min(context->device_count, MAX_DEVICES); i++) {
        if (!(devices >> i & 1))
            continue;
        cl_device_id device = LOAD(context->devices[i]->object.handle);
        cl_build_status status = CL_BUILD_NONE;
        if (QUERY(status, driver.clGetProgramBuildInfo, handle, device, CL_PROGRAM_BUILD_STATUS) &&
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

/* The words of the first error, up to the end of their line. They follow its place, which may name a temporary file:
 * clang writes "FILE:1:2: error: WORDS", and PoCL "error: FILE:1:2: WORDS". A linker's log may be just the words. */
static const char *first_error(const char *log)
{
    const char *words = log ? strcasestr(log, "error: ") : NULL;
    if (!words) {
        const char *heading_end = log ? strchr(log, '\n') : NULL;
        return heading_end && !strchr(heading_end + 1, '\n') ? heading_end + 1 : "";
    }
    words += strlen("error: ");
    const char *place = strstr(words, ": ");
    bool has_place = place && place < strchrnul(words, '\n') && isdigit((unsigned char)place[-1]);
    return has_place ? place + strlen(": ") : words;
}

void report_failed_build(const struct origin *origin, struct program *program, const char *log)
{
    /* A driver may both call back and return the error. */
    if (program && atomic_exchange(&program->build_failed, true))
        return;
    /* One helper builds all of an application's programs, so another error is no repeat. A tuner's never end. */
    static atomic_uint printed;
    const char *error = first_error(log);
    size_t length = size_min(strcspn(error, "\n"), MAX_REASON);
    uint64_t variant = printed < MAX_DISTINCT_FAILURES ? hash_bytes(error, length, 0) : 0;
    struct finding *finding = finding_open_at(origin, RULE_BUILD_FAILED, variant);
    printed += finding != NULL;
    finding_message(finding, "%s failed%s%.*s", origin->api, length ? ": " : "", (int)length, error);
    finding_note(finding, "%s", log ? log : "the driver has no build log");
    finding_close(finding);
}

static void report_options(struct call *call, const char *options, const char *log)
{
    struct finding *finding = finding_open(call, RULE_BUILD_OPTIONS);
    finding_message(finding, "the driver does not take the options \"%s\"", options ? options : "");
    if (log)
        finding_note(finding, "%s", log);
    finding_close(finding);
}

void explain_build(struct call *call, const struct program *program, const char *options, const char *log)
{
    cl_int status = call->explained ? CL_SUCCESS : call->status;
    if (status == CL_INVALID_BUILD_OPTIONS || status == CL_INVALID_COMPILER_OPTIONS ||
        status == CL_INVALID_LINKER_OPTIONS)
        report_options(call, options, log);
    else if (status == CL_INVALID_BINARY)
        REPORT(call, RULE_BUILD_BINARY, "%s is given a binary that is damaged, or is for another device or driver",
               call->api);
    else if (status == CL_COMPILER_NOT_AVAILABLE || status == CL_LINKER_NOT_AVAILABLE)
        REPORT(call, RULE_PARAM_UNSUPPORTED, "%s needs a %s, and the device has none", call->api,
               status == CL_LINKER_NOT_AVAILABLE ? "linker" : "compiler");
    else if (program && program->source == PROGRAM_FROM_BINARY && status == CL_INVALID_DEVICE)
        REPORT(call, RULE_HANDLE_WRONG_DEVICE, "device_list names a device for which the program was given no binary");
    else if (program && program->source >= PROGRAM_FROM_BINARY && status == CL_INVALID_OPERATION)
        report_no_source(call, program);
    else if (program && status == CL_INVALID_OPERATION)
        REPORT(call, RULE_BUILD_HAS_KERNELS,
               "the program is built again, but its last build or a command with one of its kernels has not ended");
}

void explain_missing_executable(struct call *call, const struct program *program)
{
    if (!program || !call_failed_with(call, CL_INVALID_PROGRAM_EXECUTABLE))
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
}

/* Levenshtein's, ignoring case. */
static size_t edit_distance(const char *a, const char *b)
{
    size_t row[MAX_NAME + 1], length = strnlen(b, MAX_NAME);
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (size_t i = 0; a[i]; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 0; j < length; j++) {
            size_t replaced = diagonal + (tolower((unsigned char)a[i]) != tolower((unsigned char)b[j]));
            diagonal = row[j + 1];
            row[j + 1] = size_min(replaced, size_min(row[j], row[j + 1]) + 1);
        }
    }
    return row[length];
}

static bool is_near(const char *wanted, const char *name)
{
    return edit_distance(wanted, name) <= size_max(2, strlen(wanted) / 3) ||
           (*wanted && (strcasestr(name, wanted) || strcasestr(wanted, name)));
}

/* Takes the names apart. */
static void suggest_kernels(struct finding *finding, const char *wanted, char *names)
{
    struct text near = {0}, all = {0};
    size_t near_count = 0, count = 0;
    for (char *rest, *name = strtok_r(names, ";", &rest); name; name = strtok_r(NULL, ";", &rest)) {
        if (is_near(wanted, name) && near_count++ < MAX_NAMES_LISTED)
            text_printf(&near, "%s'%s'", near.length ? " or " : "", name);
        if (count++ < MAX_NAMES_LISTED)
            text_printf(&all, "%s%s", all.length ? ", " : ": ", name);
    }
    if (near_count)
        finding_help(finding, "did you mean %s?", text_string(&near));
    else
        finding_note(finding, "it has %zu kernel%s%s%s", count, plural(count), text_string(&all),
                     count > MAX_NAMES_LISTED ? ", ..." : "");
    text_free(&near);
    text_free(&all);
}

/* PyOpenCL takes any attribute that a program lacks for a kernel, and Python and PyOpenCL try many private ones. */
static bool is_python_attribute(const char *name)
{
    return *name == '_' && dlsym(RTLD_DEFAULT, "Py_IsInitialized");
}

void explain_kernel_name(struct call *call, const struct program *program, const char *name)
{
    call->explained |= call_failed_with(call, CL_INVALID_KERNEL_NAME) && is_python_attribute(name);
    if (call_failed_with(call, CL_INVALID_KERNEL_DEFINITION))
        REPORT(call, RULE_BUILD_KERNEL_DEFINITION, "kernel '%s' has different parameters on the program's devices",
               name);
    struct finding *finding =
        call_failed_with(call, CL_INVALID_KERNEL_NAME) ? finding_open(call, RULE_BUILD_KERNEL_NAME) : NULL;
    if (!finding)
        return;
    char *names = NULL;
    finding_message(finding, "the program has no kernel '%s'", name);
    if (program && call->context && call->context->platform->version >= 120)
        QUERY_STRING(names, driver.clGetProgramInfo, LOAD(program->object.handle), CL_PROGRAM_KERNEL_NAMES);
    if (names)
        suggest_kernels(finding, name, names);
    free(names);
    finding_close(finding);
}
