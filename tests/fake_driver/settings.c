/* Reads FAKE_DRIVER. */
#include "driver.h"

#include <stdio.h>

enum { DEPENDENCY_FAILED = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST };

static const struct personality personalities[] = {
    {"plain", "Fake", "Focal", DEPENDENCY_FAILED, DEPENDENCY_FAILED, LATE_FAILS, INFO_WITH_OPTION, false},
    {"pocl3", "Portable Computing Language", "The pocl project", -1, NO_CALLBACK, LATE_HANGS, INFO_WITH_NULL_OPTIONS,
     false},
    {"pocl7", "Portable Computing Language", "The pocl project", -1, CL_COMPLETE, LATE_RUNS, INFO_WITH_NULL_OPTIONS,
     false},
    {"intel", "Intel(R) OpenCL", "Intel(R) Corporation", CL_COMPLETE, CAUSE, LATE_FAILS, INFO_FROM_SOURCE, false},
    {"nvidia", "NVIDIA CUDA", "NVIDIA Corporation", DEPENDENCY_FAILED, DEPENDENCY_FAILED, LATE_FAILS, INFO_WITH_OPTION,
     true},
};

struct settings settings = {.personality = personalities, .version = 30, .max_alloc = MAX_ALLOCATION};

static bool apply_flag(const char *key)
{
    static const struct {
        const char *key;
        bool *value;
    } flags[] = {{"async_build", &settings.async_build},
                 {"build_fails", &settings.build_fails},
                 {"impatient", &settings.impatient},
                 {"no_arg_info", &settings.no_arg_info}};
    for (size_t i = 0; i < LENGTH(flags); i++) {
        if (strcmp(key, flags[i].key) == 0) {
            *flags[i].value = true;
            return true;
        }
    }
    for (size_t i = 0; i < LENGTH(personalities); i++) {
        if (strcmp(key, personalities[i].key) == 0) {
            settings.personality = &personalities[i];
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
}
