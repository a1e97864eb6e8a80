/* Says why a program has no kernel of some name, and which one may have been meant. */
#include "validate/api/kernel_name.h"

#include "base/allocate.h"
#include "base/ascii.h"
#include "base/sizes.h"
#include "base/text.h"
#include "call/finding.h"
#include "driver/driver.h"

#include <dlfcn.h>
#include <string.h>

enum { MAX_NAME = 128, MAX_NAMES_LISTED = 12 };

/* Levenshtein's, ignoring case. */
static size_t edit_distance(const char *a, const char *b)
{
    size_t row[MAX_NAME + 1], length = strnlen(b, MAX_NAME);
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (size_t i = 0; a[i]; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 0; j < length; j++) {
            size_t replaced = diagonal + (ascii_lower(a[i]) != ascii_lower(b[j]));
            diagonal = row[j + 1];
            row[j + 1] = size_min(replaced, size_min(row[j], row[j + 1]) + 1);
        }
    }
    return row[length];
}

static bool is_near(const char *wanted, const char *name)
{
    return edit_distance(wanted, name) <= size_max(2, strlen(wanted) / 3) ||
           (*wanted && (find_ignoring_case(name, wanted) || find_ignoring_case(wanted, name)));
}

/* Takes the names apart. */
static void suggest_kernels(struct finding *finding, const struct quirks *quirks, const char *wanted, char *names)
{
    struct text near = {0}, all = {0};
    size_t near_count = 0, count = 0;
    bool is_renamed = false;
    for (char *rest, *name = strtok_r(names, ";", &rest); name; name = strtok_r(NULL, ";", &rest)) {
        is_renamed |= strcmp(name_as_written(quirks, name), wanted) == 0;
        if (is_near(wanted, name) && near_count++ < MAX_NAMES_LISTED)
            text_printf(&near, "%s'%s'", near.length ? " or " : "", name);
        if (count++ < MAX_NAMES_LISTED)
            text_printf(&all, "%s%s", all.length ? ", " : ": ", name);
    }
    if (is_renamed) {
        finding_message(finding, ": the driver has renamed it, because a built-in function has that name");
        finding_help(finding, "give the kernel another name");
    } else if (near_count) {
        finding_help(finding, "did you mean %s?", text_string(&near));
    } else {
        finding_note(finding, "it has %zu kernel%s%s%s", count, plural(count), text_string(&all),
                     count > MAX_NAMES_LISTED ? ", ..." : "");
    }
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
        suggest_kernels(finding, &call->context->platform->quirks, name, names);
    free(names);
    finding_close(finding);
}
