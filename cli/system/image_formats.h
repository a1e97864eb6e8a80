/* The image formats of a device, as `focal devices --json` lists them. */
#pragma once

#include <CL/cl.h>
#include <jansson.h>

/* [{"order": "CL_RGBA", "type": "CL_FLOAT", "read": "1d 2d", "write": "2d"}, ...], or NULL if the driver does not tell.
 */
json_t *describe_image_formats(cl_device_id device);
