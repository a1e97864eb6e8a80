/* Platforms and devices, with the limits that the checks use. */
#pragma once

#include "driver/limits.h"
#include "driver/quirks.h"
#include "objects/object.h"

struct platform {
    struct object object;
    opencl_version version;
    struct quirks quirks;
};

struct device {
    struct object object; /* the parent of a sub-device is the device that it is part of */
    struct platform *platform;
    const char *name;
    struct limits limits;
};

/* The record for a handle that the driver gave out, made if there is none. NULL when memory has run out. */
struct platform *platform_learn(cl_platform_id handle);
struct device *device_learn(cl_device_id handle);

struct device *device_add_part(cl_device_id handle, struct device *whole, const char *api, const struct site *site);
