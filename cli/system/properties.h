/* What `focal devices` tells about a platform or a device. The tables feed the queries, the JSON and the text. */
#pragma once

#include <CL/cl.h>
#include <jansson.h>
#include <stdbool.h>

enum property_type {
    PROPERTY_STRING,
    PROPERTY_WORDS,    /* a string that is parted by spaces */
    PROPERTY_NAMES,    /* of an array of cl_name_version */
    PROPERTY_VERSIONS, /* likewise */
    PROPERTY_NUMBER,
    PROPERTY_BYTES,
    PROPERTY_SIZES,
    PROPERTY_FLAG,
    PROPERTY_DEVICE_TYPE,
};

struct property {
    const char *key;
    cl_uint query;
    enum property_type type;
    cl_bitfield bit; /* of a flag */
};

/* Each ends with an empty one. */
extern const struct property platform_properties[], device_properties[];

/* An object with those properties that the driver answers, and the platform's "devices" or a "problem". Image formats
 * take a context, which is slow to make on a GPU. */
json_t *describe_platform(cl_platform_id platform, bool with_formats);
