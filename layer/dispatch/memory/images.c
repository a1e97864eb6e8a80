/* Creating images. */
#include "dispatch/areas.h"
#include "dispatch/memory/buffers.h"
#include "instrument/memory.h"
#include "validate/api/image.h"
#include "validate/api/memory_flags.h"
#include "validate/api/pointer.h"
#include "validate/api/setup.h"

static struct memory *check_request(struct call *call, cl_context context, const struct image_request *request)
{
    CHECK(call, context);
    return check_image_request(call, request);
}

static cl_mem end_request(struct call *call, const struct image_request *request, struct memory *whole,
                          cl_int *errcode_ret)
{
    explain_image_request(call, request);
    if (!call->result || !request->shape)
        return call_end_create(call, OBJECT_MEMORY, errcode_ret);
    struct allocation allocation = {0};
    if (!request->has_properties)
        instrument_fill_image(&allocation, call, request->flags, request->format, request->shape);
    struct memory *image = record_memory(call, request->shape->image_type, request->flags, 0, whole, request->host_ptr);
    instrument_new_memory(image, &allocation);
    if (image && image->image)
        image->image->has_mipmaps = request->shape->num_mip_levels > 1;
    if (image && (request->has_properties || (request->shape->buffer && !whole) ||
                  request->flags >= 2 * CL_MEM_KERNEL_READ_AND_WRITE))
        STORE(image->root->is_written, true);
    return call_end_create(call, OBJECT_MEMORY, errcode_ret);
}

static cl_mem CL_API_CALL create_image(cl_context context, cl_mem_flags flags, const cl_image_format *image_format,
                                       const cl_image_desc *image_desc, void *host_ptr, cl_int *errcode_ret)
{
    struct call call = CALL(clCreateImage);
    struct image_request request = {flags, image_format, image_desc, host_ptr, false};
    struct memory *whole = check_request(&call, context, &request);
    FORWARD_CREATE(&call, clCreateImage, context, flags, image_format, image_desc, host_ptr);
    return end_request(&call, &request, whole, errcode_ret);
}

static cl_mem CL_API_CALL create_image_with_properties(cl_context context, const cl_mem_properties *properties,
                                                       cl_mem_flags flags, const cl_image_format *image_format,
                                                       const cl_image_desc *image_desc, void *host_ptr,
                                                       cl_int *errcode_ret)
{
    struct call call = CALL(clCreateImageWithProperties);
    struct property_list list = PROPERTY_LIST(properties);
    check_properties(&call, &list);
    struct image_request request = {flags, image_format, image_desc, host_ptr, list.count > 0};
    struct memory *whole = check_request(&call, context, &request);
    FORWARD_CREATE(&call, clCreateImageWithProperties, context, properties, flags, image_format, image_desc, host_ptr);
    explain_properties(&call, &list, 0, 0);
    return end_request(&call, &request, whole, errcode_ret);
}

static cl_mem CL_API_CALL create_image_2d(cl_context context, cl_mem_flags flags, const cl_image_format *image_format,
                                          size_t width, size_t height, size_t row_pitch, void *host_ptr,
                                          cl_int *errcode_ret)
{
    struct call call = CALL(clCreateImage2D);
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D,
                           .image_width = width,
                           .image_height = height,
                           .image_row_pitch = row_pitch};
    struct image_request request = {flags, image_format, &shape, host_ptr, false};
    check_request(&call, context, &request);
    FORWARD_CREATE(&call, clCreateImage2D, context, flags, image_format, width, height, row_pitch, host_ptr);
    return end_request(&call, &request, NULL, errcode_ret);
}

static cl_mem CL_API_CALL create_image_3d(cl_context context, cl_mem_flags flags, const cl_image_format *image_format,
                                          size_t width, size_t height, size_t depth, size_t row_pitch,
                                          size_t slice_pitch, void *host_ptr, cl_int *errcode_ret)
{
    struct call call = CALL(clCreateImage3D);
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE3D,
                           .image_width = width,
                           .image_height = height,
                           .image_depth = depth,
                           .image_row_pitch = row_pitch,
                           .image_slice_pitch = slice_pitch};
    struct image_request request = {flags, image_format, &shape, host_ptr, false};
    check_request(&call, context, &request);
    FORWARD_CREATE(&call, clCreateImage3D, context, flags, image_format, width, height, depth, row_pitch, slice_pitch,
                   host_ptr);
    return end_request(&call, &request, NULL, errcode_ret);
}

static cl_int CL_API_CALL get_supported_image_formats(cl_context context, cl_mem_flags flags,
                                                      cl_mem_object_type image_type, cl_uint num_entries,
                                                      cl_image_format *image_formats, cl_uint *num_image_formats)
{
    struct call call = CALL(clGetSupportedImageFormats);
    CHECK(&call, context);
    check_memory_flags(&call, flags);
    check_image_type(&call, image_type);
    if (image_formats)
        check_result_list(&call, "image_formats", image_formats, num_entries, num_image_formats);
    FORWARD(&call, clGetSupportedImageFormats, context, flags, image_type, num_entries, image_formats,
            num_image_formats);
    explain_memory_flags(&call, flags);
    return call_end(&call);
}

void install_images(cl_icd_dispatch *table)
{
    table->clCreateImage = create_image;
    table->clCreateImageWithProperties = create_image_with_properties;
    table->clCreateImage2D = create_image_2d;
    table->clCreateImage3D = create_image_3d;
    table->clGetSupportedImageFormats = get_supported_image_formats;
}
