/* OpenCL for the command's own use. The loader is opened at run time, so that `focal doctor` runs without one. */
#pragma once

#include "driver/driver.h"

#include <jansson.h>
#include <stdbool.h>

/* Fills in `driver`, with no layer switched on unless `keep_layers`. Returns a problem_object(), or NULL. */
json_t *opencl_open(bool keep_layers);

/* To be freed. Empty if the driver gives an error. */
cl_platform_id *opencl_platforms(cl_uint *count);
cl_device_id *opencl_devices(cl_platform_id platform, cl_uint *count, cl_int *status);

/* All devices are numbered from 0, in the order of `focal devices`. NULL if there are not that many. */
cl_device_id opencl_device(unsigned number);
