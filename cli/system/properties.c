#include "system/properties.h"

#include "base/allocate.h"
#include "json.h"
#include "message.h"
#include "system/opencl.h"

#include <string.h>

enum { MAX_ANSWER_SIZE = 1 << 20 };

const struct property platform_properties[] = {
    {CL_PLATFORM_NAME, STRING, "name"},
    {CL_PLATFORM_VENDOR, STRING, "vendor"},
    {CL_PLATFORM_VERSION, STRING, "version"},
    {CL_PLATFORM_PROFILE, STRING, "profile"},
    {CL_PLATFORM_EXTENSIONS, WORDS, "extensions"},
    {0},
};

const struct property device_properties[] = {
    {CL_DEVICE_NAME, STRING, "name"},
    {CL_DEVICE_TYPE, DEVICE_TYPE, "type"},
    {CL_DEVICE_VENDOR, STRING, "vendor"},
    {CL_DEVICE_VERSION, STRING, "version"},
    {CL_DRIVER_VERSION, STRING, "driver_version"},
    {CL_DEVICE_OPENCL_C_VERSION, STRING, "opencl_c_version"},
    {CL_DEVICE_AVAILABLE, BOOLEAN, "available"},
    {CL_DEVICE_MAX_COMPUTE_UNITS, NUMBER, "compute_units"},
    {CL_DEVICE_MAX_CLOCK_FREQUENCY, NUMBER, "clock_mhz"},
    {CL_DEVICE_GLOBAL_MEM_SIZE, BYTES, "global_memory"},
    {CL_DEVICE_LOCAL_MEM_SIZE, BYTES, "local_memory"},
    {CL_DEVICE_MAX_MEM_ALLOC_SIZE, BYTES, "max_allocation"},
    {CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, BYTES, "max_constant_buffer"},
    {CL_DEVICE_MAX_CONSTANT_ARGS, NUMBER, "max_constant_arguments"},
    {CL_DEVICE_MAX_PARAMETER_SIZE, BYTES, "max_parameter_size"},
    {CL_DEVICE_MAX_WORK_GROUP_SIZE, NUMBER, "max_work_group_size"},
    {CL_DEVICE_MAX_WORK_ITEM_SIZES, NUMBERS, "max_work_item_sizes"},
    {CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT, BOOLEAN, "non_uniform_work_groups"},
    {CL_DEVICE_ADDRESS_BITS, NUMBER, "address_bits"},
    {CL_DEVICE_MEM_BASE_ADDR_ALIGN, NUMBER, "base_alignment_bits"},
    {CL_DEVICE_IMAGE_SUPPORT, BOOLEAN, "images"},
    {CL_DEVICE_IMAGE2D_MAX_WIDTH, NUMBER, "max_image2d_width"},
    {CL_DEVICE_IMAGE2D_MAX_HEIGHT, NUMBER, "max_image2d_height"},
    {CL_DEVICE_IMAGE3D_MAX_WIDTH, NUMBER, "max_image3d_width"},
    {CL_DEVICE_IMAGE3D_MAX_HEIGHT, NUMBER, "max_image3d_height"},
    {CL_DEVICE_IMAGE3D_MAX_DEPTH, NUMBER, "max_image3d_depth"},
    {CL_DEVICE_IMAGE_MAX_ARRAY_SIZE, NUMBER, "max_image_array_size"},
    {CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, NUMBER, "max_image_buffer_size"},
    {CL_DEVICE_EXTENSIONS, WORDS, "extensions"},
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

/* `answer` is followed by zeros. */
static json_t *decode(enum property_type type, void *answer, size_t size)
{
    uint64_t number = size == sizeof(cl_uint) ? *(cl_uint *)answer : *(cl_ulong *)answer;
    switch (type) {
    case STRING:
        return plain_json_string(answer);
    case WORDS:
        return words_of(answer);
    case NUMBERS:
        return numbers_of(answer, size / sizeof(size_t));
    case BOOLEAN:
        return json_boolean(number);
    case DEVICE_TYPE:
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
        if (query(platform, device, property->name, 0, NULL, &size) != CL_SUCCESS || size > MAX_ANSWER_SIZE)
            continue;
        void *answer = checked(allocate(1, size + sizeof(cl_ulong)));
        if (query(platform, device, property->name, size, answer, NULL) == CL_SUCCESS)
            json_object_set_new(object, property->key, decode(property->type, answer, size));
        free(answer);
    }
    return object;
}

json_t *describe_platform(cl_platform_id platform)
{
    json_t *object = describe(platform, NULL), *list = json_array();
    cl_uint count;
    cl_int status;
    cl_device_id *devices = opencl_devices(platform, &count, &status);
    for (cl_uint i = 0; i < count; i++)
        json_array_append_new(list, describe(platform, devices[i]));
    free((void *)devices);
    json_object_set_new(object, "devices", list);
    if (status != CL_SUCCESS && status != CL_DEVICE_NOT_FOUND)
        json_object_set_new(object, "problem", json_sprintf("clGetDeviceIDs returned %d", status));
    return object;
}
