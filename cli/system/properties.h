/* What `focal devices` tells about a platform or a device. The tables feed the queries, the JSON and the text. */
#pragma once

#include <CL/cl.h>
#include <jansson.h>

enum property_type { STRING, WORDS, NUMBER, BYTES, NUMBERS, BOOLEAN, DEVICE_TYPE };

struct property {
    cl_uint name;
    enum property_type type;
    const char *key;
};

/* Each ends with an empty one. */
extern const struct property platform_properties[], device_properties[];

/* An object with those properties that the driver answers, and the platform's "devices" or a "problem". */
json_t *describe_platform(cl_platform_id platform);
