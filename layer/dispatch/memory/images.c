/* Creating images, and asking which formats there are. */
#include "dispatch/handlers.h"
#include "dispatch/memory/buffers.h"
#include "instrument/memory.h"
#include "validate/api/image.h"
#include "validate/api/memory_flags.h"
#include "validate/api/pointer.h"
#include "validate/api/setup.h"

/* `whole` is what the image is a view of, or NULL. */
static void record_image(struct call *call, const struct image_request *request, struct memory *whole)
{
    struct allocation allocation = {0};
    if (!request->has_properties)
        instrument_fill_image(&allocation, call, request->flags, request->format, request->shape);
    struct memory *image = record_memory(call, request->shape->image_type, request->flags, 0, whole, request->host_ptr);
    instrument_new_memory(image, &allocation);
    if (image && image->image)
        image->image->has_mipmaps = request->shape->num_mip_levels > 1;
    /* Properties, an unknown buffer and vendors' flags can bring memory in from elsewhere. */
    if (image && (request->has_properties || (request->shape->buffer && !whole) ||
                  request->flags >= 2 * CL_MEM_KERNEL_READ_AND_WRITE))
        memory_mark_external(image);
}

static void forward_view(struct call *call, cl_image_desc shape, const struct memory *whole)
{
    struct sent_arguments sent = copy_arguments(call);
    shape.buffer = instrument_buffer_for_image(whole, shape.buffer);
    SENT(&sent, IMAGE_SHAPE) = &shape;
    forward_with(call, &sent);
}

void create_image(struct call *call, const cl_mem_properties *properties, cl_mem_flags flags,
                  const cl_image_format *format, const cl_image_desc *shape, void *host_ptr)
{
    struct property_list list = PROPERTY_LIST(properties);
    check_properties(call, &list);
    struct image_request request = {flags, format, shape, host_ptr, list.count > 0};
    struct memory *whole = check_image_request(call, &request);
    if (whole && !call->is_invalid)
        forward_view(call, *shape, whole);
    else
        forward(call);
    if (properties)
        explain_properties(call, &list, 0, 0);
    explain_image_request(call, &request);
    if (call->result && shape)
        record_image(call, &request, whole);
}

void create_image_2d(struct call *call, cl_mem_flags flags, const cl_image_format *format, size_t width, size_t height,
                     size_t row_pitch, void *host_ptr)
{
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D,
                           .image_width = width,
                           .image_height = height,
                           .image_row_pitch = row_pitch};
    create_image(call, NULL, flags, format, &shape, host_ptr);
}

void create_image_3d(struct call *call, cl_mem_flags flags, const cl_image_format *format, size_t width, size_t height,
                     size_t depth, size_t row_pitch, size_t slice_pitch, void *host_ptr)
{
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE3D,
                           .image_width = width,
                           .image_height = height,
                           .image_depth = depth,
                           .image_row_pitch = row_pitch,
                           .image_slice_pitch = slice_pitch};
    create_image(call, NULL, flags, format, &shape, host_ptr);
}

void get_image_info(struct call *call, const struct memory *image, cl_uint name, void *answer)
{
    if (forward_query(call, CL_IMAGE_FORMAT, CL_PIPE_PACKET_SIZE - 1) == CL_SUCCESS)
        instrument_correct_memory_info(image, name, answer);
}

void get_supported_image_formats(struct call *call, cl_mem_flags flags, cl_mem_object_type type, cl_uint capacity,
                                 cl_image_format *formats, cl_uint *count_ret)
{
    check_memory_flags(call, flags);
    check_image_type(call, type);
    if (formats)
        check_result_list(call, "image_formats", formats, capacity, count_ret);
    forward_listing(call, formats, capacity);
    explain_memory_flags(call, flags);
}
