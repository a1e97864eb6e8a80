/* Finding platforms and devices, partitioning devices, and reading their timers. */
#include "call/finding.h"
#include "dispatch/handlers.h"
#include "validate/api/pointer.h"
#include "validate/api/setup.h"
#include "validate/host/memory.h"

/* Returns how many handles the driver has stored. */
static size_t list_handles(struct call *call, const char *name, const void *array, cl_uint capacity)
{
    forward_listing(call, array, capacity);
    if (call->filled)
        check_host_array(call, name, array, call->filled, sizeof(void *));
    return call->filled;
}

void get_platform_ids(struct call *call, cl_uint capacity, cl_platform_id *platforms, cl_uint *count_ret)
{
    check_result_list(call, "platforms", platforms, capacity, count_ret);
    for (size_t i = list_handles(call, "platforms", platforms, capacity); i-- > 0;)
        platform_learn(platforms[i]);
    if (call->status != CL_SUCCESS && platforms)
        note_failed_creation(call, OBJECT_PLATFORM);
    call->explained |= call->status == CL_PLATFORM_NOT_FOUND_KHR;
}

void get_device_ids(struct call *call, cl_device_type type, cl_uint capacity, cl_device_id *devices, cl_uint *count_ret)
{
    check_device_type(call, type);
    check_result_list(call, "devices", devices, capacity, count_ret);
    for (size_t i = list_handles(call, "devices", devices, capacity); i-- > 0;)
        device_learn(devices[i]);
    explain_device_type(call, type);
    if (!GIVEN(call, OPTIONAL_PLATFORM) && call_failed_with(call, CL_INVALID_PLATFORM))
        REPORT(call, RULE_HANDLE_NULL, "platform of %s is NULL, and this loader has no default one", call->api);
    if (call->status != CL_SUCCESS && devices)
        note_failed_creation(call, OBJECT_DEVICE);
}

/* The properties of cl_ext_device_fission have other names and another type than the core's. */
void create_sub_devices(struct call *call, struct device *whole, const void *properties, bool is_core, cl_uint capacity,
                        cl_device_id *parts)
{
    check_array(call, "properties", properties, 1, is_core ? sizeof(cl_device_partition_property) : sizeof(cl_ulong));
    for (size_t i = list_handles(call, "out_devices", parts, capacity); whole && i-- > 0;)
        device_add_part(parts[i], whole, call->api, call_site(call));
    if (whole)
        explain_partition(call, whole, is_core ? properties : NULL, parts ? capacity : 0);
    if (call->status != CL_SUCCESS && parts)
        note_failed_creation(call, OBJECT_DEVICE);
}

void get_host_timer(struct call *call, cl_ulong *host_timestamp)
{
    check_array(call, "host_timestamp", host_timestamp, 1, sizeof *host_timestamp);
    forward_optional(call, "timers");
}

void get_device_and_host_timer(struct call *call, cl_ulong *device_timestamp, cl_ulong *host_timestamp)
{
    check_array(call, "device_timestamp", device_timestamp, 1, sizeof *device_timestamp);
    get_host_timer(call, host_timestamp);
}
