/* Asks a driver for the properties of its platform and devices, as JSON. */
#include "system/properties.h"

#include "base/allocate.h"
#include "json.h"
#include "message.h"
#include "system/image_formats.h"
#include "system/opencl.h"

#include <string.h>

enum { MAX_ANSWER_SIZE = 1 << 20 };

const struct property platform_properties[] = {
    {"name", CL_PLATFORM_NAME, PROPERTY_STRING, 0},
    {"vendor", CL_PLATFORM_VENDOR, PROPERTY_STRING, 0},
    {"version", CL_PLATFORM_VERSION, PROPERTY_STRING, 0},
    {"profile", CL_PLATFORM_PROFILE, PROPERTY_STRING, 0},
    {"extensions", CL_PLATFORM_EXTENSIONS, PROPERTY_WORDS, 0},
    {0},
};

// clang-format off
#define NUMBER(key, member, query, ...) {key, query, PROPERTY_NUMBER, 0},
#define BYTES(key, member, query, ...) {key, query, PROPERTY_BYTES, 0},
#define SIZES(key, member, query, ...) {key, query, PROPERTY_SIZES, 0},
#define FLAG(key, member, query, since, bit, ...) {key, query, PROPERTY_FLAG, bit},
// clang-format on

const struct property device_properties[] = {
    {"name", CL_DEVICE_NAME, PROPERTY_STRING, 0},
    {"type", CL_DEVICE_TYPE, PROPERTY_DEVICE_TYPE, 0},
    {"vendor", CL_DEVICE_VENDOR, PROPERTY_STRING, 0},
    {"version", CL_DEVICE_VERSION, PROPERTY_STRING, 0},
    {"profile", CL_DEVICE_PROFILE, PROPERTY_STRING, 0},
    {"driver_version", CL_DRIVER_VERSION, PROPERTY_STRING, 0},
    {"opencl_c_version", CL_DEVICE_OPENCL_C_VERSION, PROPERTY_STRING, 0},
    {"opencl_c_versions", CL_DEVICE_OPENCL_C_ALL_VERSIONS, PROPERTY_VERSIONS, 0},
    {"available", CL_DEVICE_AVAILABLE, PROPERTY_FLAG, CL_TRUE},
    {"compute_units", CL_DEVICE_MAX_COMPUTE_UNITS, PROPERTY_NUMBER, 0},
    {"clock_mhz", CL_DEVICE_MAX_CLOCK_FREQUENCY, PROPERTY_NUMBER, 0},
#include "driver/limits.def"
    {"extensions", CL_DEVICE_EXTENSIONS, PROPERTY_WORDS, 0},
    {"opencl_c_features", CL_DEVICE_OPENCL_C_FEATURES, PROPERTY_NAMES, 0},
    {0},
};

static json_t *words_of(char *string)
{
    json_t *words = json_array();
    for (const char *word; (word = strsep(&string, " "));) {
        if (*word)
            json_array_append_new(words, plain_json_string(word));
    }
    return words;
}

static json_t *numbers_of(const size_t *values, size_t count)
{
    json_t *numbers = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(numbers, json_integer((json_int_t)values[i]));
    return numbers;
}

static const char *device_type_name(cl_device_type type)
{
    if (type & CL_DEVICE_TYPE_GPU)
        return "GPU";
    if (type & CL_DEVICE_TYPE_CPU)
        return "CPU";
    return type & CL_DEVICE_TYPE_ACCELERATOR ? "accelerator" : "custom";
}

static json_t *names_or_versions(enum property_type type, const cl_name_version *entries, size_t count)
{
    json_t *words = json_array();
    for (const cl_name_version *entry = entries; entry < entries + count; entry++) {
        cl_version version = entry->version;
        json_array_append_new(words, type == PROPERTY_NAMES
                                         ? plain_json_string(entry->name)
                                         : json_sprintf("%u.%u", CL_VERSION_MAJOR(version), CL_VERSION_MINOR(version)));
    }
    return words;
}

/* `answer` is followed by zeros. */
static json_t *decode(const struct property *property, void *answer, size_t size)
{
    uint64_t number = size == sizeof(cl_uint) ? *(cl_uint *)answer : *(cl_ulong *)answer;
    switch (property->type) {
    case PROPERTY_STRING:
        return plain_json_string(answer);
    case PROPERTY_WORDS:
        return words_of(answer);
    case PROPERTY_NAMES:
    case PROPERTY_VERSIONS:
        return names_or_versions(property->type, answer, size / sizeof(cl_name_version));
    case PROPERTY_SIZES:
        return numbers_of(answer, size / sizeof(size_t));
    case PROPERTY_FLAG:
        return json_boolean(number & property->bit);
    case PROPERTY_DEVICE_TYPE:
        return json_string(device_type_name(number));
    default:
        return json_integer(number > INT64_MAX ? INT64_MAX : (json_int_t)number);
    }
}

static cl_int query(cl_platform_id platform, cl_device_id device, cl_uint name, size_t size, void *answer,
                    size_t *stored)
{
    return device ? driver.clGetDeviceInfo(device, name, size, answer, stored)
                  : driver.clGetPlatformInfo(platform, name, size, answer, stored);
}

static json_t *describe(cl_platform_id platform, cl_device_id device)
{
    json_t *object = json_object();
    for (const struct property *property = device ? device_properties : platform_properties; property->key;
         property++) {
        size_t size = 0;
        if (query(platform, device, property->query, 0, NULL, &size) != CL_SUCCESS || size > MAX_ANSWER_SIZE)
            continue;
        void *answer = checked(allocate(1, size + sizeof(cl_ulong)));
        if (query(platform, device, property->query, size, answer, NULL) == CL_SUCCESS)
            json_object_set_new(object, property->key, decode(property, answer, size));
        free(answer);
    }
    return object;
}

json_t *describe_platform(cl_platform_id platform, bool with_formats)
{
    json_t *object = describe(platform, NULL), *list = json_array();
    cl_uint count;
    cl_int status;
    cl_device_id *devices = opencl_devices(platform, &count, &status);
    for (cl_uint i = 0; i < count; i++) {
        json_t *device = describe(platform, devices[i]);
        if (with_formats && json_is_true(json_object_get(device, "images")))
            json_object_set_new(device, "image_formats", describe_image_formats(devices[i]));
        json_array_append_new(list, device);
    }
    free((void *)devices);
    json_object_set_new(object, "devices", list);
    if (status != CL_SUCCESS && status != CL_DEVICE_NOT_FOUND)
        json_object_set_new(object, "problem", json_sprintf("clGetDeviceIDs returned %d", status));
    return object;
}
