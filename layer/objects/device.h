/* Platforms and devices, with the limits that the checks use. */
#pragma once

#include "driver/quirks.h"
#include "objects/object.h"

/* OpenCL 2.1 is 210, as in CL_TARGET_OPENCL_VERSION. */
typedef unsigned opencl_version;

struct platform {
    struct object object;
    opencl_version version;
    struct quirks quirks;
};

/* A limit that the driver would not tell is as large as can be. */
struct limits {
    cl_ulong allocation, local_memory, constant_buffer;
    size_t group, items[3];
    size_t image2d[2], image3d[3], image_buffer, image_array;
    cl_uint dimensions, constant_arguments, address_bits;
    cl_uint pipe_packet, device_queue; /* in bytes; 0 where there are none */
    cl_uint alignment;                 /* of sub-buffers, in bytes */
    cl_uint pitch_alignment;           /* of an image of a buffer, in pixels; 0 if not known */
    cl_bool images, mipmaps, spir, uneven_groups;
    cl_device_svm_capabilities svm;
    cl_bitfield system_usm; /* 0 if the driver would not tell */
    cl_command_queue_properties queue_properties;
    cl_device_exec_capabilities execution;
    cl_device_type type;
};

struct device {
    struct object object; /* the parent of a sub-device is the device that it is part of */
    struct platform *platform;
    const char *name;
    opencl_version version;
    struct limits limits;
};

/* The record for a handle that the driver gave out, made if there is none. NULL when memory has run out. */
struct platform *platform_learn(cl_platform_id handle);
struct device *device_learn(cl_device_id handle);

struct device *device_add_part(cl_device_id handle, struct device *whole, const char *api, const struct site *site);
