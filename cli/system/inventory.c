/* Lists the installed drivers and their platforms, each from a process of its own. */
#include "system/inventory.h"

#include "json.h"
#include "system/drivers.h"
#include "system/isolate.h"
#include "system/opencl.h"
#include "system/properties.h"
#include "system/scratch.h"

#include <dlfcn.h>
#include <stdlib.h>

static json_t *list_platforms(const void *with_formats)
{
    json_t *problem = opencl_open(false);
    if (problem)
        return problem;
    json_t *list = json_array();
    cl_uint count;
    cl_platform_id *platforms = opencl_platforms(&count);
    for (cl_uint i = 0; i < count; i++)
        json_array_append_new(list, describe_platform(platforms[i], *(const bool *)with_formats));
    free((void *)platforms);
    return json_pack("{so}", "platforms", list);
}

json_t *list_platforms_in_isolation(void)
{
    return isolate(list_platforms, &(bool){false});
}

struct lone_driver {
    const struct driver_entry *entry;
    const char *folder;
    bool with_formats;
};

static json_t *list_platforms_of_driver(const void *argument)
{
    const struct lone_driver *lone = argument;
    if (!*lone->entry->library)
        return problem_object("it names no library");
    if (!dlopen(lone->entry->library, RTLD_LAZY))
        return problem_object("it cannot be loaded: %s", dlerror());
    drivers_select(lone->entry, 1, lone->folder);
    setenv(DRIVER_LIST_VARIABLE, lone->entry->library, true); /* the surest way into the CUDA toolkit's loader */
    return list_platforms(&lone->with_formats);
}

static json_t *list_drivers(bool with_formats)
{
    json_t *drivers = json_array();
    struct driver_list list = drivers_registered();
    for (const struct driver_entry *entry = list.entries; list.count && entry < list.entries + list.count; entry++) {
        char *folder = scratch_create();
        json_t *result = isolate(list_platforms_of_driver, &(struct lone_driver){entry, folder, with_formats});
        scratch_remove(folder);
        json_object_set_new(result, "file", plain_json_string(entry->source));
        json_object_set_new(result, "library", plain_json_string(entry->library));
        json_array_append_new(drivers, result);
    }
    drivers_free(&list);
    return drivers;
}

json_t *list_platforms_and_drivers(bool with_formats)
{
    json_t *system = isolate(list_platforms, &with_formats);
    bool needs_pieces = !json_object_get(system, "platforms");
    json_t *drivers = list_drivers(with_formats && needs_pieces), *result, *platform;
    if (needs_pieces)
        json_object_set_new(system, "platforms", json_array());
    size_t i, j;
    json_array_foreach (drivers, i, result) {
        json_t *names = json_array();
        json_array_foreach (json_object_get(result, "platforms"), j, platform) {
            json_array_append(names, json_object_get(platform, "name"));
            if (needs_pieces)
                json_array_append(json_object_get(system, "platforms"), platform);
        }
        json_object_set_new(result, "platforms", names);
    }
    json_object_set_new(system, "drivers", drivers);
    return system;
}
