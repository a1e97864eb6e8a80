/* focal doctor: checks that Focal can work on this machine, and says how to mend what cannot. */
#include "command.h"
#include "json.h"
#include "message.h"
#include "report/config/options.h"
#include "report/output/supervisor.h"
#include "run/session.h"
#include "system/frontend.h"
#include "system/installation.h"
#include "system/inventory.h"
#include "system/isolate.h"
#include "system/layer.h"
#include "system/loader.h"

#include <stdlib.h>
#include <string.h>

#define REINSTALL_CURE "build or install Focal again, and keep its command and libraries together"

enum health { OK, WARNING, PROBLEM };

static size_t problem_count;

/* `cure` may be NULL. */
PRINTF_LIKE(3) static void state(enum health health, const char *cure, const char *format, ...)
{
    static const char *const labels[] = {[OK] = "ok", [WARNING] = "warning", [PROBLEM] = "problem"};
    struct text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    print_line("%-8s %s", labels[health], text_string(&text));
    if (cure)
        print_line("%-8s cure: %s", "", cure);
    text_free(&text);
    problem_count += health == PROBLEM;
}

static void check_libraries(void)
{
    char *layer = find_own_library(LAYER_LIBRARY), *tracker = find_own_library(HEAP_LIBRARY);
    char *problem = layer ? layer_problem(layer) : NULL;
    if (!layer)
        state(PROBLEM, REINSTALL_CURE, "layer: " LAYER_LIBRARY " is missing");
    else if (problem)
        state(PROBLEM, "install the libraries that it needs, or " REINSTALL_CURE, "layer: %s", problem);
    else
        state(OK, NULL, "layer: %s", layer);
    if (!tracker)
        state(WARNING, REINSTALL_CURE, "heap tracker: " HEAP_LIBRARY " is missing, so level full sees no heap blocks");
    free(problem);
    free(tracker);
    free(layer);
}

static void check_frontend(void)
{
    json_t *result = try_frontend();
    const char *problem = member_string(result, "problem");
    if (problem)
        state(WARNING, "install clang and libclang-dev, version 14 or later, and build or install Focal again",
              "front end: %s, so the source of kernels is not read, and level kernel checks no more than level full",
              problem);
    else
        state(OK, NULL, "front end: %s", member_string(result, "path"));
    json_decref(result);
}

static void check_loader(void)
{
    char *loader = loader_by_default(LOADER_SONAME), *system = loader_of_system();
    if (!loader) {
        state(PROBLEM, INSTALL_LOADER_HINT, "loader: " LOADER_SONAME " is not found");
    } else if (loader_supports_layers(loader)) {
        state(OK, NULL, "loader: %s supports layers", loader);
    } else if (!system) {
        state(PROBLEM, INSTALL_LOADER_HINT, "loader: %s has no layer support", loader);
    } else {
        char *cure = format_string("use `focal run`, which switches loaders, or set LD_PRELOAD=%s", system);
        state(WARNING, cure, "loader: %s has no layer support, and ignores OPENCL_LAYERS", loader);
        free(cure);
    }
    free(loader);
    free(system);
}

static void check_driver(const json_t *driver)
{
    const char *file = member_string(driver, "file"), *problem = member_string(driver, "problem");
    const char *platform = json_string_value(json_array_get(json_object_get(driver, "platforms"), 0));
    if (problem)
        state(WARNING, "install that driver again, or remove its entry", "driver: %s: %s", file, problem);
    else if (!platform)
        state(WARNING, "check that its hardware and kernel module are present, or remove its entry",
              "driver: %s: %s offers no platform", file, member_string(driver, "library"));
    else
        state(OK, NULL, "driver: %s: %s", file, member_string(driver, "library"));
}

/* Returns how many devices it has. */
static size_t check_platform(const json_t *platform)
{
    const char *name = member_string(platform, "name");
    size_t devices = json_array_size(json_object_get(platform, "devices"));
    state(devices ? OK : WARNING, devices ? NULL : "check that its hardware is present, and that you may open it",
          "platform: %s, with %zu device%s", name ? name : "(no name)", devices, plural(devices));
    return devices;
}

static void check_drivers(void)
{
    json_t *system = list_platforms_and_drivers(false);
    const json_t *drivers = json_object_get(system, "drivers"), *platforms = json_object_get(system, "platforms");
    for (size_t i = 0; i < json_array_size(drivers); i++)
        check_driver(json_array_get(drivers, i));
    size_t devices = 0;
    for (size_t i = 0; i < json_array_size(platforms); i++)
        devices += check_platform(json_array_get(platforms, i));
    if (member_string(system, "problem"))
        state(PROBLEM, "mend what is named above, or set OCL_ICD_VENDORS to a folder with only the good .icd files",
              "OpenCL does not start: %s", member_string(system, "problem"));
    else if (!devices)
        state(PROBLEM,
              "install your device's driver, or pocl-opencl-icd for the CPU; if one is installed, write the name of "
              "its library to /etc/OpenCL/vendors/NAME.icd",
              "there is no OpenCL device");
    json_decref(system);
}

PRINTF_LIKE(1) static void warn_about_option(const char *format, ...)
{
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    state(WARNING, "correct it; `focal help options` lists the options", "FOCAL_OPTIONS: %s", message);
}

static void check_options(void)
{
    struct options given;
    struct suppressions suppressions = {0};
    options_init(&given);
    options_parse(&given, getenv("FOCAL_OPTIONS"), warn_about_option);
    for (size_t i = 0; i < given.suppressions.count; i++)
        suppressions_load(&suppressions, given.suppressions.items[i], warn_about_option);
    suppressions_free(&suppressions);
    options_free(&given);
}

static json_t *run_faulty_program(const void *unused)
{
    (void)unused;
    /* The user's options could hide the fault, and the user's logs should not get it. */
    unsetenv("FOCAL_OPTIONS");
    unsetenv(RUN_LOGS_VARIABLE);
    static struct options defaults;
    options_init(&defaults);
    struct session session = {.child.words = (char *[]){own_executable(), (char *)doctor_fault_command.name, NULL},
                              .options = &defaults,
                              .added_options = ""};
    if (!session_run(&session) || !session.findings.started_processes)
        return problem_object("the layer was not loaded");
    for (size_t i = 0; i < session.findings.count; i++) {
        if (strcmp(session.findings.entries[i].diagnostic.rule, rules[RULE_RANGE_OVERLAP].id) == 0)
            return json_object();
    }
    return problem_object(session.child.wait_status ? "the test program failed" : "the layer missed the planted fault");
}

static void check_live(void)
{
    json_t *result = isolate(run_faulty_program, NULL);
    const char *problem = member_string(result, "problem");
    if (problem)
        state(PROBLEM, "`focal run -- focal doctor-fault` shows the details", "live check: %s", problem);
    else
        state(OK, NULL, "live check: `focal run` caught a planted fault [%s]", rules[RULE_RANGE_OVERLAP].id);
    json_decref(result);
}

static int examine(struct arguments *arguments)
{
    next_flag(arguments, &(const char *){NULL});
    expect_operands(arguments, 0, 0);
    check_libraries();
    check_frontend();
    check_loader();
    check_drivers();
    check_options();
    if (!problem_count)
        check_live();
    if (problem_count)
        printf("\nFocal cannot check programs here until %s mended.\n",
               problem_count == 1 ? "that problem is" : "those problems are");
    else
        printf("\nFocal works here.\n");
    return problem_count ? EXIT_FAILURE : EXIT_SUCCESS;
}

const struct command doctor_command = {
    .name = "doctor",
    .operands = "",
    .summary = "check that the layer works on this machine",
    .description = "Checks the layer, the loader, the drivers and FOCAL_OPTIONS, then that a planted fault is caught.\n"
                   "Gives the cure for each problem, and fails if Focal cannot work.",
    .run = examine,
};
