/* Asks for the formats of each type of image and each kind of access, and joins the answers by format. */
#include "system/image_formats.h"

#include "base/allocate.h"
#include "call/names.h"
#include "json.h"
#include "message.h"
#include "system/opencl.h"
#include "target/target.h"

#include <string.h>

static json_t *entry_for(json_t *list, cl_image_format format)
{
    struct name order = constant_name(format.image_channel_order), type = constant_name(format.image_channel_data_type);
    size_t i;
    json_t *entry;
    json_array_foreach (list, i, entry) {
        if (strcmp(member_string(entry, "order"), order.text) == 0 &&
            strcmp(member_string(entry, "type"), type.text) == 0)
            return entry;
    }
    entry = checked(json_pack("{ssss}", "order", order.text, "type", type.text));
    json_array_append_new(list, entry);
    return entry;
}

static void add_formats(json_t *list, cl_context context, const struct image_word *access,
                        const struct image_word *shape)
{
    cl_mem_object_type type = (cl_mem_object_type)shape->value;
    cl_uint count = 0;
    if (driver.clGetSupportedImageFormats(context, access->value, type, 0, NULL, &count) != CL_SUCCESS || !count)
        return;
    cl_image_format *formats = checked(allocate(count, sizeof *formats));
    if (driver.clGetSupportedImageFormats(context, access->value, type, count, formats, NULL) != CL_SUCCESS)
        count = 0;
    for (cl_uint i = 0; i < count; i++) {
        json_t *entry = entry_for(list, formats[i]);
        const char *shapes = member_string(entry, access->word);
        json_object_set_new(entry, access->word,
                            shapes ? json_sprintf("%s %s", shapes, shape->word) : json_string(shape->word));
    }
    free(formats);
}

json_t *describe_image_formats(cl_device_id device)
{
    cl_context context = driver.clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    if (!context)
        return NULL;
    json_t *list = json_array();
    for (const struct image_word *access = image_access_words; access->word; access++) {
        for (const struct image_word *shape = image_type_words; shape->word; shape++)
            add_formats(list, context, access, shape);
    }
    driver.clReleaseContext(context);
    return list;
}
