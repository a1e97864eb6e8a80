/* Reads the loader's .icd files and variables, and writes them to choose drivers. */
#include "system/drivers.h"

#include "base/allocate.h"
#include "message.h"
#include "report/config/text_file.h"
#include "system/isolate.h"

#include <dlfcn.h>
#include <errno.h>
#include <glob.h>
#include <limits.h>
#include <string.h>

static void add_driver(struct driver_list *drivers, const char *source, const char *library)
{
    drivers->entries =
        checked(reserve(drivers->entries, &drivers->capacity, drivers->count + 1, sizeof *drivers->entries));
    drivers->entries[drivers->count++] =
        (struct driver_entry){format_string("%s", source), format_string("%s", library)};
}

static void add_driver_file(struct driver_list *drivers, const char *path)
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

/* Returns whether there are any. */
static bool list_driver_files(const char *folder, glob_t *files)
{
    char *pattern = format_string("%s/*.icd", folder);
    bool found = glob(pattern, GLOB_NOSORT, NULL, files) == 0;
    free(pattern);
    return found;
}

/* ocl-icd also takes one file or one library for the folder. */
static void add_vendors(struct driver_list *drivers)
{
    const char *vendors = variable("OCL_ICD_VENDORS") ? variable("OCL_ICD_VENDORS") : variable("OPENCL_VENDOR_PATH");
    const char *extension = vendors ? strrchr(vendors, '.') : NULL;
    glob_t files;
    if (list_driver_files(vendors ? vendors : "/etc/OpenCL/vendors", &files)) {
        for (size_t i = 0; i < files.gl_pathc; i++)
            add_driver_file(drivers, files.gl_pathv[i]);
    } else if (extension && strcmp(extension, ".icd") == 0 && strchr(vendors, '/')) {
        add_driver_file(drivers, vendors);
    } else if (extension && strstr(vendors, ".so")) {
        add_driver(drivers, "OCL_ICD_VENDORS", vendors);
    }
    globfree(&files);
}

struct driver_list drivers_registered(void)
{
    struct driver_list drivers = {0};
    const char *listed = variable(DRIVER_LIST_VARIABLE);
    char *libraries = listed ? format_string("%s", listed) : NULL;
    for (char *rest = libraries; rest;)
        add_driver(&drivers, DRIVER_LIST_VARIABLE, strsep(&rest, ":"));
    free(libraries);
    add_vendors(&drivers);
    return drivers;
}

void drivers_free(struct driver_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        free(list->entries[i].source);
        free(list->entries[i].library);
    }
    free(list->entries);
}

/* A library that is still loaded has one handle, whatever name it is asked for by. */
static json_t *find_duplicates(const void *argument)
{
    const struct driver_list *list = argument;
    void **handles = (void **)checked(allocate(list->count, sizeof(void *)));
    json_t *is_duplicate = json_array();
    for (size_t i = 0; i < list->count; i++) {
        handles[i] = dlopen(list->entries[i].library, RTLD_LAZY);
        size_t first = 0;
        while (handles[first] != handles[i])
            first++;
        json_array_append_new(is_duplicate, json_boolean(first < i));
    }
    free((void *)handles);
    return json_pack("{so}", "is_duplicate", is_duplicate);
}

void drivers_remove_duplicates(struct driver_list *list)
{
    json_t *result = isolate(find_duplicates, list);
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        if (json_is_true(json_array_get(json_object_get(result, "is_duplicate"), i))) {
            free(list->entries[i].source);
            free(list->entries[i].library);
        } else {
            list->entries[kept++] = list->entries[i];
        }
    }
    list->count = kept;
    json_decref(result);
}

static void write_driver_file(const char *path, const char *library)
{
    FILE *file = fopen(path, "we");
    if (!file || fprintf(file, "%s\n", library) < 0 || fclose(file) != 0)
        fail(EXIT_FAILURE, "cannot write to '%s': %s", path, strerror(errno));
}

/* Loaders take the files in the order in which the folder lists them, which is known only once they exist. */
void drivers_select(const struct driver_entry *entries, size_t count, const char *folder)
{
    for (size_t i = 0; i < count; i++) {
        char *path = format_string("%s/%zu.icd", folder, i);
        write_driver_file(path, "");
        free(path);
    }
    glob_t files;
    list_driver_files(folder, &files);
    for (size_t i = 0; i < count && i < files.gl_pathc; i++)
        write_driver_file(files.gl_pathv[i], entries[i].library);
    globfree(&files);
    /* Older Khronos loaders put no slash between the folder and a file. */
    char *with_slash = format_string("%s/", folder);
    setenv("OCL_ICD_VENDORS", with_slash, true);
    free(with_slash);
    unsetenv(DRIVER_LIST_VARIABLE);
}
