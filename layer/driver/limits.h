/* What a device allows, as a plain value: it may come from the driver, from a file or from the specification. */
#pragma once

#include <CL/cl.h>
#include <stdbool.h>
#include <stdint.h>

/* OpenCL 2.1 is 210, as in CL_TARGET_OPENCL_VERSION. */
typedef unsigned opencl_version;

enum { UNKNOWN_VERSION = 990 };

/* From "OpenCL 1.2 ..." or "OpenCL C 1.2 ...". */
opencl_version parse_version(const char *text);

/* For "%u.%u". */
#define VERSION_NUMBERS(version) (version) / 100, (version) / 10 % 10

/* A limit that is not known allows everything. */
struct limits {
    opencl_version version;
    const char *extensions; /* parted by spaces; NULL if they are not known */
    cl_ulong global_memory, allocation, local_memory, constant_buffer;
    size_t parameter_bytes, group, items[3];
    size_t image2d[2], image3d[3], image_buffer, image_array;
    cl_uint dimensions, constant_arguments, address_bits;
    cl_uint pipe_packet, device_queue; /* in bytes; 0 where there are none */
    cl_uint alignment_bits, alignment; /* of sub-buffers; the second is in bytes */
    cl_uint pitch_alignment;           /* of an image of a buffer, in pixels; 0 if not known */
    cl_bool images, uneven_groups;
    bool mipmaps, spir;
    bool immutable_memory; /* false if not known, since AMD's older drivers have another use for its flag */
    cl_device_svm_capabilities svm;
    cl_bitfield system_usm; /* 0 if not known */
    cl_command_queue_properties queue_properties;
    cl_device_exec_capabilities execution;
    cl_device_type type;
};

enum limit_kind { LIMIT_NUMBER, LIMIT_SIZES, LIMIT_FLAG };
enum profile { FULL_PROFILE, EMBEDDED_PROFILE, PROFILE_COUNT };

/* A row of limits.def. */
struct limit {
    const char *key;
    enum limit_kind kind;
    size_t offset, size;
    cl_device_info query;
    opencl_version since;
    cl_bitfield bit;
    uint64_t least[PROFILE_COUNT];
};

/* Ends with an empty row. */
extern const struct limit limit_table[];

/* To fill in limits: begin with what the version alone tells, set what is known, and end. `index` counts the entries of
 * LIMIT_SIZES, and `extensions` must last. */
struct limits limits_begin(opencl_version version);
void limits_set(struct limits *limits, const struct limit *row, size_t index, uint64_t value);
void limits_end(struct limits *limits, const char *extensions);

/* 3 for LIMIT_SIZES, and else 1. */
size_t limit_length(const struct limit *row);

/* By the offset of a number in struct limits. The row is the first of those that describe it, or the empty one. */
uint64_t limits_get(const struct limits *limits, size_t offset);
const struct limit *limit_at(size_t offset);

struct limits limits_of_device(cl_device_id device);

/* Widens `loosest` to the memory objects that `other` allows too. */
void limits_loosen(struct limits *loosest, const struct limits *other);

/* Whether a list that is parted by spaces has the word, and not just a longer one. True for NULL, an unknown list. */
bool may_list(const char *words, const char *word);
