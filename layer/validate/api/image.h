/* The format and shape with which an image is created. */
#pragma once

#include "call/call.h"
#include "objects/memory.h"

struct image_request {
    cl_mem_flags flags;
    const cl_image_format *format;
    const cl_image_desc *shape;
    const void *host_ptr;
    bool has_properties; /* which may import its memory */
};

/* Returns the buffer or image that the new one is a view of, if any. */
struct memory *check_image_request(struct call *call, const struct image_request *request);

/* After the driver's answer, for what only it knows. */
void explain_image_request(struct call *call, const struct image_request *request);

void check_same_image_format(struct call *call, const struct memory *source, const struct memory *destination);
bool check_image_type(struct call *call, cl_mem_object_type type);
