/* Checks offsets, regions and pitches against their objects, and adds the accesses to the command. */
#include "validate/api/range.h"

#include "base/sizes.h"
#include "base/text.h"
#include "call/finding.h"
#include "driver/unseen_effects.h"
#include "objects/svm.h"
#include "validate/api/handle.h"
#include "validate/api/memory_flags.h"
#include "validate/api/pointer.h"
#include "validate/host/memory.h"

#include <string.h>

struct memory *check_memory(struct call *call, const char *name, cl_mem handle, cl_mem_object_type type)
{
    struct memory *memory = check_handle(call, name, handle, OBJECT_MEMORY);
    if (LIKELY(!memory || memory->type == type || (memory_is_image(memory) && type == CL_MEM_OBJECT_IMAGE2D)))
        return memory;
    const char *wanted = type == CL_MEM_OBJECT_BUFFER ? "a buffer" : type == CL_MEM_OBJECT_PIPE ? "a pipe" : "an image";
    struct finding *finding = finding_open_for_parameter(call, RULE_HANDLE_WRONG_KIND, name);
    finding_message(finding, "%s of %s is %s %s, not %s", name, call->api, article(memory_name(memory)),
                    memory_name(memory), wanted);
    relate_object(finding, &memory->object);
    finding_close(finding);
    call_refuse(call, CL_INVALID_MEM_OBJECT);
    return NULL;
}

/* A scalar, a vector, three of either, or a struct of words. */
static bool is_element_size(size_t size)
{
    return size >= 2 && size <= sizeof(cl_double16) && (size <= 4 || size == 3 * sizeof(cl_short) || size % 4 == 0);
}

/* The negative number that a size stands for, perhaps by way of a 32-bit variable, or else 0. */
static ptrdiff_t as_negative(size_t size)
{
    if (size > UINT32_MAX - UINT16_MAX && size <= UINT32_MAX)
        return (int32_t)size;
    return size > SIZE_MAX / 2 ? (ptrdiff_t)size : 0;
}

static void suggest_cause(struct finding *finding, const struct memory *memory, const struct box *box,
                          bool is_rectangle)
{
    size_t end = box_end(box), factor = memory->size && end % memory->size == 0 ? end / memory->size : 0;
    if (as_negative(box->offset) || as_negative(box->width))
        finding_help(finding, "the %s looks like a negative number", as_negative(box->offset) ? "offset" : "size");
    else if (memory_is_sub_buffer(memory) && box->offset >= memory->offset && end - memory->offset <= memory->size)
        finding_help(finding, "offsets in a sub-buffer count from its own start, not from its parent's");
    else if (box->offset == memory->size)
        finding_help(finding, "it starts where the %s ends", memory_name(memory));
    else if (memory->size == sizeof(void *) && end > 4 * sizeof(void *))
        finding_help(finding, "was the %s created with sizeof a pointer, or of one element?", memory_name(memory));
    else if (is_element_size(factor))
        finding_help(finding,
                     "that needs exactly %zu times the size: was the %s created with a count of elements instead of "
                     "bytes, or is a count of bytes multiplied again here?",
                     factor, memory_name(memory));
    else if (!is_rectangle && box->offset && box->width == memory->size)
        finding_help(finding, "subtract the offset from the size");
    if (is_rectangle)
        finding_note(finding, "in an origin and a region only the width is in bytes: the others count rows and slices");
}

static void write_size(struct finding *finding, size_t size)
{
    finding_message(finding, "%zu", size);
    if (as_negative(size))
        finding_message(finding, " (%td)", as_negative(size));
}

/* As in "2 slices of 4 rows of 16 bytes". */
static void write_shape(struct finding *finding, const struct box *box)
{
    if (box->slices > 1)
        finding_message(finding, "%zu slices of ", box->slices);
    if (!box_is_range(box))
        finding_message(finding, "%zu rows of ", box->rows);
    write_size(finding, box->width);
    finding_message(finding, " byte%s", plural(box->width));
}

static COLD void report_overrun(struct call *call, const char *verb, const struct memory *memory, const struct box *box)
{
    /* The verb tells a copy's source from its destination. */
    struct finding *finding = finding_open_for_parameter(call, RULE_RANGE_OUT_OF_BOUNDS, verb);
    if (!finding)
        return;
    const char *name = memory_name(memory);
    finding_message(finding, "%s %s ", call->api, verb);
    write_shape(finding, box);
    finding_message(finding, " at offset ");
    write_size(finding, box->offset);
    if (!box_is_range(box) && box_end(box) < SIZE_MAX)
        finding_message(finding, ", which takes %zu bytes", box_end(box));
    if (box_end(box) <= memory->size)
        finding_message(finding, ", but only %zu of the %s's %zu bytes are in use", memory_size_in_use(memory), name,
                        memory->size);
    else
        finding_message(finding, ", but the %s has %zu bytes", name, memory->size);
    relate_object(finding, &memory->object);
    suggest_cause(finding, memory, box, strstr(call->api, "Rect") != NULL);
    finding_close(finding);
}

bool check_inside(struct call *call, const char *verb, const struct memory *memory, struct box box)
{
    if (LIKELY(box_end(&box) <= memory->size))
        return true;
    report_overrun(call, verb, memory, &box);
    return false;
}

static void report_misaligned(struct call *call, size_t offset, cl_uint alignment)
{
    REPORT(call, RULE_RANGE_MISALIGNED,
           "the sub-buffer starts at offset %zu, but the device needs a multiple of %u bytes", offset, alignment);
}

static struct access *use_range(struct command *command, struct memory *memory, struct box box, enum use use)
{
    const char *verb = command->kind == COMMAND_MAP ? "maps" : use == USE_READ ? "reads" : "writes";
    if (!check_inside(&command->call, verb, memory, box))
        return NULL;
    /* A pool may clear or copy its blocks whole. */
    if (UNLIKELY(box_end(&box) > memory_size_in_use(memory)) && command->kind != COMMAND_COPY &&
        !strstr(command->call.api, "Fill"))
        report_overrun(&command->call, verb, memory, &box);
    command->is_empty |= box_is_empty(&box);
    return box_is_empty(&box) ? NULL : command_add_access(command, memory, box, use);
}

void command_uses_buffer(struct command *command, struct memory *memory, struct box box, enum use use)
{
    if (!memory)
        return;
    /* What suits no device of the context was reported when it was created. */
    if (memory->offset && command->queue && memory_is_sub_buffer(memory) &&
        memory->root->object.kind == OBJECT_MEMORY && memory->offset % command->queue->device->limits.alignment &&
        memory->offset % command->queue->object.context->loosest.alignment == 0)
        report_misaligned(&command->call, memory->offset, command->queue->device->limits.alignment);
    check_mutable(&command->call, memory, use);
    use_range(command, memory, box, use);
}

void check_sub_buffer_region(struct call *call, const struct memory *parent, const cl_buffer_region *region)
{
    if (!check_inside(call, "takes", parent, box_of_range(region->origin, region->size)))
        return;
    if (!region->size)
        REPORT(call, RULE_PARAM_SIZE, "the size of the sub-buffer is 0");
    else if (call->context && region->origin % call->context->loosest.alignment)
        report_misaligned(call, region->origin, call->context->loosest.alignment);
}

static bool check_corner_and_extent(struct call *call, const size_t *origin, const size_t *region)
{
    if (!check_array(call, "origin", origin, 3, sizeof *origin) ||
        !check_array(call, "region", region, 3, sizeof *region))
        return false;
    if (region[0] && region[1] && region[2])
        return true;
    REPORT(call, RULE_PARAM_REGION, "the region of %s is %s, but an unused dimension must be 1, not 0", call->api,
           extent_name(region, 3).text);
    return false;
}

static bool check_pitches(struct call *call, const char *side, size_t width, size_t rows, size_t row_pitch,
                          size_t slice_pitch)
{
    size_t slice = size_multiply(rows, row_pitch ? row_pitch : width);
    if (row_pitch && row_pitch < width)
        REPORT(call, RULE_PARAM_PITCH, "%srow_pitch is %zu, but a row has %zu bytes", side, row_pitch, width);
    else if (slice_pitch && slice_pitch < slice)
        REPORT(call, RULE_PARAM_PITCH, "%sslice_pitch is %zu, but a slice has %zu bytes", side, slice_pitch, slice);
    else
        return true;
    return false;
}

struct box check_rectangle(struct command *command, const char *side, const struct rectangle *rectangle)
{
    struct call *call = &command->call;
    const size_t *region = rectangle->region;
    if (call->is_invalid || !check_corner_and_extent(call, rectangle->origin, region) ||
        !check_pitches(call, side, region[0], region[1], rectangle->row_pitch, rectangle->slice_pitch))
        return (struct box){0};
    size_t row_pitch = rectangle->row_pitch ? rectangle->row_pitch : region[0];
    command->has_uneven_pitch |= rectangle->slice_pitch % row_pitch != 0;
    return box_of_rectangle(rectangle->origin, region, rectangle->row_pitch, rectangle->slice_pitch);
}

static bool fits_image(const struct image_shape *shape, const size_t *origin, const size_t *region)
{
    return size_add(origin[0], region[0]) <= shape->extent[0] && size_add(origin[1], region[1]) <= shape->extent[1] &&
           size_add(origin[2], region[2]) <= shape->extent[2];
}

void command_uses_image(struct command *command, struct memory *memory, const size_t *origin, const size_t *region,
                        enum use use)
{
    struct call *call = &command->call;
    if (call->is_invalid || !check_corner_and_extent(call, origin, region) || !memory)
        return;
    check_mutable(call, memory, use);
    const struct image_shape *shape = memory->image;
    if (!shape || shape->has_mipmaps) {
        STORE(memory->root->is_written, true);
    } else if (fits_image(shape, origin, region)) {
        command_add_access(command, memory, image_box(shape, origin, region), use);
    } else {
        struct finding *finding =
            finding_open_for_parameter(call, RULE_RANGE_IMAGE_REGION, use == USE_READ ? "source" : "destination");
        finding_message(finding, "%s names %s pixels at (%zu, %zu, %zu), but the image has %s", call->api,
                        extent_name(region, 3).text, origin[0], origin[1], origin[2],
                        extent_name(shape->extent, 3).text);
        relate_object(finding, &memory->object);
        if (region[0] == shape->extent[0] * shape->pixel_size)
            finding_help(finding, "the width of an image region is in pixels, not bytes");
        else if (region[0] == shape->extent[1] && region[1] == shape->extent[0] && region[0] != region[1])
            finding_help(finding, "the width and the height look swapped");
        finding_close(finding);
    }
}

size_t packed_image_size(const struct command *command, const struct memory *image, const size_t *region)
{
    if (command->call.is_invalid || !image || !image->image)
        return 0;
    return size_multiply(size_multiply(region[0], image->image->pixel_size), size_multiply(region[1], region[2]));
}

/* In bytes, rows and slices. On the host, the layers of a 1D array are a slice pitch apart. */
static void extent_on_host(const struct memory *image, const size_t *region, size_t extent[3])
{
    bool is_array = image->type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
    extent[0] = size_multiply(region[0], image->image->pixel_size);
    extent[1] = is_array ? 1 : region[1];
    extent[2] = is_array ? region[1] : region[2];
}

struct box image_on_host(const struct command *command, const struct memory *image, const size_t *region,
                         size_t row_pitch, size_t slice_pitch)
{
    size_t corner[3] = {0}, extent[3];
    if (!packed_image_size(command, image, region))
        return (struct box){0};
    extent_on_host(image, region, extent);
    return box_of_rectangle(corner, extent, row_pitch, slice_pitch);
}

struct box check_image_on_host(struct command *command, const struct memory *image, const size_t *region,
                               size_t row_pitch, size_t slice_pitch)
{
    size_t extent[3];
    if (!packed_image_size(command, image, region))
        return (struct box){0};
    extent_on_host(image, region, extent);
    /* Drivers ignore the slice pitch of a region that has one slice. */
    check_pitches(&command->call, "", extent[0], extent[1], row_pitch, extent[2] > 1 ? slice_pitch : 0);
    return image_on_host(command, image, region, row_pitch, slice_pitch);
}

static void use_host_memory(struct command *command, const char *name, const void *pointer, struct box box,
                            enum use use)
{
    const struct access *device = command->access_count ? command->accesses : NULL;
    bool starts_buffer = device && device->memory->type == CL_MEM_OBJECT_BUFFER && box_is_range(&box) && !box.offset &&
                         box_is_range(&device->box) && device->box.offset == device->memory->offset;
    struct host_transfer transfer = {name, pointer, box_end(&box), use != USE_READ,
                                     starts_buffer ? device->memory->size : 0};
    command->content = check_host_transfer(&command->call, &transfer);
    *(use == USE_READ ? &command->source : &command->destination) = (struct host_access){pointer, box};
}

struct memory *command_uses_pointer(struct command *command, const char *name, const void *pointer, struct box box,
                                    enum use use)
{
    bool is_host_side = command->access_count && command->accesses->memory->object.kind == OBJECT_MEMORY;
    if (is_host_side)
        check_host_access(&command->call, command->accesses->memory, use != USE_READ, use == USE_READ);
    /* An empty vector has no data, and a driver that minds says so. */
    command->is_empty |= box_is_empty(&box);
    if (box_is_empty(&box) || !check_not_null(&command->call, name, pointer))
        return NULL;

    struct memory *allocation = may_have_unseen(UNSEEN_POINTERS) ? NULL : svm_find(pointer);
    if (!allocation) {
        if (!command->call.is_invalid)
            use_host_memory(command, name, pointer, box, use);
        return NULL;
    }
    box.offset = size_add(box.offset, svm_offset(allocation, pointer));
    struct access *access = use_range(command, allocation, box, use);
    if (access)
        access->is_host_side = is_host_side;
    else /* drivers do not check the range, and run the command */
        memory_mark_external(allocation);
    return allocation;
}

static void write_overlap(struct finding *finding, const struct memory *root, struct box source, struct box destination)
{
    if (memory_is_image(root)) {
        finding_message(finding, "reads and writes regions that overlap");
    } else if (box_is_range(&source) && box_is_range(&destination)) {
        finding_message(finding, "reads bytes %zu to %zu and writes bytes %zu to %zu", source.offset,
                        box_end(&source) - 1, destination.offset, box_end(&destination) - 1);
    } else {
        finding_message(finding, "copies ");
        write_shape(finding, box_is_range(&source) ? &destination : &source);
        finding_message(finding, " between offsets %zu and %zu, which overlap", source.offset, destination.offset);
    }
    finding_message(finding, " in the same %s", memory_name(root));
    relate_object(finding, &root->object);
}

static COLD void report_overlap(struct command *command, const struct memory *root, struct box source,
                                struct box destination)
{
    struct finding *finding = finding_open(&command->call, RULE_RANGE_OVERLAP);
    finding_message(finding, "%s ", command->call.api);
    if (root)
        write_overlap(finding, root, source, destination);
    else
        finding_message(finding, "copies %zu bytes between pointers that are %zu bytes apart", source.width,
                        size_max(source.offset, destination.offset) - size_min(source.offset, destination.offset));
    FOR_EACH_ACCESS (side, command) {
        if (memory_is_sub_buffer(side->memory))
            finding_related(finding, side->memory->object.created, "the %s is a sub-buffer of it, at offset %zu",
                            side->use == USE_READ ? "source" : "destination", side->memory->offset);
    }
    finding_close(finding);
}

void check_copy(struct command *command)
{
    const struct access *sides = command->accesses;
    const struct memory *root = NULL;
    struct box source = box_at(command->source.base, command->source.box),
               destination = box_at(command->destination.base, command->destination.box);
    if (command->access_count == 2 && sides[0].memory->root == sides[1].memory->root) {
        root = sides[0].memory->root;
        source = sides[sides[0].use != USE_READ].box;
        destination = sides[sides[0].use == USE_READ].box;
    }
    if (UNLIKELY(boxes_overlap(&source, &destination)))
        report_overlap(command, root, source, destination);
}
