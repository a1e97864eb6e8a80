/* Finds the limit of the queue's device behind a command that the driver has rejected. */
#include "validate/api/rejection.h"

#include "call/finding.h"
#include "validate/api/handle.h"

static void explain_memory(struct command *command, const struct access *access)
{
    struct call *call = &command->call;
    const struct device *device = command->queue->device;
    const struct memory *memory = access->memory;
    const struct image_shape *image = memory->image;
    struct finding *finding = NULL;
    if (call_failed_with(call, CL_MISALIGNED_SUB_BUFFER_OFFSET) && memory->offset % device->limits.alignment) {
        finding = finding_open(call, RULE_RANGE_MISALIGNED);
        finding_message(finding, "%s starts at offset %zu, but '%s' needs a multiple of %u bytes",
                        access_name(access).text, memory->offset, device->name, device->limits.alignment);
    } else if (image && call_failed_with(call, CL_INVALID_IMAGE_SIZE)) {
        finding = finding_open(call, RULE_PARAM_IMAGE_SHAPE);
        finding_message(finding, "'%s' does not take the size of %s, which is %s pixels", device->name,
                        access_name(access).text, extent_name(image->extent, LENGTH(image->extent)).text);
    } else if (image && call_failed_with(call, CL_IMAGE_FORMAT_NOT_SUPPORTED)) {
        finding = finding_open(call, RULE_PARAM_IMAGE_FORMAT);
        finding_message(finding, "'%s' does not take the format of %s, which is {%s, %s}", device->name,
                        access_name(access).text, constant_name(image->format.image_channel_order).text,
                        constant_name(image->format.image_channel_data_type).text);
    } else if (image && call_failed_with(call, CL_INVALID_OPERATION) && !device->limits.images) {
        finding = finding_open(call, RULE_PARAM_UNSUPPORTED);
        finding_message(finding, "'%s' does not support images", device->name);
    }
    relate_object(finding, &memory->object);
    finding_close(finding);
}

/* The driver does not say which of several images it means. */
static bool has_several_images(const struct command *command)
{
    size_t count = 0;
    FOR_EACH_ACCESS (access, command)
        count += access->memory->image != NULL;
    return count > 1;
}

void explain_rejection(struct command *command)
{
    struct call *call = &command->call;
    if (command->application_event)
        note_failed_creation(call, OBJECT_EVENT);
    if (call_failed_with(call, CL_INVALID_VALUE) && command->is_empty)
        REPORT(call, RULE_PARAM_SIZE, "%s is given a size of 0, which this driver does not allow", call->api);
    if (call_failed_with(call, CL_INVALID_VALUE) && command->has_uneven_pitch)
        REPORT(call, RULE_PARAM_PITCH, "a slice pitch given to %s is no multiple of its row pitch", call->api);
    if (!command->queue || call->explained)
        return;
    if (call->status == CL_INVALID_COMMAND_QUEUE && (LOAD(command->queue->properties) & CL_QUEUE_ON_DEVICE))
        REPORT(call, RULE_HANDLE_WRONG_KIND, "command_queue of %s is a queue on the device, which only kernels can use",
               call->api);
    bool is_ambiguous = has_several_images(command);
    FOR_EACH_ACCESS (access, command) {
        if (!access->memory->image || !is_ambiguous)
            explain_memory(command, access);
    }
}
