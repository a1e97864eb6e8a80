/* The parameters with which devices are found, and contexts, queues and samplers are created. */
#pragma once

#include "call/call.h"
#include "objects/device.h"

/* Pairs of a name and a value, and a closing 0. */
struct property_list {
    const void *entries;
    size_t entry_size;
    size_t count;        /* of pairs; set by check_properties() */
    bool has_only_pairs; /* otherwise it is read no further than the first property of an extension */
};

#define PROPERTY_LIST(list)            \
    {                                  \
        list, sizeof *(list), 0, false \
    }

void check_properties(struct call *call, struct property_list *list);

/* Returns `otherwise` if the name is not in the list. */
cl_ulong property_value(const struct property_list *list, cl_ulong name, cl_ulong otherwise);

/* After the driver's answer: names the first property outside the range that the core specification has. */
void explain_properties(struct call *call, const struct property_list *list, cl_ulong first_name, cl_ulong last_name);

void check_device_type(struct call *call, cl_device_type type);
void explain_device_type(struct call *call, cl_device_type type);
void check_context_properties(struct call *call, struct property_list *list);
void explain_context_properties(struct call *call, const struct property_list *list);
void check_context_devices(struct call *call, const cl_device_id *devices, cl_uint count);

void check_queue_properties(struct call *call, cl_command_queue_properties properties);
void check_queue_size(struct call *call, const struct device *device, cl_command_queue_properties properties,
                      cl_ulong size);
void check_device_queue(struct call *call, const struct device *device, cl_command_queue handle);

/* After the driver's answer. `device` is that of a new queue, or NULL. */
void explain_queue_properties(struct call *call, const struct device *device, cl_command_queue_properties properties);

void check_sampler(struct call *call, cl_ulong normalized, cl_ulong addressing, cl_ulong filter);
void explain_sampler(struct call *call, cl_ulong normalized, cl_ulong addressing);

/* `properties` is NULL for those of cl_ext_device_fission. `capacity` is that of the array for the parts. */
void explain_partition(struct call *call, const struct device *whole, const cl_device_partition_property *properties,
                       cl_uint capacity);

/* For the optional features of OpenCL 3.0, whose functions fail with CL_INVALID_OPERATION where they are missing. */
void explain_unsupported(struct call *call, const char *feature);
