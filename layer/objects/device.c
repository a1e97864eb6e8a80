#include "objects/device.h"

#include "base/allocate.h"
#include "base/intern.h"
#include "driver/driver.h"
#include "objects/registry.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>

enum { NEWEST_VERSION = 990, SYSTEM_USM_CAPABILITIES = 0x4194 };

/* Held while a permanent record is published, so that there is one only, and nobody sees half of it. */
static struct lock publishing;

/* "OpenCL 1.2 whatever". Takes the string. */
static opencl_version parse_version(char *text)
{
    const char *digits = text && strncmp(text, "OpenCL ", strlen("OpenCL ")) == 0 ? text + strlen("OpenCL ") : "";
    bool valid = isdigit((unsigned char)digits[0]) && digits[1] == '.' && isdigit((unsigned char)digits[2]);
    opencl_version version =
        valid ? (unsigned)(digits[0] - '0') * 100 + (unsigned)(digits[2] - '0') * 10 : NEWEST_VERSION;
    free(text);
    return version;
}

static void *find_published(enum object_kind kind, const void *handle)
{
    struct object *object = registry_find(handle);
    return object && object->kind == kind && object_exists(object) ? object : NULL;
}

/* Adds a record with the contents of `model`, unless another thread has done so. */
static void *publish(enum object_kind kind, void *handle, const struct object *model)
{
    lock_acquire(&publishing);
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
    char *version, *name;
    QUERY_STRING(version, driver.clGetPlatformInfo, handle, CL_PLATFORM_VERSION);
    QUERY_STRING(name, driver.clGetPlatformInfo, handle, CL_PLATFORM_NAME);
    struct platform platform = {.version = parse_version(version), .quirks = quirks_of_platform(name ? name : "")};
    free(name);
    return publish(OBJECT_PLATFORM, handle, &platform.object);
}

#define LIMIT(query, member, since)                                                       \
    {                                                                                     \
        query, offsetof(struct limits, member), sizeof((struct limits *)0)->member, since \
    }

static const struct {
    cl_device_info query;
    size_t offset, size;
    opencl_version since;
} limit_queries[] = {
    LIMIT(CL_DEVICE_MAX_MEM_ALLOC_SIZE, allocation, 100),
    LIMIT(CL_DEVICE_LOCAL_MEM_SIZE, local_memory, 100),
    LIMIT(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, constant_buffer, 100),
    LIMIT(CL_DEVICE_MAX_CONSTANT_ARGS, constant_arguments, 100),
    LIMIT(CL_DEVICE_MAX_WORK_GROUP_SIZE, group, 100),
    LIMIT(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, dimensions, 100),
    LIMIT(CL_DEVICE_MAX_WORK_ITEM_SIZES, items, 100),
    LIMIT(CL_DEVICE_ADDRESS_BITS, address_bits, 100),
    LIMIT(CL_DEVICE_MEM_BASE_ADDR_ALIGN, alignment, 100),
    LIMIT(CL_DEVICE_QUEUE_PROPERTIES, queue_properties, 100),
    LIMIT(CL_DEVICE_EXECUTION_CAPABILITIES, execution, 100),
    LIMIT(CL_DEVICE_TYPE, type, 100),
    LIMIT(CL_DEVICE_IMAGE_SUPPORT, images, 100),
    LIMIT(CL_DEVICE_IMAGE2D_MAX_WIDTH, image2d[0], 100),
    LIMIT(CL_DEVICE_IMAGE2D_MAX_HEIGHT, image2d[1], 100),
    LIMIT(CL_DEVICE_IMAGE3D_MAX_WIDTH, image3d[0], 100),
    LIMIT(CL_DEVICE_IMAGE3D_MAX_HEIGHT, image3d[1], 100),
    LIMIT(CL_DEVICE_IMAGE3D_MAX_DEPTH, image3d[2], 100),
    LIMIT(CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, image_buffer, 120),
    LIMIT(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE, image_array, 120),
    LIMIT(CL_DEVICE_IMAGE_PITCH_ALIGNMENT, pitch_alignment, 120),
    LIMIT(CL_DEVICE_PIPE_MAX_PACKET_SIZE, pipe_packet, 200),
    LIMIT(CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE, device_queue, 200),
    LIMIT(CL_DEVICE_SVM_CAPABILITIES, svm, 200),
    LIMIT(SYSTEM_USM_CAPABILITIES, system_usm, 200),
    LIMIT(CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT, uneven_groups, 300),
};

static void query_limits(struct limits *limits, cl_device_id handle, opencl_version version)
{
    memset(limits, UCHAR_MAX, sizeof *limits);
    limits->alignment = CHAR_BIT;
    limits->system_usm = limits->pitch_alignment = 0;
    limits->uneven_groups = version >= 200;
    for (size_t i = 0; i < LENGTH(limit_queries); i++) {
        if (version >= limit_queries[i].since)
            driver.clGetDeviceInfo(handle, limit_queries[i].query, limit_queries[i].size,
                                   (char *)limits + limit_queries[i].offset, NULL);
    }
    limits->alignment = limits->alignment >= CHAR_BIT ? limits->alignment / CHAR_BIT : 1;
}

static void query_extensions(struct limits *limits, cl_device_id handle)
{
    char *extensions;
    QUERY_STRING(extensions, driver.clGetDeviceInfo, handle, CL_DEVICE_EXTENSIONS);
    limits->mipmaps = !extensions || strstr(extensions, "cl_khr_mipmap_image");
    limits->spir = !extensions || strstr(extensions, "cl_khr_spir");
    /* With this one, each format has an alignment of its own. */
    if (!extensions || strstr(extensions, "cl_ext_image_requirements_info"))
        limits->pitch_alignment = 0;
    free(extensions);
}

static void describe(struct device *device, cl_device_id handle)
{
    cl_platform_id platform = NULL;
    char *version, *name;
    QUERY_STRING(version, driver.clGetDeviceInfo, handle, CL_DEVICE_VERSION);
    QUERY_STRING(name, driver.clGetDeviceInfo, handle, CL_DEVICE_NAME);
    device->platform =
        QUERY(platform, driver.clGetDeviceInfo, handle, CL_DEVICE_PLATFORM) ? platform_learn(platform) : NULL;
    device->name = intern(name ? name : "?");
    device->version = parse_version(version);
    free(name);
    query_limits(&device->limits, handle, device->version);
    query_extensions(&device->limits, handle);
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
