/* The table of limits, and how to fill in a device's from it. */
#include "driver/limits.h"

#include "base/allocate.h"
#include "base/intern.h"
#include "base/macros.h"
#include "base/sizes.h"
#include "driver/driver.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>

/* Of cl_intel_unified_shared_memory. */
enum { SYSTEM_USM_CAPABILITIES = 0x4194 };

// clang-format off
#define MEMBER(name) offsetof(struct limits, name), sizeof((struct limits *)0)->name
#define NUMBER(key, name, query, since, full, embedded) {key, LIMIT_NUMBER, MEMBER(name), query, since, 0, {full, embedded}},
#define SIZES(key, name, query, since, full, embedded) {key, LIMIT_SIZES, MEMBER(name), query, since, 0, {full, embedded}},
#define FLAG(key, name, query, since, bit, least) {key, LIMIT_FLAG, MEMBER(name), query, since, bit, {least, least}},
#define BYTES NUMBER
// clang-format on

const struct limit limit_table[] = {
#include "driver/limits.def"
    {0},
};

opencl_version parse_version(const char *text)
{
    if (!text || strncmp(text, "OpenCL ", strlen("OpenCL ")) != 0)
        return UNKNOWN_VERSION;
    const char *digits = text + strlen("OpenCL ");
    digits += strspn(digits, "C ");
    if (!isdigit((unsigned char)digits[0]) || digits[1] != '.' || !isdigit((unsigned char)digits[2]))
        return UNKNOWN_VERSION;
    return (unsigned)(digits[0] - '0') * 100 + (unsigned)(digits[2] - '0') * 10;
}

bool may_list(const char *words, const char *word)
{
    if (!words)
        return true;
    size_t length = strlen(word);
    for (const char *at = words; length && (at = strstr(at, word)); at += length) {
        if ((at == words || isspace((unsigned char)at[-1])) && (!at[length] || isspace((unsigned char)at[length])))
            return true;
    }
    return false;
}

struct limits limits_begin(opencl_version version)
{
    struct limits limits = {.version = version, .type = CL_DEVICE_TYPE_ALL};
    for (const struct limit *row = limit_table; row->key; row++)
        memset((char *)&limits + row->offset, UCHAR_MAX, row->size);
    limits.alignment_bits = limits.pitch_alignment = 0;
    limits.uneven_groups = version >= 200;
    return limits;
}

void limits_set(struct limits *limits, const struct limit *row, size_t index, uint64_t value)
{
    void *member = (char *)limits + row->offset;
    bool is_narrow = row->size == sizeof(cl_uint);
    if (row->kind == LIMIT_FLAG) {
        /* A cl_bool has one flag, and a bitfield several. */
        cl_bitfield others = is_narrow ? 0 : *(cl_bitfield *)member & ~row->bit;
        value = others | (value ? row->bit : 0);
    }
    if (row->kind == LIMIT_SIZES)
        ((size_t *)member)[index] = (size_t)value;
    else if (is_narrow)
        *(cl_uint *)member = value < UINT32_MAX ? (cl_uint)value : UINT32_MAX;
    else
        memcpy(member, &value, sizeof value);
}

size_t limit_length(const struct limit *row)
{
    return row->kind == LIMIT_SIZES ? row->size / sizeof(size_t) : 1;
}

const struct limit *limit_at(size_t offset)
{
    const struct limit *row = limit_table;
    while (row->key && offset - row->offset >= row->size)
        row++;
    return row;
}

uint64_t limits_get(const struct limits *limits, size_t offset)
{
    if (offset == offsetof(struct limits, alignment))
        return limits->alignment;
    const struct limit *row = limit_at(offset);
    const void *member = (const char *)limits + offset;
    return row->size / limit_length(row) == sizeof(cl_uint) ? *(const cl_uint *)member : *(const cl_ulong *)member;
}

void limits_end(struct limits *limits, const char *extensions)
{
    limits->alignment = limits->alignment_bits >= CHAR_BIT ? limits->alignment_bits / CHAR_BIT : 1;
    limits->extensions = extensions;
    limits->mipmaps = may_list(extensions, "cl_khr_mipmap_image");
    limits->spir = may_list(extensions, "cl_khr_spir");
    limits->immutable_memory = extensions && may_list(extensions, "cl_ext_immutable_memory_objects");
    /* With this one, each format has an alignment of its own. */
    if (may_list(extensions, "cl_ext_image_requirements_info"))
        limits->pitch_alignment = 0;
}

struct limits limits_of_device(cl_device_id device)
{
    char *version, *extensions;
    QUERY_STRING(version, driver.clGetDeviceInfo, device, CL_DEVICE_VERSION);
    QUERY_STRING(extensions, driver.clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS);
    struct limits limits = limits_begin(parse_version(version));
    for (const struct limit *row = limit_table; row->key; row++) {
        if (limits.version >= row->since)
            driver.clGetDeviceInfo(device, row->query, row->size, (char *)&limits + row->offset, NULL);
    }
    (void)QUERY(limits.type, driver.clGetDeviceInfo, device, CL_DEVICE_TYPE);
    if (limits.version >= 200)
        (void)QUERY(limits.system_usm, driver.clGetDeviceInfo, device, SYSTEM_USM_CAPABILITIES);
    const char *lasting = extensions ? intern(extensions) : NULL;
    limits_end(&limits, memory_ran_out() ? NULL : lasting);
    free(version);
    free(extensions);
    return limits;
}

void limits_loosen(struct limits *loosest, const struct limits *other)
{
    loosest->allocation = size_max(loosest->allocation, other->allocation);
    loosest->alignment = (cl_uint)size_min(loosest->alignment, other->alignment);
    loosest->pipe_packet = (cl_uint)size_max(loosest->pipe_packet, other->pipe_packet);
    loosest->images |= other->images;
    loosest->mipmaps |= other->mipmaps;
    loosest->spir |= other->spir;
    loosest->immutable_memory |= other->immutable_memory;
    loosest->system_usm |= other->system_usm;
    loosest->svm |= other->svm;
    loosest->image_buffer = size_max(loosest->image_buffer, other->image_buffer);
    loosest->image_array = size_max(loosest->image_array, other->image_array);
    for (size_t i = 0; i < LENGTH(other->image2d); i++)
        loosest->image2d[i] = size_max(loosest->image2d[i], other->image2d[i]);
    for (size_t i = 0; i < LENGTH(other->image3d); i++)
        loosest->image3d[i] = size_max(loosest->image3d[i], other->image3d[i]);
}
