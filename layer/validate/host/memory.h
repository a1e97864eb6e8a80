/* Checks of the host variable or heap block behind a pointer. All accept NULL and garbage, and say nothing when the
 * debug information does not settle the matter. `name` is the parameter's name in the specification. */
#pragma once

#include "call/call.h"
#include "objects/content.h"
#include "objects/parameter.h"

/* The value given to clSetKernelArg for a parameter of kind PARAMETER_VALUE, whose size is right. Returns its
 * type if it is a struct. */
const struct host_type *check_host_argument(struct call *call, const struct parameter *parameter,
                                            const struct device_type *type, const void *value, size_t size);

/* The type of a value if it is a struct, without a check. */
const struct host_type *host_record(struct call *call, const void *value, size_t size);

/* A shortcut for the same, if the remembered result is a fault. False unless it has been reported for this kernel. */
struct cached_result;
bool count_repeated_fault(struct call *call, struct cached_result *cached, const struct parameter *parameter);

/* An array that the call reads or fills: work sizes, origins, wait lists, lists of handles, fill patterns. */
void check_host_array(struct call *call, const char *name, const void *array, size_t count, size_t element_size);

/* A string that must end in a zero. */
void check_host_string(struct call *call, const char *name, const char *string);

/* Before a clGet*Info call that was given `size` bytes at `value`. */
void check_host_query(struct call *call, const void *value, size_t size);

/* After it has stored only `stored` of those bytes. */
void check_host_query_filled(struct call *call, const void *value, size_t size, size_t stored);

/* Data that moves between the host and a memory object, or that backs one. */
struct host_transfer {
    const char *name;
    const void *pointer;
    size_t size; /* from `pointer` to the last byte touched */
    bool written;
    size_t buffer_size; /* if the other side is one range from the start of a buffer, that buffer's size; or 0 */
};

/* Returns the type of the data. Zeros that go to the device have none. */
struct content check_host_transfer(struct call *call, const struct host_transfer *transfer);

/* For a fill pattern that has passed its checks. */
struct content content_of_pattern(struct call *call, const void *pattern, size_t size);
