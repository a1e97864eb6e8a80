/* Reads, writes, copies, fills and maps. Each is a box of bytes that moves from one side to another. */
#include "driver.h"

#define REGION(box) .region = {(box).size[0], (box).size[1], (box).size[2]}

/* Its width is in bytes. An invalid box is empty. */
struct box {
    size_t size[3];
};

static const size_t corner[3];

static struct box line(size_t size)
{
    return (struct box){{size, 1, 1}};
}

static struct box rectangle(const size_t *region)
{
    return region ? (struct box){{region[0], region[1], region[2]}} : line(0);
}

static struct box pixels(cl_mem image, const size_t *region)
{
    struct box box = rectangle(region);
    box.size[0] = size_multiply(box.size[0], is_image(image) ? image->element : 1);
    return box;
}

static size_t offset_of(const struct side *side, size_t x, size_t y, size_t z)
{
    return size_add(x, size_add(size_multiply(y, side->row_pitch), size_multiply(z, side->slice_pitch)));
}

static struct side place(char *bytes, size_t limit, const size_t *origin, struct box box, size_t row, size_t slice)
{
    const size_t *size = box.size;
    struct side side = {.error = CL_INVALID_VALUE, .row_pitch = row ? row : size[0]};
    size_t tight_slice = size_multiply(side.row_pitch, size[1]);
    side.slice_pitch = slice ? slice : tight_slice;
    if (!bytes || !origin || !size[0] || !size[1] || !size[2] || side.row_pitch < size[0] ||
        side.slice_pitch < tight_slice)
        return side;
    size_t start = offset_of(&side, origin[0], origin[1], origin[2]);
    if (size_add(start, offset_of(&side, size[0], size[1] - 1, size[2] - 1)) <= limit) {
        side.start = bytes + start;
        side.error = CL_SUCCESS;
    }
    return side;
}

static struct side host_box(const void *host, const size_t *origin, struct box box, size_t row, size_t slice)
{
    return place((char *)host, MAX_ALLOCATION, origin, box, row, slice);
}

static struct side buffer_box(cl_mem buffer, const size_t *origin, struct box box, size_t row, size_t slice)
{
    if (!is_buffer(buffer))
        return (struct side){.error = MEMORY};
    struct side side = place(buffer->bytes, buffer->size, origin, box, row, slice);
    side.memory = buffer;
    return side;
}

static struct side buffer_at(cl_mem buffer, size_t offset, struct box box)
{
    return buffer_box(buffer, (size_t[3]){offset}, box, 0, 0);
}

static struct side image_at(cl_mem image, const size_t *origin, const size_t *region)
{
    if (!is_image(image))
        return (struct side){.error = MEMORY};
    for (int axis = 0; axis < 3; axis++) {
        if (!origin || !region || size_add(origin[axis], region[axis]) > image->extent[axis])
            return (struct side){.error = CL_INVALID_VALUE};
    }
    size_t start[3] = {origin[0] * image->element, origin[1], origin[2]};
    struct side side =
        place(image->bytes, image->size, start, pixels(image, region), image->row_pitch, image->slice_pitch);
    side.memory = image;
    return side;
}

void transfer_run(const struct command *command)
{
    const struct side *from = &command->from, *to = &command->to;
    for (size_t z = 0; z < command->region[2]; z++) {
        for (size_t y = 0; y < command->region[1]; y++) {
            char *row = to->start + offset_of(to, 0, y, z);
            if (from->start)
                memmove(row, from->start + offset_of(from, 0, y, z), command->region[0]);
            for (size_t x = 0; command->pattern_size && x < command->region[0]; x += command->pattern_size)
                memcpy(row + x, command->pattern, command->pattern_size);
        }
    }
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset, size_t size,
                           void *host, WAITS)
{
    struct box box = line(size);
    return ENQUEUE(CL_COMMAND_READ_BUFFER, blocking, buffer_at(buffer, offset, box), host_box(host, corner, box, 0, 0),
                   REGION(box));
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset, size_t size,
                            const void *host, WAITS)
{
    struct box box = line(size);
    return ENQUEUE(CL_COMMAND_WRITE_BUFFER, blocking, host_box(host, corner, box, 0, 0), buffer_at(buffer, offset, box),
                   REGION(box));
}

cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset, size_t to_offset,
                           size_t size, WAITS)
{
    struct box box = line(size);
    return ENQUEUE(CL_COMMAND_COPY_BUFFER, false, buffer_at(from, from_offset, box), buffer_at(to, to_offset, box),
                   REGION(box));
}

cl_int clEnqueueReadBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking, const size_t *origin,
                               const size_t *host_origin, const size_t *region, size_t row, size_t slice,
                               size_t host_row, size_t host_slice, void *host, WAITS)
{
    struct box box = rectangle(region);
    return ENQUEUE(CL_COMMAND_READ_BUFFER_RECT, blocking, buffer_box(buffer, origin, box, row, slice),
                   host_box(host, host_origin, box, host_row, host_slice), REGION(box));
}

cl_int clEnqueueWriteBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking, const size_t *origin,
                                const size_t *host_origin, const size_t *region, size_t row, size_t slice,
                                size_t host_row, size_t host_slice, const void *host, WAITS)
{
    struct box box = rectangle(region);
    return ENQUEUE(CL_COMMAND_WRITE_BUFFER_RECT, blocking, host_box(host, host_origin, box, host_row, host_slice),
                   buffer_box(buffer, origin, box, row, slice), REGION(box));
}

cl_int clEnqueueCopyBufferRect(cl_command_queue queue, cl_mem from, cl_mem to, const size_t *from_origin,
                               const size_t *to_origin, const size_t *region, size_t from_row, size_t from_slice,
                               size_t to_row, size_t to_slice, WAITS)
{
    struct box box = rectangle(region);
    return ENQUEUE(CL_COMMAND_COPY_BUFFER_RECT, false, buffer_box(from, from_origin, box, from_row, from_slice),
                   buffer_box(to, to_origin, box, to_row, to_slice), REGION(box));
}

cl_int clEnqueueReadImage(cl_command_queue queue, cl_mem image, cl_bool blocking, const size_t *origin,
                          const size_t *region, size_t row, size_t slice, void *host, WAITS)
{
    struct box box = pixels(image, region);
    return ENQUEUE(CL_COMMAND_READ_IMAGE, blocking, image_at(image, origin, region),
                   host_box(host, corner, box, row, slice), REGION(box));
}

cl_int clEnqueueWriteImage(cl_command_queue queue, cl_mem image, cl_bool blocking, const size_t *origin,
                           const size_t *region, size_t row, size_t slice, const void *host, WAITS)
{
    struct box box = pixels(image, region);
    return ENQUEUE(CL_COMMAND_WRITE_IMAGE, blocking, host_box(host, corner, box, row, slice),
                   image_at(image, origin, region), REGION(box));
}

cl_int clEnqueueCopyImage(cl_command_queue queue, cl_mem from, cl_mem to, const size_t *from_origin,
                          const size_t *to_origin, const size_t *region, WAITS)
{
    if (is_image(from) && is_image(to) && memcmp(&from->format, &to->format, sizeof to->format) != 0)
        return CL_IMAGE_FORMAT_MISMATCH;
    struct box box = pixels(from, region);
    return ENQUEUE(CL_COMMAND_COPY_IMAGE, false, image_at(from, from_origin, region), image_at(to, to_origin, region),
                   REGION(box));
}

cl_int clEnqueueCopyImageToBuffer(cl_command_queue queue, cl_mem image, cl_mem buffer, const size_t *origin,
                                  const size_t *region, size_t offset, WAITS)
{
    struct box box = pixels(image, region);
    return ENQUEUE(CL_COMMAND_COPY_IMAGE_TO_BUFFER, false, image_at(image, origin, region),
                   buffer_at(buffer, offset, box), REGION(box));
}

cl_int clEnqueueCopyBufferToImage(cl_command_queue queue, cl_mem buffer, cl_mem image, size_t offset,
                                  const size_t *origin, const size_t *region, WAITS)
{
    struct box box = pixels(image, region);
    return ENQUEUE(CL_COMMAND_COPY_BUFFER_TO_IMAGE, false, buffer_at(buffer, offset, box),
                   image_at(image, origin, region), REGION(box));
}

cl_int enqueue_fill(cl_command_queue queue, struct command *command, const void *pattern, size_t pattern_size, WAITS)
{
    if (!pattern || pattern_size == 0 || pattern_size > MAX_PATTERN || command->region[0] % pattern_size)
        return CL_INVALID_VALUE;
    command->pattern_size = pattern_size;
    memcpy(command->pattern, pattern, pattern_size);
    return enqueue(queue, command, wait_count, waits, event);
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void *pattern, size_t pattern_size,
                           size_t offset, size_t size, WAITS)
{
    struct box box = line(size);
    struct command command = {CL_COMMAND_FILL_BUFFER, .to = buffer_at(buffer, offset, box), REGION(box)};
    return enqueue_fill(queue, &command, pattern, pattern_size, wait_count, waits, event);
}

/* The colour is not converted, so it is right only for channels of four bytes. */
cl_int clEnqueueFillImage(cl_command_queue queue, cl_mem image, const void *colour, const size_t *origin,
                          const size_t *region, WAITS)
{
    struct box box = pixels(image, region);
    struct command command = {CL_COMMAND_FILL_IMAGE, .to = image_at(image, origin, region), REGION(box)};
    return is_image(image) ? enqueue_fill(queue, &command, colour, image->element, wait_count, waits, event) : MEMORY;
}

static void *map(cl_command_queue queue, cl_command_type type, cl_bool blocking, struct side side, WAITS,
                 cl_int *status)
{
    cl_int error = ENQUEUE(type, blocking, .from = side);
    if (status)
        *status = error;
    if (error || !side.memory)
        return NULL;
    side.memory->map_count++;
    return side.start;
}

void *clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, cl_map_flags flags, size_t offset,
                         size_t size, WAITS, cl_int *status)
{
    return map(queue, CL_COMMAND_MAP_BUFFER, blocking, buffer_at(buffer, offset, line(size)), wait_count, waits, event,
               status);
}

void *clEnqueueMapImage(cl_command_queue queue, cl_mem image, cl_bool blocking, cl_map_flags flags,
                        const size_t *origin, const size_t *region, size_t *row, size_t *slice, WAITS, cl_int *status)
{
    if (!row)
        return refuse(status, CL_INVALID_VALUE);
    clGetImageInfo(image, CL_IMAGE_ROW_PITCH, sizeof *row, row, NULL);
    clGetImageInfo(image, CL_IMAGE_SLICE_PITCH, sizeof *slice, slice, NULL);
    return map(queue, CL_COMMAND_MAP_IMAGE, blocking, image_at(image, origin, region), wait_count, waits, event,
               status);
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem memory, void *pointer, WAITS)
{
    if (!is(memory, MEMORY))
        return MEMORY;
    if (memory->map_count == 0 || (uintptr_t)pointer - (uintptr_t)memory->bytes >= memory->size)
        return CL_INVALID_VALUE;
    cl_int status = ENQUEUE(CL_COMMAND_UNMAP_MEM_OBJECT, .from.memory = memory);
    if (status == CL_SUCCESS)
        memory->map_count--;
    return status;
}
