#include "system/survey.h"

#include "json.h"
#include "message.h"
#include "report/text_file.h"
#include "system/isolate.h"
#include "system/opencl.h"
#include "system/properties.h"
#include "system/scratch.h"

#include <dlfcn.h>
#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

static json_t *list_platforms(const void *unused)
{
    (void)unused;
    json_t *problem = opencl_open(false);
    if (problem)
        return problem;
    json_t *list = json_array();
    cl_uint count;
    cl_platform_id *platforms = opencl_platforms(&count);
    for (cl_uint i = 0; i < count; i++)
        json_array_append_new(list, describe_platform(platforms[i]));
    free((void *)platforms);
    return json_pack("{so}", "platforms", list);
}

json_t *survey_platforms(void)
{
    return isolate(list_platforms, NULL);
}

struct lone_driver {
    const char *library, *folder;
};

/* Every loader can be pointed at a folder, so the driver gets one to itself. */
static json_t *list_platforms_of_driver(const void *argument)
{
    const struct lone_driver *driver = argument;
    if (!dlopen(driver->library, RTLD_LAZY))
        return problem_object("it cannot be loaded: %s", dlerror());
    FILE *file = fopen(format_string("%s/driver.icd", driver->folder), "w");
    if (!file || fprintf(file, "%s\n", driver->library) < 0 || fclose(file) != 0)
        return problem_object("it cannot be tried, as '%s' is not writable", driver->folder);
    setenv("OCL_ICD_VENDORS", driver->folder, true);
    unsetenv("OCL_ICD_FILENAMES");
    return list_platforms(NULL);
}

static void add_driver(json_t *drivers, const char *source, const char *library)
{
    char *folder = scratch_create();
    json_t *driver = *library ? isolate(list_platforms_of_driver, &(struct lone_driver){library, folder})
                              : problem_object("it names no library");
    scratch_remove(folder);
    json_object_set_new(driver, "file", plain_json_string(source));
    json_object_set_new(driver, "library", plain_json_string(library));
    json_array_append_new(drivers, driver);
}

static void add_driver_file(json_t *drivers, const char *path)
{
    struct text text = {0};
    if (!text_file_read(&text, path, PATH_MAX) && text.bytes)
        text.bytes[strcspn(text.bytes, "\n")] = '\0';
    else
        text_free(&text);
    add_driver(drivers, path, text_string(&text));
    text_free(&text);
}

static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

/* ocl-icd also takes one file or one library for the folder. */
static void add_vendors(json_t *drivers)
{
    const char *vendors = variable("OCL_ICD_VENDORS") ? variable("OCL_ICD_VENDORS") : variable("OPENCL_VENDOR_PATH");
    const char *extension = vendors ? strrchr(vendors, '.') : NULL;
    char *pattern = format_string("%s/*.icd", vendors ? vendors : "/etc/OpenCL/vendors");
    glob_t files;
    if (glob(pattern, 0, NULL, &files) == 0) {
        for (size_t i = 0; i < files.gl_pathc; i++)
            add_driver_file(drivers, files.gl_pathv[i]);
    } else if (extension && strcmp(extension, ".icd") == 0 && strchr(vendors, '/')) {
        add_driver_file(drivers, vendors);
    } else if (extension && strstr(vendors, ".so")) {
        add_driver(drivers, "OCL_ICD_VENDORS", vendors);
    }
    globfree(&files);
    free(pattern);
}

static json_t *survey_drivers(void)
{
    json_t *drivers = json_array();
    char *libraries = variable("OCL_ICD_FILENAMES") ? format_string("%s", variable("OCL_ICD_FILENAMES")) : NULL;
    for (char *rest = libraries; rest;)
        add_driver(drivers, "OCL_ICD_FILENAMES", strsep(&rest, ":"));
    free(libraries);
    add_vendors(drivers);
    return drivers;
}

json_t *survey_system(void)
{
    json_t *system = survey_platforms(), *drivers = survey_drivers(), *driver, *platform;
    bool needs_pieces = !json_object_get(system, "platforms");
    if (needs_pieces)
        json_object_set_new(system, "platforms", json_array());
    size_t i, j;
    json_array_foreach (drivers, i, driver) {
        json_t *names = json_array();
        json_array_foreach (json_object_get(driver, "platforms"), j, platform) {
            json_array_append(names, json_object_get(platform, "name"));
            if (needs_pieces)
                json_array_append(json_object_get(system, "platforms"), platform);
        }
        json_object_set_new(driver, "platforms", names);
    }
    json_object_set_new(system, "drivers", drivers);
    return system;
}
