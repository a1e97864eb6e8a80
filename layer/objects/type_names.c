/* The table of OpenCL C's built-in types. */
#include "objects/type_names.h"

#include "base/macros.h"

#include <string.h>

static const uint8_t lane_counts[] = {1, 2, 3, 4, 8, 16};

#define NUMBERS(name, class, size)                                       \
    {                                                                    \
        {#name, #name "2", #name "3", #name "4", #name "8", #name "16"}, \
        {                                                                \
            class, size                                                  \
        }                                                                \
    }

static const struct {
    const char *names[LENGTH(lane_counts)];
    struct number_type number;
} numbers[] = {
    NUMBERS(char, NUMBER_INTEGER, 1),   NUMBERS(uchar, NUMBER_INTEGER, 1), NUMBERS(short, NUMBER_INTEGER, 2),
    NUMBERS(ushort, NUMBER_INTEGER, 2), NUMBERS(int, NUMBER_INTEGER, 4),   NUMBERS(uint, NUMBER_INTEGER, 4),
    NUMBERS(long, NUMBER_INTEGER, 8),   NUMBERS(ulong, NUMBER_INTEGER, 8), NUMBERS(half, NUMBER_FLOAT, 2),
    NUMBERS(float, NUMBER_FLOAT, 4),    NUMBERS(double, NUMBER_FLOAT, 8),
};

#define IMAGE(type_name, type)                                                          \
    {                                                                                   \
        .kind = PARAMETER_IMAGE, .name = #type_name, .image_type = CL_MEM_OBJECT_##type \
    }

static const struct device_type opaque_types[] = {
    {.kind = PARAMETER_SAMPLER, .name = "sampler_t"},
    {.kind = PARAMETER_QUEUE, .name = "queue_t"},
    IMAGE(image1d_t, IMAGE1D),
    IMAGE(image1d_array_t, IMAGE1D_ARRAY),
    IMAGE(image1d_buffer_t, IMAGE1D_BUFFER),
    IMAGE(image2d_t, IMAGE2D),
    IMAGE(image2d_array_t, IMAGE2D_ARRAY),
    IMAGE(image3d_t, IMAGE3D),
    IMAGE(image2d_depth_t, IMAGE2D),
    IMAGE(image2d_array_depth_t, IMAGE2D_ARRAY),
};

enum { NUMBER_COUNT = LENGTH(numbers) * LENGTH(lane_counts) };

static struct device_type builtin_type(unsigned number)
{
    if (number >= NUMBER_COUNT)
        return opaque_types[number - NUMBER_COUNT];
    size_t row = number / LENGTH(lane_counts), column = number % LENGTH(lane_counts);
    uint8_t lanes = lane_counts[column];
    return (struct device_type){.kind = PARAMETER_VALUE,
                                .size = (size_t)numbers[row].number.size * (lanes == 3 ? 4 : lanes),
                                .number = numbers[row].number,
                                .lanes = lanes,
                                .name = numbers[row].names[column]};
}

static const char *skip(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : text;
}

struct device_type type_by_name(const char *name)
{
    /* Old compilers write "unsigned int" for uint. */
    const char *bare = skip(name, "unsigned ");
    for (unsigned number = 0; number < NUMBER_COUNT + LENGTH(opaque_types); number++) {
        struct device_type type = builtin_type(number);
        if ((bare == name || type.name[0] == 'u') && strcmp(type.name + (bare != name), bare) == 0)
            return type;
    }
    return (struct device_type){0};
}
