/* Checks a new image's format, size and pitches, and explains why a driver refused it. */
#include "validate/api/image.h"

#include "base/sizes.h"
#include "base/text.h"
#include "call/finding.h"
#include "call/names.h"
#include "driver/driver.h"
#include "objects/context.h"
#include "validate/api/handle.h"
#include "validate/api/memory_flags.h"
#include "validate/api/not_offered.h"
#include "validate/api/pointer.h"
#include "validate/host/memory.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_FORMATS = 512 };

/* 0 for those of extensions. */
static size_t channel_count(cl_channel_order order)
{
    switch (order) {
    case CL_R:
    case CL_A:
    case CL_INTENSITY:
    case CL_LUMINANCE:
    case CL_DEPTH:
        return 1;
    case CL_RG:
    case CL_RA:
        return 2;
    case CL_sRGB:
        return 3;
    case CL_RGBA:
    case CL_BGRA:
    case CL_ARGB:
    case CL_ABGR:
    case CL_sRGBA:
    case CL_sBGRA:
        return 4;
    default:
        return 0;
    }
}

static size_t channel_size(cl_channel_type type)
{
    switch (type) {
    case CL_SNORM_INT8:
    case CL_UNORM_INT8:
    case CL_SIGNED_INT8:
    case CL_UNSIGNED_INT8:
        return 1;
    case CL_SNORM_INT16:
    case CL_UNORM_INT16:
    case CL_SIGNED_INT16:
    case CL_UNSIGNED_INT16:
    case CL_HALF_FLOAT:
        return 2;
    case CL_SIGNED_INT32:
    case CL_UNSIGNED_INT32:
    case CL_FLOAT:
        return 4;
    default:
        return 0;
    }
}

static size_t packed_size(cl_channel_type type)
{
    return type == CL_UNORM_SHORT_565 || type == CL_UNORM_SHORT_555 ? 2 : type == CL_UNORM_INT_101010 ? 4 : 0;
}

/* 0 if it is not known. */
static size_t pixel_size_of(const cl_image_format *format)
{
    cl_channel_type type = format->image_channel_data_type;
    return packed_size(type) ? packed_size(type) : channel_count(format->image_channel_order) * channel_size(type);
}

static struct finding *open_about_format(struct call *call, enum rule rule, const cl_image_format *format,
                                         const char *fault)
{
    struct finding *finding = finding_open(call, rule);
    call_mark_invalid(call);
    finding_message(finding, "the image format {%s, %s} %s", constant_name(format->image_channel_order).text,
                    constant_name(format->image_channel_data_type).text, fault);
    return finding;
}

static void report_format(struct call *call, const cl_image_format *format, const char *fault)
{
    finding_close(open_about_format(call, RULE_PARAM_IMAGE_FORMAT, format, fault));
}

/* Returns the size of a pixel, or 0 if it is not known. */
static size_t check_format(struct call *call, const cl_image_format *format)
{
    cl_channel_order order = format->image_channel_order;
    cl_channel_type type = format->image_channel_data_type;
    if (order < CL_R || type < CL_R || (order >= CL_SNORM_INT8 && order <= CL_FLOAT) ||
        (type <= CL_ABGR && type >= CL_R))
        report_format(call, format, "is not a channel order and a channel type");
    else if (packed_size(type) && order != CL_RGB && order != CL_RGBx)
        report_format(call, format, "has a packed type, which needs CL_RGB or CL_RGBx");
    else
        return pixel_size_of(format);
    return 0;
}

bool check_image_type(struct call *call, cl_mem_object_type type)
{
    if (type >= CL_MEM_OBJECT_IMAGE2D && type <= CL_MEM_OBJECT_IMAGE1D_BUFFER)
        return true;
    REPORT(call, RULE_PARAM_IMAGE_SHAPE, "image_type is %s, which is no type of image", constant_name(type).text);
    return false;
}

/* Width, rows and slices. The layers of an array are slices here, because image_slice_pitch is what parts them. */
struct dimensions {
    size_t extent[3], limit[3];
    const char *names[3];
};

static struct dimensions dimensions_of(const cl_image_desc *shape, const struct limits *limits)
{
    struct dimensions result = {
        {shape->image_width, 1, 1}, {limits->image2d[0], 1, 1}, {"width", "height", "array_size"}};
    cl_mem_object_type type = shape->image_type;
    if (type == CL_MEM_OBJECT_IMAGE3D)
        return (struct dimensions){{shape->image_width, shape->image_height, shape->image_depth},
                                   {limits->image3d[0], limits->image3d[1], limits->image3d[2]},
                                   {"width", "height", "depth"}};
    if (type == CL_MEM_OBJECT_IMAGE1D_BUFFER)
        result.limit[0] = limits->image_buffer;
    if (type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY) {
        result.extent[1] = shape->image_height;
        result.limit[1] = limits->image2d[1];
    }
    if (type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY) {
        result.extent[2] = shape->image_array_size;
        result.limit[2] = limits->image_array;
    }
    return result;
}

static bool check_dimensions(struct call *call, const struct dimensions *dimensions)
{
    for (size_t i = 0; i < LENGTH(dimensions->extent); i++) {
        size_t extent = dimensions->extent[i];
        if (!extent || extent > dimensions->limit[i]) {
            bool suits_no_device = !extent || extent > INT32_MAX;
            REPORT_REFUSAL(
                call, suits_no_device ? RULE_PARAM_IMAGE_SHAPE : unless_probing(call, RULE_PARAM_IMAGE_SHAPE),
                "image_%s is %zu, but must be from 1 to %zu", dimensions->names[i], extent, dimensions->limit[i]);
            return false;
        }
    }
    return true;
}

/* Returns how many bytes the pixels span, or 0 if the pitches are wrong. */
static size_t check_layout(struct call *call, const cl_image_desc *shape, const size_t extent[3], size_t pixel_size,
                           bool has_data)
{
    size_t row = size_multiply(extent[0], pixel_size),
           row_pitch = shape->image_row_pitch ? shape->image_row_pitch : row;
    size_t slice = size_multiply(row_pitch, extent[1]), slice_pitch = extent[2] > 1 ? shape->image_slice_pitch : 0;
    if (!has_data && (shape->image_row_pitch || slice_pitch))
        REPORT(call, RULE_PARAM_PITCH, "the image has a pitch of %zu, but with no host_ptr its pitches must be 0",
               shape->image_row_pitch ? shape->image_row_pitch : slice_pitch);
    else if (row_pitch < row || row_pitch % pixel_size)
        REPORT(call, RULE_PARAM_PITCH, "image_row_pitch is %zu, but must be at least %zu and a multiple of %zu",
               row_pitch, row, pixel_size);
    else if (slice_pitch && (slice_pitch < slice || slice_pitch % row_pitch))
        REPORT(call, RULE_PARAM_PITCH, "image_slice_pitch is %zu, but must be at least %zu and a multiple of %zu",
               slice_pitch, slice, row_pitch);
    else
        return box_end(&(struct box){0, row, extent[1], extent[2], row_pitch, slice_pitch ? slice_pitch : slice});
    return 0;
}

static void check_pitch_alignment(struct call *call, const cl_image_desc *shape, size_t pixel_size)
{
    size_t pitch = shape->image_row_pitch ? shape->image_row_pitch / pixel_size : shape->image_width;
    for (size_t i = 0; i < call->context->device_count && !call->is_invalid; i++) {
        cl_uint alignment = call->context->devices[i]->limits.pitch_alignment;
        if (alignment && pitch % alignment)
            REPORT_REFUSAL(
                call, unless_probing(call, RULE_PARAM_PITCH),
                "the image's rows are %zu pixels apart in its buffer, but CL_DEVICE_IMAGE_PITCH_ALIGNMENT is %u", pitch,
                alignment);
    }
}

static void check_levels_and_samples(struct call *call, const cl_image_desc *shape)
{
    if (shape->num_samples)
        REPORT(call, RULE_PARAM_IMAGE_SHAPE, "num_samples is %u, but must be 0", shape->num_samples);
    else if (shape->num_mip_levels && !call->context->loosest.mipmaps)
        REPORT_REFUSAL(call, unless_probing(call, RULE_PARAM_IMAGE_SHAPE),
                       "num_mip_levels is %u, but must be 0 without cl_khr_mipmap_image", shape->num_mip_levels);
}

static void check_storage(struct call *call, const struct image_request *request, const struct memory *whole,
                          size_t size)
{
    if (request->host_ptr && host_pointer_has_contents(request->flags))
        check_host_transfer(call,
                            &(struct host_transfer){.name = "host_ptr", .pointer = request->host_ptr, .size = size});
    if (!whole || whole->type != CL_MEM_OBJECT_BUFFER || size <= whole->size)
        return;
    struct finding *finding = finding_open(call, RULE_RANGE_OUT_OF_BOUNDS);
    finding_message(finding, "the image needs %zu bytes, but its buffer has %zu bytes", size, whole->size);
    relate_object(finding, &whole->object);
    finding_close(finding);
}

/* Imported memory may bring its own format and shape. */
static void check_omission(struct call *call, const struct image_request *request)
{
    if (!request->has_properties || request->format || request->shape)
        check_not_null(call, request->format ? "image_desc" : "image_format", NULL);
}

struct memory *check_image_request(struct call *call, const struct image_request *request)
{
    const cl_image_desc *shape = request->shape;
    check_memory_flags(call, request->flags);
    check_host_pointer(call, request->flags, request->host_ptr);
    if (!request->format || !shape) {
        check_omission(call, request);
        return NULL;
    }
    if (!check_array(call, "image_format", request->format, 1, sizeof *request->format) ||
        !check_array(call, "image_desc", shape, 1, sizeof *shape))
        return NULL;
    size_t pixel_size = check_format(call, request->format);
    if (!check_image_type(call, shape->image_type))
        return NULL;

    bool is_view = shape->buffer || shape->image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER;
    struct memory *whole =
        is_view ? check_handle_or(call, "image_desc->buffer", shape->buffer, OBJECT_MEMORY, CL_INVALID_IMAGE_DESCRIPTOR)
                : NULL;
    if (whole && whole->type != CL_MEM_OBJECT_BUFFER && shape->image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER)
        REPORT(call, RULE_HANDLE_WRONG_KIND, "image_desc->buffer of %s is %s %s, not a buffer", call->api,
               article(memory_name(whole)), memory_name(whole));
    else if (whole)
        check_view_flags(call, request->flags, whole);
    else if (!is_view && !request->has_properties)
        check_immutable_contents(call, request->flags);
    /* The shape of a plane of another image is implied. */
    if (!call->context || call->is_invalid || (whole && memory_is_image(whole)))
        return whole;
    if (!call->context->loosest.images) {
        REPORT_NOT_OFFERED(call, "no device of the context supports images");
        return whole;
    }
    check_levels_and_samples(call, shape);
    struct dimensions dimensions = dimensions_of(shape, &call->context->loosest);
    if (check_dimensions(call, &dimensions) && pixel_size) {
        bool has_data = request->host_ptr || is_view || request->has_properties;
        size_t size = check_layout(call, shape, dimensions.extent, pixel_size, has_data);
        if (size && whole && shape->image_type == CL_MEM_OBJECT_IMAGE2D)
            check_pitch_alignment(call, shape, pixel_size);
        if (size)
            check_storage(call, request, whole, size);
    }
    return whole;
}

/* Says nothing if the driver lists the format. Otherwise it names the orders that it has with that channel type. */
static void explain_by_supported_formats(struct call *call, const struct image_request *request)
{
    cl_image_format formats[MAX_FORMATS], wanted = *request->format;
    cl_uint count = 0;
    if (driver.clGetSupportedImageFormats(LOAD(call->context->object.handle), request->flags,
                                          request->shape->image_type, MAX_FORMATS, formats, &count) != CL_SUCCESS ||
        count > MAX_FORMATS)
        return;
    for (cl_uint i = 0; i < count; i++) {
        if (memcmp(&formats[i], &wanted, sizeof wanted) == 0)
            return;
    }
    struct finding *finding = open_about_format(call, RULE_PARAM_NOT_OFFERED, &wanted,
                                                "is not supported for these flags and this type of image");
    if (!finding)
        return;
    struct text orders = {0};
    for (cl_uint i = 0; i < count; i++) {
        if (formats[i].image_channel_data_type == wanted.image_channel_data_type)
            text_printf(&orders, "%s%s", orders.length ? ", " : "", constant_name(formats[i].image_channel_order).text);
    }
    if (orders.length)
        finding_note(finding, "with that channel type there are %s", orders.bytes);
    text_free(&orders);
    finding_close(finding);
}

static void explain_shape(struct call *call, const struct image_request *request)
{
    const cl_image_desc *shape = request->shape;
    const struct limits *limits = &call->context->loosest;
    const struct dimensions dimensions = dimensions_of(shape, limits);
    size_t size = pixel_size_of(request->format);
    for (size_t i = 0; i < LENGTH(dimensions.extent); i++)
        size = size_multiply(size, dimensions.extent[i]);
    if (shape->buffer && (call->status == CL_INVALID_OPERATION || call->status == CL_INVALID_IMAGE_DESCRIPTOR))
        REPORT_NOT_OFFERED(call, "the driver cannot make this %s of image_desc->buffer",
                           constant_name(shape->image_type).text);
    else if (size > limits->allocation)
        REPORT_REFUSAL(call, unless_probing(call, RULE_PARAM_SIZE),
                       "the image needs %zu bytes, but CL_DEVICE_MAX_MEM_ALLOC_SIZE is %" PRIu64, size,
                       (uint64_t)limits->allocation);
    else if (call->status == CL_INVALID_IMAGE_SIZE)
        REPORT_REFUSAL(call, unless_probing(call, RULE_PARAM_IMAGE_SHAPE), "the driver does not take a %s of %s pixels",
                       constant_name(shape->image_type).text,
                       extent_name(dimensions.extent, LENGTH(dimensions.extent)).text);
    else if (shape->image_slice_pitch && !request->host_ptr && call->status == CL_INVALID_VALUE)
        REPORT(call, RULE_PARAM_PITCH, "image_slice_pitch is %zu, but with no host_ptr it must be 0",
               shape->image_slice_pitch);
}

void explain_image_request(struct call *call, const struct image_request *request)
{
    explain_memory_flags(call, request->flags);
    if (call->status == CL_SUCCESS || call->explained || !request->format || !request->shape)
        return;
    bool is_invalid = call->status == CL_INVALID_IMAGE_FORMAT_DESCRIPTOR;
    /* PoCL answers an unsupported format with CL_INVALID_OPERATION. */
    if (call->context && (call->status == CL_IMAGE_FORMAT_NOT_SUPPORTED || call->status == CL_INVALID_OPERATION))
        explain_by_supported_formats(call, request);
    if (call->explained)
        return;
    if (call->status == CL_IMAGE_FORMAT_NOT_SUPPORTED)
        finding_close(
            open_about_format(call, RULE_PARAM_NOT_OFFERED, request->format, "is not supported for this image"));
    else if (is_invalid && request->shape->buffer)
        report_format(call, request->format, "does not suit the layout or the alignment of image_desc->buffer");
    else if (is_invalid) /* it may be one of an extension, or of a later version */
        finding_close(open_about_format(call, unless_probing(call, RULE_PARAM_IMAGE_FORMAT), request->format,
                                        "is not one that the driver knows"));
    else if (call->context)
        explain_shape(call, request);
}

void check_same_image_format(struct call *call, const struct memory *source, const struct memory *destination)
{
    if (!source || !destination || !source->image || !destination->image)
        return;
    const cl_image_format *from = &source->image->format, *to = &destination->image->format;
    if (from->image_channel_order != to->image_channel_order ||
        from->image_channel_data_type != to->image_channel_data_type)
        REPORT(call, RULE_PARAM_IMAGE_FORMAT, "the source has the format {%s, %s}, but the destination has {%s, %s}",
               constant_name(from->image_channel_order).text, constant_name(from->image_channel_data_type).text,
               constant_name(to->image_channel_order).text, constant_name(to->image_channel_data_type).text);
}
