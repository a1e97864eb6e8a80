/* The commands on images. */
#include "dispatch/handlers.h"
#include "validate/api/image.h"
#include "validate/api/pointer.h"
#include "validate/sync/map.h"

/* The pitches of `rectangle` are those on the host. */
void enqueue_transfer_image(struct command *command, struct memory *image, enum use use, const void *ptr,
                            const struct rectangle *rectangle)
{
    command_uses_image(command, image, rectangle->origin, rectangle->region, use);
    struct box on_host =
        check_image_on_host(command, image, rectangle->region, rectangle->row_pitch, rectangle->slice_pitch);
    command_uses_pointer(command, "ptr", ptr, on_host, use_of_other_side(use));
    command_submit(command);
}

void enqueue_copy_image(struct command *command, struct memory *source, struct memory *destination,
                        const size_t *source_origin, const size_t *destination_origin, const size_t *region)
{
    command->kind = COMMAND_COPY;
    command_uses_image(command, source, source_origin, region, USE_READ);
    command_uses_image(command, destination, destination_origin, region, USE_WRITE);
    check_same_image_format(&command->call, source, destination);
    command_submit(command);
}

void enqueue_copy_with_buffer(struct command *command, struct memory *image, enum use use, const size_t *origin,
                              const size_t *region, struct memory *buffer, size_t offset)
{
    command->kind = COMMAND_COPY;
    command_uses_image(command, image, origin, region, use);
    command_uses_buffer(command, buffer, box_of_range(offset, packed_image_size(command, image, region)),
                        use_of_other_side(use));
    command_submit(command);
}

void enqueue_fill_image(struct command *command, struct memory *image, const void *color, const size_t *origin,
                        const size_t *region)
{
    command_uses_image(command, image, origin, region, USE_WRITE);
    bool has_four_channels = image && image->image && image->image->format.image_channel_order != CL_DEPTH;
    check_array(&command->call, "fill_color", color, has_four_channels ? 4 : 1, sizeof(cl_float));
    command_submit(command);
}

static bool has_slices(const struct memory *image)
{
    return image && (image->type == CL_MEM_OBJECT_IMAGE3D || image->type == CL_MEM_OBJECT_IMAGE2D_ARRAY ||
                     image->type == CL_MEM_OBJECT_IMAGE1D_ARRAY);
}

void enqueue_map_image(struct command *command, struct memory *image, cl_map_flags flags, const size_t *origin,
                       const size_t *region, size_t *row_pitch, size_t *slice_pitch)
{
    struct call *call = &command->call;
    command_uses_image(command, image, origin, region, command_maps(command, flags));
    check_host_may_map(call, image, flags);
    check_array(call, "image_row_pitch", row_pitch, 1, sizeof *row_pitch);
    if (has_slices(image))
        check_array(call, "image_slice_pitch", slice_pitch, 1, sizeof *slice_pitch);
    if (command_submit(command) != CL_SUCCESS)
        return;
    struct box mapped =
        image_on_host(command, image, region, row_pitch ? *row_pitch : 0, slice_pitch ? *slice_pitch : 0);
    record_mapping(command, call->result, mapped);
}
