/* Checks property lists, and the parameters of contexts, queues, samplers and sub-devices. */
#include "validate/api/setup.h"

#include "call/finding.h"
#include "call/names.h"
#include "driver/driver.h"
#include "host/stack/peek.h"
#include "objects/context.h"
#include "objects/queue.h"
#include "validate/api/handle.h"
#include "validate/api/not_offered.h"
#include "validate/api/pointer.h"

#include <inttypes.h>
#include <string.h>

enum {
    MAX_PROPERTIES = 64,
    FIRST_PROPERTY = 0x1000,
    FIRST_EXTENSION_PROPERTY = 0x2000,
    FIRST_VENDOR_CONSTANT = 0x4000,
    LAST_VENDOR_CONSTANT = 0x4fff,
    FIRST_VENDOR_QUEUE_BIT = 1 << 24,
    CORE_QUEUE_PROPERTIES = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_ON_DEVICE |
                            CL_QUEUE_ON_DEVICE_DEFAULT,
};

static cl_ulong entry(const struct property_list *list, size_t index)
{
    if (list->entry_size == sizeof(cl_ulong))
        return ((const cl_ulong *)list->entries)[index];
    return ((const uintptr_t *)list->entries)[index];
}

static size_t index_of(const struct property_list *list, cl_ulong name)
{
    size_t index = 0;
    while (index < list->count && entry(list, 2 * index) != name)
        index++;
    return index;
}

cl_ulong property_value(const struct property_list *list, cl_ulong name, cl_ulong otherwise)
{
    size_t index = index_of(list, name);
    return index < list->count ? entry(list, 2 * index + 1) : otherwise;
}

void check_properties(struct call *call, struct property_list *list)
{
    while (list->entries && list->count < MAX_PROPERTIES) {
        size_t read = 2 * list->count;
        unsigned earlier_errors = call->error_count;
        if (!check_array(call, "properties", list->entries, read + 1, list->entry_size) ||
            call->error_count != earlier_errors)
            return;
        cl_ulong name = entry(list, read);
        if (!name || !is_readable(list->entries, (read + 2) * list->entry_size))
            return;
        if (name < FIRST_PROPERTY) {
            REPORT(call, RULE_PARAM_PROPERTIES, "entry %zu of the properties is %#" PRIx64 ", where a name belongs",
                   read, (uint64_t)name);
            return;
        }
        if (index_of(list, name) < list->count && !call->is_invalid)
            REPORT(call, RULE_PARAM_PROPERTIES, "the property %s is given twice", constant_name(name).text);
        list->count++;
        if (name >= FIRST_EXTENSION_PROPERTY && !list->has_only_pairs)
            return;
    }
}

void explain_properties(struct call *call, const struct property_list *list, cl_ulong first_name, cl_ulong last_name)
{
    for (size_t i = 0; i < list->count; i++) {
        cl_ulong name = entry(list, 2 * i);
        if ((name < first_name || name > last_name) &&
            (call_failed_with(call, CL_INVALID_PROPERTY) || call_failed_with(call, CL_INVALID_VALUE)))
            REPORT_REFUSAL(call, name >= FIRST_EXTENSION_PROPERTY ? RULE_PARAM_NOT_OFFERED : RULE_PARAM_PROPERTIES,
                           "the driver does not take the property %s in %s", constant_name(name).text, call->api);
    }
}

void check_device_type(struct call *call, cl_device_type type)
{
    if (!(type & (2 * CL_DEVICE_TYPE_CUSTOM - 1)) && type <= UINT16_MAX) /* vendors have types of their own above */
        REPORT(call, RULE_PARAM_VALUE, "device_type is %#" PRIx64 ", which has none of the CL_DEVICE_TYPE_* bits",
               (uint64_t)type);
}

void explain_device_type(struct call *call, cl_device_type type)
{
    if (call_failed_with(call, CL_INVALID_DEVICE_TYPE))
        REPORT(call, RULE_PARAM_VALUE, "device_type is %#" PRIx64 ", which is no combination of CL_DEVICE_TYPE_* bits",
               (uint64_t)type);
    /* Asking is how a program finds out whether there is one. */
    call->explained |= call->status == CL_DEVICE_NOT_FOUND || call->status == CL_DEVICE_NOT_AVAILABLE;
}

void check_context_properties(struct call *call, struct property_list *list)
{
    list->has_only_pairs = true;
    check_properties(call, list);
    cl_ulong user_sync = property_value(list, CL_CONTEXT_INTEROP_USER_SYNC, CL_FALSE);
    if (user_sync > CL_TRUE)
        REPORT(call, RULE_PARAM_PROPERTIES, "CL_CONTEXT_INTEROP_USER_SYNC is %#" PRIx64 ", and not CL_TRUE or CL_FALSE",
               (uint64_t)user_sync);
    const void *platform = as_pointer(property_value(list, CL_CONTEXT_PLATFORM, 0));
    /* Loaders take a null platform for their default one. */
    if (platform)
        check_handle(call, "CL_CONTEXT_PLATFORM", platform, OBJECT_PLATFORM);
}

void explain_context_properties(struct call *call, const struct property_list *list)
{
    explain_properties(call, list, CL_CONTEXT_PLATFORM, CL_CONTEXT_INTEROP_USER_SYNC);
    if (call_failed_with(call, CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR) ||
        (property_value(list, CL_GL_CONTEXT_KHR, 0) && call_failed_with(call, CL_INVALID_OPERATION)))
        REPORT_REFUSAL(call, unless_probing(call, RULE_PARAM_SHARING),
                       "the devices cannot share with the OpenGL context and display given to %s", call->api);
    else if (!property_value(list, CL_CONTEXT_PLATFORM, 0) && call_failed_with(call, CL_INVALID_PLATFORM))
        REPORT(call, RULE_HANDLE_NULL, "the properties of %s name no platform, and there is no default one", call->api);
}

void check_context_devices(struct call *call, const cl_device_id *devices, cl_uint count)
{
    if (!check_list(call, "devices", devices, count, sizeof(cl_device_id), LIST_REQUIRED))
        return;
    for (cl_uint i = 0; i < count; i++) {
        const struct device *device = check_device(call, "an entry of devices", devices[i]);
        if (!device || device->platform == call->platform)
            continue;
        REPORT(call, RULE_HANDLE_WRONG_DEVICE, "device %u, '%s', is of another platform than the context", i,
               device->name);
        call_refuse(call, CL_INVALID_DEVICE);
    }
}

void check_queue_properties(struct call *call, cl_command_queue_properties properties)
{
    bool is_on_device = properties & CL_QUEUE_ON_DEVICE,
         is_unordered = properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    if (is_on_device && !is_unordered)
        REPORT(call, RULE_PARAM_PROPERTIES, "CL_QUEUE_ON_DEVICE needs CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE");
    else if (!is_on_device && (properties & CL_QUEUE_ON_DEVICE_DEFAULT))
        REPORT(call, RULE_PARAM_PROPERTIES, "CL_QUEUE_ON_DEVICE_DEFAULT needs CL_QUEUE_ON_DEVICE");
}

void check_queue_size(struct call *call, const struct device *device, cl_command_queue_properties properties,
                      cl_ulong size)
{
    cl_uint limit = device ? device->limits.device_queue : 0;
    if (size && !(properties & CL_QUEUE_ON_DEVICE))
        REPORT(call, RULE_PARAM_PROPERTIES, "CL_QUEUE_SIZE needs CL_QUEUE_ON_DEVICE");
    else if (limit && size > limit)
        REPORT_REFUSAL(call, unless_probing(call, RULE_PARAM_SIZE),
                       "CL_QUEUE_SIZE is %" PRIu64 ", but CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE is %u", (uint64_t)size,
                       limit);
}

void check_device_queue(struct call *call, const struct device *device, cl_command_queue handle)
{
    cl_int invalid = device && !device->limits.device_queue ? CL_INVALID_OPERATION : CL_INVALID_COMMAND_QUEUE;
    const struct queue *queue = check_handle_or(call, "command_queue", handle, OBJECT_QUEUE, invalid);
    if (!queue || (LOAD(queue->properties) & CL_QUEUE_ON_DEVICE))
        return;
    struct finding *finding = finding_open(call, RULE_HANDLE_WRONG_KIND);
    finding_message(finding, "command_queue of %s was created without CL_QUEUE_ON_DEVICE", call->api);
    relate_object(finding, &queue->object);
    finding_close(finding);
}

/* AMD's driver takes any property, and drops those that the device lacks. */
static void note_dropped_property(struct call *call, const struct device *device,
                                  cl_command_queue_properties properties)
{
    bool is_on_device = properties & CL_QUEUE_ON_DEVICE;
    if (is_on_device ? !device->limits.device_queue
                     : properties & ~device->limits.queue_properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        REPORT(call, RULE_PARAM_NOT_OFFERED, "'%s' does not support %s, although the driver has made the queue",
               device->name, is_on_device ? "CL_QUEUE_ON_DEVICE" : "CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE");
}

void explain_queue_properties(struct call *call, const struct device *device, cl_command_queue_properties properties)
{
    cl_command_queue_properties unknown = properties & ~(cl_command_queue_properties)CORE_QUEUE_PROPERTIES;
    bool is_refused = call_failed_with(call, CL_INVALID_QUEUE_PROPERTIES) || call_failed_with(call, CL_INVALID_VALUE);
    if (is_refused && unknown)
        REPORT_REFUSAL(call, unknown % FIRST_VENDOR_QUEUE_BIT ? RULE_PARAM_PROPERTIES : RULE_PARAM_NOT_OFFERED,
                       "the queue's properties have the unknown bits %#" PRIx64, (uint64_t)unknown);
    else if (is_refused && (properties & (CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)))
        REPORT_NOT_OFFERED(call, "the device does not support %s here",
                           properties & CL_QUEUE_ON_DEVICE ? "CL_QUEUE_ON_DEVICE"
                                                           : "CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE");
    else if (call->status == CL_SUCCESS && device && !call->is_invalid)
        note_dropped_property(call, device, properties);
}

static bool is_mode(cl_ulong mode, cl_ulong first, cl_ulong last)
{
    return (mode >= first && mode <= last) || (mode >= FIRST_VENDOR_CONSTANT && mode <= LAST_VENDOR_CONSTANT);
}

void check_sampler(struct call *call, cl_ulong normalized, cl_ulong addressing, cl_ulong filter)
{
    if (normalized > CL_TRUE)
        REPORT(call, RULE_PARAM_VALUE, "normalized_coords is %#" PRIx64 ", and not CL_TRUE or CL_FALSE",
               (uint64_t)normalized);
    else if (!is_mode(addressing, CL_ADDRESS_NONE, CL_ADDRESS_MIRRORED_REPEAT))
        REPORT(call, RULE_PARAM_VALUE, "the addressing mode is %s, which is no CL_ADDRESS_* constant",
               constant_name(addressing).text);
    else if (!is_mode(filter, CL_FILTER_NEAREST, CL_FILTER_LINEAR))
        REPORT(call, RULE_PARAM_VALUE, "the filter mode is %s, which is no CL_FILTER_* constant",
               constant_name(filter).text);
    else if (call->context && !call->context->loosest.images)
        REPORT_NOT_OFFERED(call, "no device of the context supports images");
}

void explain_sampler(struct call *call, cl_ulong normalized, cl_ulong addressing)
{
    if (!normalized && addressing >= CL_ADDRESS_REPEAT && call_failed_with(call, CL_INVALID_VALUE))
        REPORT(call, RULE_PARAM_VALUE, "%s needs normalized coordinates", constant_name(addressing).text);
}

/* The compute units that a partition needs at least, or 0. */
static size_t units_wanted(const cl_device_partition_property *properties)
{
    cl_device_partition_property amount = 0;
    size_t units = 0, most = *properties == CL_DEVICE_PARTITION_BY_COUNTS ? MAX_PROPERTIES
                                                                          : *properties == CL_DEVICE_PARTITION_EQUALLY;
    for (size_t i = 1; i <= most && peek(&amount, properties + i, sizeof amount) && amount; i++)
        units += (size_t)amount;
    return units;
}

/* Whether some device could be partitioned like this. */
static bool is_well_formed(const cl_device_partition_property *properties)
{
    return !properties || units_wanted(properties) || *properties == CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN ||
           (*properties >= FIRST_VENDOR_CONSTANT && *properties <= LAST_VENDOR_CONSTANT);
}

void explain_partition(struct call *call, const struct device *whole, const cl_device_partition_property *properties,
                       cl_uint capacity)
{
    if (!call_failed_with(call, CL_INVALID_VALUE) && !call_failed_with(call, CL_DEVICE_PARTITION_FAILED) &&
        !call_failed_with(call, CL_INVALID_DEVICE_PARTITION_COUNT))
        return;
    cl_device_id handle = LOAD(whole->object.handle);
    cl_uint units = 0, parts = 0;
    if (properties && QUERY(units, driver.clGetDeviceInfo, handle, CL_DEVICE_MAX_COMPUTE_UNITS) &&
        units_wanted(properties) > units)
        REPORT_NOT_OFFERED(call, "the parts need %zu compute units, but '%s' has %u", units_wanted(properties),
                           whole->name, units);
    else if (properties && driver.clCreateSubDevices(handle, properties, 0, NULL, &parts) == CL_SUCCESS &&
             parts > capacity)
        REPORT(call, RULE_PARAM_LIST, "the partition has %u parts, but out_devices has room for %u", parts, capacity);
    else
        REPORT_REFUSAL(call, is_well_formed(properties) ? RULE_PARAM_NOT_OFFERED : RULE_PARAM_PARTITION,
                       "'%s' cannot be partitioned as the properties ask: %s", whole->name,
                       error_name(call->status).text);
}

void explain_unsupported(struct call *call, const char *feature)
{
    if (!call_failed_with(call, CL_INVALID_OPERATION))
        return;
    /* A command or an argument that is refused leaves no result whose use could be reported. */
    bool loses_work = strstr(call->api, "Enqueue") || strstr(call->api, "SetKernelArg");
    REPORT_REFUSAL(call, loses_work ? RULE_PARAM_UNSUPPORTED : RULE_PARAM_NOT_OFFERED,
                   "%s needs %s, which the driver does not support here", call->api, feature);
}
