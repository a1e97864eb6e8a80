/* Reads FAKE_DRIVER. */
#include "driver.h"

#include <stdio.h>

enum { DEPENDENCY_FAILED = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST };

#define AS_PLAIN DEPENDENCY_FAILED, DEPENDENCY_FAILED, LATE_FAILS, INFO_WITH_OPTION
#define POCL "Portable Computing Language", "The pocl project"
#define POCL_HABITS INFO_WITH_NULL_OPTIONS, .one_build_status = true, .renames_step = true

static const struct personality personalities[] = {
    {"plain", "Fake", "Focal", AS_PLAIN, .version = 0},
    {"pocl3", POCL, -1, NO_CALLBACK, LATE_HANGS, POCL_HABITS},
    {"pocl7", POCL, -1, CL_COMPLETE, LATE_RUNS, POCL_HABITS},
    {"intel", "Intel(R) OpenCL", "Intel(R) Corporation", CL_COMPLETE, CAUSE, LATE_FAILS, INFO_FROM_SOURCE,
     .version = 0},
    {"intel_gpu", "Intel(R) OpenCL Graphics", "Intel(R) Corporation", AS_PLAIN, .invents_parameter_types = true,
     .first_language_version_holds = true},
    {"nvidia", "NVIDIA CUDA", "NVIDIA Corporation", AS_PLAIN, .finish_reports_cancellation = true,
     .idle_kernel_fails_with_option = true, .crashes_on_foreign_kernel = true, .takes_nvidia_options = true},
    {"amd", "AMD Accelerated Parallel Processing", "Advanced Micro Devices, Inc.", AS_PLAIN, .version = 21,
     .device_version = 20, .drops_queue_properties = true, .two_failures_are_invalid = true},
    {"rusticl", "rusticl", "Mesa/X.org", AS_PLAIN, .unknown_option_fails_build = true},
};

struct settings settings = {.personality = personalities, .version = 30, .max_alloc = MAX_ALLOCATION};

static bool apply_flag(const char *key)
{
    static const struct {
        const char *key;
        bool *value;
    } flags[] = {{"async_build", &settings.async_build},     {"build_fails", &settings.build_fails},
                 {"fragile_views", &settings.fragile_views}, {"impatient", &settings.impatient},
                 {"no_arg_info", &settings.no_arg_info},     {"uneven_groups", &settings.uneven_groups}};
    for (size_t i = 0; i < LENGTH(flags); i++) {
        if (strcmp(key, flags[i].key) == 0) {
            *flags[i].value = true;
            return true;
        }
    }
    for (size_t i = 0; i < LENGTH(personalities); i++) {
        if (strcmp(key, personalities[i].key) == 0) {
            settings.personality = &personalities[i];
            settings.version = personalities[i].version ? personalities[i].version : settings.version;
            return true;
        }
    }
    return false;
}

static bool apply_value(const char *key, char *value)
{
    char *end = value + strcspn(value, ":");
    if (strcmp(key, "version") == 0) {
        settings.version = (unsigned)strtoul(value, &end, 10) * 10;
        if (*end != '.')
            return false;
        settings.version += (unsigned)strtoul(end + 1, &end, 10);
    } else if (strcmp(key, "extension") == 0) {
        snprintf(settings.extension, sizeof settings.extension, "%s", value);
    } else if (strcmp(key, "max_alloc") == 0) {
        settings.max_alloc = strtoul(value, &end, 10);
    } else if (strcmp(key, "error") == 0 && *end) {
        snprintf(settings.failing_function, sizeof settings.failing_function, "%.*s", (int)(end - value), value);
        settings.error = (cl_int)strtol(end + 1, &end, 10);
    } else {
        return false;
    }
    return *end == '\0';
}

void settings_read(void)
{
    const char *variable = getenv("FAKE_DRIVER");
    char text[512];
    snprintf(text, sizeof text, "%s", variable ? variable : "");
    for (char *rest = text, *value; (value = strsep(&rest, ","));) {
        const char *key = strsep(&value, "=");
        if (*key && !(value ? apply_value(key, value) : apply_flag(key))) {
            fprintf(stderr, "fake driver: bad switch '%s' in FAKE_DRIVER\n", key);
            abort();
        }
    }
    settings.device_version =
        settings.personality->device_version ? settings.personality->device_version : settings.version;
}
