/* Makes the records of platforms and devices, as the driver hands them out. */
#include "objects/device.h"

#include "base/allocate.h"
#include "base/intern.h"
#include "driver/driver.h"
#include "host/heap/heap.h"
#include "objects/registry.h"

#include <string.h>

/* Held while a permanent record is published, so that there is one only, and nobody sees half of it. */
static struct lock publishing;

static void *find_published(enum object_kind kind, const void *handle)
{
    struct object *object = registry_find(handle);
    return object && object->kind == kind && object_exists(object) ? object : NULL;
}

/* Adds a record with the contents of `model`, unless another thread has done so. */
static void *publish(enum object_kind kind, void *handle, const struct object *model)
{
    lock_acquire_ranked(&publishing, LOCK_RANK_OUTER_SPIN);
    struct object *object = find_published(kind, handle);
    if (!object && model && (object = object_add(kind, handle, NULL, NULL, NULL))) {
        memcpy(object + 1, model + 1, kinds[kind].size - sizeof *object);
        object->permanent = true;
    }
    lock_release(&publishing);
    return object;
}

struct platform *platform_learn(cl_platform_id handle)
{
    struct platform *known = publish(OBJECT_PLATFORM, handle, NULL);
    if (known || !handle)
        return known;
    /* The program never passes what the layer and the driver allocate for themselves, and there is much of it. */
    heap_ignore_library_of((uintptr_t)platform_learn);
    heap_ignore_library_of((uintptr_t)(*(const cl_icd_dispatch **)handle)->clCreateBuffer);
    char *version, *name;
    QUERY_STRING(version, driver.clGetPlatformInfo, handle, CL_PLATFORM_VERSION);
    QUERY_STRING(name, driver.clGetPlatformInfo, handle, CL_PLATFORM_NAME);
    struct platform platform = {.version = parse_version(version),
                                .quirks = quirks_of_platform(name ? name : "", version ? version : "")};
    free(version);
    free(name);
    return publish(OBJECT_PLATFORM, handle, &platform.object);
}

static void describe(struct device *device, cl_device_id handle)
{
    cl_platform_id platform = NULL;
    char *name;
    QUERY_STRING(name, driver.clGetDeviceInfo, handle, CL_DEVICE_NAME);
    device->platform =
        QUERY(platform, driver.clGetDeviceInfo, handle, CL_DEVICE_PLATFORM) ? platform_learn(platform) : NULL;
    device->name = intern(name ? name : "?");
    device->limits = limits_of_device(handle);
    free(name);
}

struct device *device_learn(cl_device_id handle)
{
    struct device *known = publish(OBJECT_DEVICE, handle, NULL);
    if (known || !handle)
        return known;
    struct device device = {.platform = NULL};
    describe(&device, handle);
    return device.platform ? publish(OBJECT_DEVICE, handle, &device.object) : NULL;
}

struct device *device_add_part(cl_device_id handle, struct device *whole, const char *api, const struct site *site)
{
    struct device *part = object_add(OBJECT_DEVICE, handle, &whole->object, api, site);
    if (part) {
        describe(part, handle);
        part->platform = whole->platform;
    }
    return part;
}
