/* Images. */
#include "driver.h"

static const struct part {
    cl_uint name;
    size_t size;
} orders[] = {{CL_R, 1}, {CL_RG, 2}, {CL_RGBA, 4}, {CL_BGRA, 4}},
  channels[] = {{CL_UNORM_INT8, 1},   {CL_UNSIGNED_INT8, 1},  {CL_UNORM_INT16, 2}, {CL_HALF_FLOAT, 2},
                {CL_SIGNED_INT32, 4}, {CL_UNSIGNED_INT32, 4}, {CL_FLOAT, 4}};

static size_t size_of(const struct part *parts, size_t count, cl_uint name)
{
    for (size_t i = 0; i < count; i++) {
        if (parts[i].name == name)
            return parts[i].size;
    }
    return 0;
}

bool is_image(cl_mem memory)
{
    return is(memory, MEMORY) && memory->type != CL_MEM_OBJECT_BUFFER && memory->type != CL_MEM_OBJECT_PIPE;
}

static cl_int find_extent(const cl_image_desc *shape, size_t extent[3])
{
    if (!shape || shape->image_type < CL_MEM_OBJECT_IMAGE2D || shape->image_type > CL_MEM_OBJECT_IMAGE1D_BUFFER)
        return CL_INVALID_IMAGE_DESCRIPTOR;
    cl_mem_object_type type = shape->image_type;
    extent[0] = shape->image_width;
    extent[1] = type < CL_MEM_OBJECT_IMAGE1D ? shape->image_height : 1;
    extent[2] = type == CL_MEM_OBJECT_IMAGE3D ? shape->image_depth : 1;
    if (type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY)
        extent[type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? 1 : 2] = shape->image_array_size;
    for (int axis = 0; axis < 3; axis++) {
        if (extent[axis] == 0 || extent[axis] > MAX_IMAGE_SIDE)
            return CL_INVALID_IMAGE_SIZE;
    }
    return CL_SUCCESS;
}

cl_mem clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format *format, const cl_image_desc *shape,
                     void *host, cl_int *status)
{
    size_t extent[3];
    cl_int error = format ? find_extent(shape, extent) : CL_INVALID_IMAGE_FORMAT_DESCRIPTOR;
    if (error)
        return refuse(status, error);
    size_t element = size_of(orders, LENGTH(orders), format->image_channel_order) *
                     size_of(channels, LENGTH(channels), format->image_channel_data_type);
    if (element == 0)
        return refuse(status, CL_IMAGE_FORMAT_NOT_SUPPORTED);
    size_t row = size_max(shape->image_row_pitch, extent[0] * element);
    size_t slice = size_multiply(row, extent[1]);
    if (extent[2] > 1)
        slice = size_max(slice, shape->image_slice_pitch);
    cl_buffer_region whole = {0, size_multiply(slice, extent[2])};
    if (shape->buffer && !is(shape->buffer, MEMORY))
        return refuse(status, CL_INVALID_IMAGE_DESCRIPTOR);
    cl_mem image = shape->buffer ? memory_view(shape->buffer, shape->image_type, flags, whole, status)
                                 : memory_create(context, shape->image_type, flags, whole.size, host, status);
    if (image) {
        image->format = *format;
        image->element = element;
        image->row_pitch = row;
        image->slice_pitch = slice;
        memcpy(image->extent, extent, sizeof extent);
    }
    return image;
}

cl_mem clCreateImageWithProperties(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags,
                                   const cl_image_format *format, const cl_image_desc *shape, void *host,
                                   cl_int *status)
{
    return clCreateImage(context, flags, format, shape, host, status);
}

cl_mem clCreateImage2D(cl_context context, cl_mem_flags flags, const cl_image_format *format, size_t width,
                       size_t height, size_t row_pitch, void *host, cl_int *status)
{
    cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, width, height, .image_row_pitch = row_pitch};
    return clCreateImage(context, flags, format, &shape, host, status);
}

cl_mem clCreateImage3D(cl_context context, cl_mem_flags flags, const cl_image_format *format, size_t width,
                       size_t height, size_t depth, size_t row_pitch, size_t slice_pitch, void *host, cl_int *status)
{
    cl_image_desc shape = {CL_MEM_OBJECT_IMAGE3D, width, height, depth, .image_row_pitch = row_pitch, slice_pitch};
    return clCreateImage(context, flags, format, &shape, host, status);
}

cl_int clGetSupportedImageFormats(cl_context context, cl_mem_flags flags, cl_mem_object_type type, cl_uint capacity,
                                  cl_image_format *formats, cl_uint *count)
{
    const cl_uint total = LENGTH(orders) * LENGTH(channels);
    if (!is(context, CONTEXT))
        return CONTEXT;
    if (formats && capacity == 0)
        return CL_INVALID_VALUE;
    for (cl_uint i = 0; formats && i < total && i < capacity; i++)
        formats[i] = (cl_image_format){orders[i / LENGTH(channels)].name, channels[i % LENGTH(channels)].name};
    if (count)
        *count = total;
    return CL_SUCCESS;
}

cl_int clGetImageInfo(cl_mem image, QUERY)
{
    if (!is_image(image))
        return MEMORY;
    cl_mem_object_type type = image->type;
    bool is_array = type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
    size_t slice_pitch = type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? image->row_pitch : image->slice_pitch;
    const struct answer answers[] = {
        {CL_IMAGE_FORMAT, sizeof image->format, &image->format},
        VALUE(CL_IMAGE_ELEMENT_SIZE, size_t, image->element),
        VALUE(CL_IMAGE_ROW_PITCH, size_t, image->row_pitch),
        VALUE(CL_IMAGE_SLICE_PITCH, size_t, is_array || type == CL_MEM_OBJECT_IMAGE3D ? slice_pitch : 0),
        VALUE(CL_IMAGE_WIDTH, size_t, image->extent[0]),
        VALUE(CL_IMAGE_HEIGHT, size_t, type < CL_MEM_OBJECT_IMAGE1D ? image->extent[1] : 0),
        VALUE(CL_IMAGE_DEPTH, size_t, type == CL_MEM_OBJECT_IMAGE3D ? image->extent[2] : 0),
        VALUE(CL_IMAGE_ARRAY_SIZE, size_t, is_array ? image->extent[type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? 1 : 2] : 0),
        VALUE(CL_IMAGE_BUFFER, cl_mem, is_buffer(image->object.parent) ? image->object.parent : NULL),
        VALUE(CL_IMAGE_NUM_MIP_LEVELS, cl_uint, 0),
        VALUE(CL_IMAGE_NUM_SAMPLES, cl_uint, 0),
    };
    return REPLY(answers);
}
