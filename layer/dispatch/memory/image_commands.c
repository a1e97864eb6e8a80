#include "dispatch/areas.h"
#include "dispatch/command.h"
#include "validate/api/image.h"
#include "validate/api/pointer.h"
#include "validate/sync/map.h"

/* Reading and writing an image differ only in direction. */
#define TRANSFER_IMAGE(name, function, pointer_type, image_use, host_use)                                        \
    static cl_int CL_API_CALL name(cl_command_queue queue, cl_mem image, cl_bool blocking, const size_t *origin, \
                                   const size_t *region, size_t row_pitch, size_t slice_pitch, pointer_type ptr, \
                                   WAIT_PARAMETERS)                                                              \
    {                                                                                                            \
        struct command command;                                                                                  \
        command_begin(&command, CALL(function), queue, blocking, WAIT_ARGUMENTS);                                \
        struct memory *memory = command_uses_image(&command, "image", image, origin, region, image_use);         \
        struct box on_host = check_image_on_host(&command, memory, region, row_pitch, slice_pitch);              \
        command_uses_pointer(&command, "ptr", ptr, on_host, host_use);                                           \
        command_validate(&command);                                                                              \
        FORWARD(&command.call, function, queue, image, blocking, origin, region, row_pitch, slice_pitch, ptr,    \
                num_waits, waits, command.event);                                                                \
        return command_record(&command);                                                                         \
    }

TRANSFER_IMAGE(enqueue_read_image, clEnqueueReadImage, void *, USE_READ, USE_WRITE)
TRANSFER_IMAGE(enqueue_write_image, clEnqueueWriteImage, const void *, USE_WRITE, USE_READ)

static cl_int CL_API_CALL enqueue_copy_image(cl_command_queue queue, cl_mem src_image, cl_mem dst_image,
                                             const size_t *src_origin, const size_t *dst_origin, const size_t *region,
                                             WAIT_PARAMETERS)
{
    struct command command;
    command_begin(&command, CALL(clEnqueueCopyImage), queue, CL_FALSE, WAIT_ARGUMENTS);
    command.kind = COMMAND_COPY;
    struct memory *source = command_uses_image(&command, "src_image", src_image, src_origin, region, USE_READ);
    struct memory *destination = command_uses_image(&command, "dst_image", dst_image, dst_origin, region, USE_WRITE);
    check_same_image_format(&command.call, source, destination);
    command_validate(&command);
    FORWARD(&command.call, clEnqueueCopyImage, queue, src_image, dst_image, src_origin, dst_origin, region, num_waits,
            waits, command.event);
    return command_record(&command);
}

static cl_int CL_API_CALL enqueue_copy_image_to_buffer(cl_command_queue queue, cl_mem src_image, cl_mem dst_buffer,
                                                       const size_t *src_origin, const size_t *region,
                                                       size_t dst_offset, WAIT_PARAMETERS)
{
    struct command command;
    command_begin(&command, CALL(clEnqueueCopyImageToBuffer), queue, CL_FALSE, WAIT_ARGUMENTS);
    command.kind = COMMAND_COPY;
    struct memory *image = command_uses_image(&command, "src_image", src_image, src_origin, region, USE_READ);
    command_uses_buffer(&command, "dst_buffer", dst_buffer,
                        box_of_range(dst_offset, packed_image_size(&command, image, region)), USE_WRITE);
    command_validate(&command);
    FORWARD(&command.call, clEnqueueCopyImageToBuffer, queue, src_image, dst_buffer, src_origin, region, dst_offset,
            num_waits, waits, command.event);
    return command_record(&command);
}

static cl_int CL_API_CALL enqueue_copy_buffer_to_image(cl_command_queue queue, cl_mem src_buffer, cl_mem dst_image,
                                                       size_t src_offset, const size_t *dst_origin,
                                                       const size_t *region, WAIT_PARAMETERS)
{
    struct command command;
    command_begin(&command, CALL(clEnqueueCopyBufferToImage), queue, CL_FALSE, WAIT_ARGUMENTS);
    command.kind = COMMAND_COPY;
    struct memory *image = command_uses_image(&command, "dst_image", dst_image, dst_origin, region, USE_WRITE);
    command_uses_buffer(&command, "src_buffer", src_buffer,
                        box_of_range(src_offset, packed_image_size(&command, image, region)), USE_READ);
    command_validate(&command);
    FORWARD(&command.call, clEnqueueCopyBufferToImage, queue, src_buffer, dst_image, src_offset, dst_origin, region,
            num_waits, waits, command.event);
    return command_record(&command);
}

static cl_int CL_API_CALL enqueue_fill_image(cl_command_queue queue, cl_mem image, const void *fill_color,
                                             const size_t *origin, const size_t *region, WAIT_PARAMETERS)
{
    struct command command;
    command_begin(&command, CALL(clEnqueueFillImage), queue, CL_FALSE, WAIT_ARGUMENTS);
    struct memory *memory = command_uses_image(&command, "image", image, origin, region, USE_WRITE);
    bool has_four_channels = memory && memory->image && memory->image->format.image_channel_order != CL_DEPTH;
    check_array(&command.call, "fill_color", fill_color, has_four_channels ? 4 : 1, sizeof(cl_float));
    command_validate(&command);
    FORWARD(&command.call, clEnqueueFillImage, queue, image, fill_color, origin, region, num_waits, waits,
            command.event);
    return command_record(&command);
}

static bool has_slices(const struct memory *image)
{
    return image && (image->type == CL_MEM_OBJECT_IMAGE3D || image->type == CL_MEM_OBJECT_IMAGE2D_ARRAY ||
                     image->type == CL_MEM_OBJECT_IMAGE1D_ARRAY);
}

static void *CL_API_CALL enqueue_map_image(cl_command_queue queue, cl_mem image, cl_bool blocking,
                                           cl_map_flags map_flags, const size_t *origin, const size_t *region,
                                           size_t *row_pitch, size_t *slice_pitch, WAIT_PARAMETERS, cl_int *errcode_ret)
{
    struct command command;
    command_begin(&command, CALL(clEnqueueMapImage), queue, blocking, WAIT_ARGUMENTS);
    struct memory *memory =
        command_uses_image(&command, "image", image, origin, region, command_maps(&command, map_flags));
    check_host_may_map(&command.call, memory, map_flags);
    check_array(&command.call, "image_row_pitch", row_pitch, 1, sizeof *row_pitch);
    if (has_slices(memory))
        check_array(&command.call, "image_slice_pitch", slice_pitch, 1, sizeof *slice_pitch);
    command_validate(&command);
    void *pointer = FORWARD_CREATE(&command.call, clEnqueueMapImage, queue, image, blocking, map_flags, origin, region,
                                   row_pitch, slice_pitch, num_waits, waits, command.event);
    if (command.call.status == CL_SUCCESS)
        record_mapping(
            &command, pointer,
            image_on_host(&command, memory, region, row_pitch ? *row_pitch : 0, slice_pitch ? *slice_pitch : 0));
    return command_record_pointer(&command, errcode_ret);
}

void install_image_commands(cl_icd_dispatch *table)
{
    table->clEnqueueReadImage = enqueue_read_image;
    table->clEnqueueWriteImage = enqueue_write_image;
    table->clEnqueueCopyImage = enqueue_copy_image;
    table->clEnqueueCopyImageToBuffer = enqueue_copy_image_to_buffer;
    table->clEnqueueCopyBufferToImage = enqueue_copy_buffer_to_image;
    table->clEnqueueFillImage = enqueue_fill_image;
    table->clEnqueueMapImage = enqueue_map_image;
}
