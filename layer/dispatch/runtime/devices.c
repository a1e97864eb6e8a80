/* Finding platforms and devices, and partitioning devices. */
#include "base/sizes.h"
#include "call/finding.h"
#include "dispatch/areas.h"
#include "dispatch/forward.h"
#include "validate/api/pointer.h"
#include "validate/api/setup.h"
#include "validate/host/memory.h"

/* The handles that a call hands out. It may fill less of the array than there is, or have more than fit. */
struct results {
    cl_uint capacity, own_count, *count_ret;
};

static void prepare_results(struct results *results, const void *list, cl_uint capacity, cl_uint *count_ret)
{
    *results = (struct results){list ? capacity : 0, 0, count_ret || !list ? count_ret : &results->own_count};
}

static size_t result_count(struct call *call, const char *name, const void *list, const struct results *results)
{
    size_t count = call->status == CL_SUCCESS && list ? size_min(results->capacity, *results->count_ret) : 0;
    if (count)
        check_host_array(call, name, list, count, sizeof(void *));
    return count;
}

static cl_int CL_API_CALL get_platform_ids(cl_uint num_entries, cl_platform_id *platforms, cl_uint *num_platforms)
{
    struct call call = CALL(clGetPlatformIDs);
    struct results results;
    check_result_list(&call, "platforms", platforms, num_entries, num_platforms);
    prepare_results(&results, platforms, num_entries, num_platforms);
    FORWARD(&call, clGetPlatformIDs, num_entries, platforms, results.count_ret);
    for (size_t i = result_count(&call, "platforms", platforms, &results); i-- > 0;)
        platform_learn(platforms[i]);
    if (call.status != CL_SUCCESS && platforms)
        note_failed_creation(&call, OBJECT_PLATFORM);
    call.explained |= call.status == CL_PLATFORM_NOT_FOUND_KHR;
    return call_end(&call);
}

static cl_int CL_API_CALL get_device_ids(cl_platform_id platform, cl_device_type device_type, cl_uint num_entries,
                                         cl_device_id *devices, cl_uint *num_devices)
{
    struct call call = CALL(clGetDeviceIDs);
    struct results results;
    if (platform)
        CHECK(&call, platform);
    check_device_type(&call, device_type);
    check_result_list(&call, "devices", devices, num_entries, num_devices);
    prepare_results(&results, devices, num_entries, num_devices);
    FORWARD(&call, clGetDeviceIDs, platform, device_type, num_entries, devices, results.count_ret);
    for (size_t i = result_count(&call, "devices", devices, &results); i-- > 0;)
        device_learn(devices[i]);
    explain_device_type(&call, device_type);
    if (!platform && call_failed_with(&call, CL_INVALID_PLATFORM))
        REPORT(&call, RULE_HANDLE_NULL, "platform of %s is NULL, and this loader has no default one", call.api);
    if (call.status != CL_SUCCESS && devices)
        note_failed_creation(&call, OBJECT_DEVICE);
    return call_end(&call);
}

static cl_int end_partition(struct call *call, struct device *whole, const cl_device_partition_property *properties,
                            cl_device_id *parts, const struct results *results)
{
    for (size_t i = result_count(call, "out_devices", parts, results); whole && i-- > 0;)
        device_add_part(parts[i], whole, call->api, call_site(call));
    if (whole)
        explain_partition(call, whole, properties, results->capacity);
    if (call->status != CL_SUCCESS && parts)
        note_failed_creation(call, OBJECT_DEVICE);
    return call_end(call);
}

#define PARTITION(name, function, property, core_properties)                                                \
    static cl_int CL_API_CALL name(cl_device_id in_device, const property *properties, cl_uint num_devices, \
                                   cl_device_id *out_devices, cl_uint *num_devices_ret)                     \
    {                                                                                                       \
        struct call call = CALL(function);                                                                  \
        struct results results;                                                                             \
        struct device *whole = CHECK(&call, in_device);                                                     \
        check_array(&call, "properties", properties, 1, sizeof *properties);                                \
        prepare_results(&results, out_devices, num_devices, num_devices_ret);                               \
        FORWARD(&call, function, in_device, properties, num_devices, out_devices, results.count_ret);       \
        return end_partition(&call, whole, core_properties, out_devices, &results);                         \
    }

PARTITION(create_sub_devices, clCreateSubDevices, cl_device_partition_property, properties)
PARTITION(create_sub_devices_ext, clCreateSubDevicesEXT, cl_device_partition_property_ext, NULL)

void install_devices(cl_icd_dispatch *table)
{
    table->clGetPlatformIDs = get_platform_ids;
    table->clGetDeviceIDs = get_device_ids;
    table->clCreateSubDevices = create_sub_devices;
    table->clCreateSubDevicesEXT = create_sub_devices_ext;
}
