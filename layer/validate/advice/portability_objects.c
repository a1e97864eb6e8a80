/* What functions, memory objects and queues need of a target. */
#include "base/allocate.h"
#include "call/entry.h"
#include "driver/driver.h"
#include "validate/advice/portability.h"
#include "validate/advice/shortfall.h"

#include <string.h>

static void note_query(const struct call *call)
{
    enum entry_id id = call->row->id;
    if (id == ENTRY_clGetSupportedImageFormats)
        note_device_query(QUERY_OF_IMAGE_FORMATS);
    if (id != ENTRY_clGetDeviceInfo && id != ENTRY_clGetPlatformInfo && id != ENTRY_clGetKernelWorkGroupInfo)
        return;
    cl_uint name = GIVEN(call, QUERY_NAME);
    if (name == CL_KERNEL_WORK_GROUP_SIZE)
        note_device_query(CL_DEVICE_MAX_WORK_GROUP_SIZE);
    else if (name == CL_PLATFORM_VERSION || name == CL_PLATFORM_NUMERIC_VERSION)
        note_device_query(CL_DEVICE_VERSION);
    else
        note_device_query(name);
}

static void add_buffer_needs(struct needs *needs, const struct memory *buffer)
{
    if (memory_is_sub_buffer(buffer) && buffer->root->object.kind == OBJECT_MEMORY)
        needs_add(needs, (struct need){RULE_PORTABILITY_ALIGNMENT, NEED_MULTIPLE, LIMIT(alignment), buffer->offset,
                                       .before = "starts at offset ", ""});
}

static void add_svm_needs(struct needs *needs, cl_svm_mem_flags flags)
{
    needs_add(needs, (struct need){RULE_PORTABILITY_SVM, NEED_FLAG, LIMIT(svm), CL_DEVICE_SVM_COARSE_GRAIN_BUFFER,
                                   .before = "needs shared virtual memory"});
    if (flags & CL_MEM_SVM_FINE_GRAIN_BUFFER)
        needs_add(needs, (struct need){RULE_PORTABILITY_SVM, NEED_FLAG, LIMIT(svm), CL_DEVICE_SVM_FINE_GRAIN_BUFFER,
                                       .before = "is fine-grained", .is_detail = true});
    if (flags & CL_MEM_SVM_ATOMICS)
        needs_add(needs, (struct need){RULE_PORTABILITY_SVM, NEED_FLAG, LIMIT(svm), CL_DEVICE_SVM_ATOMICS,
                                       .before = "has CL_MEM_SVM_ATOMICS", .is_detail = true});
}

static void add_side_need(struct needs *needs, size_t limit, size_t amount, const char *unit)
{
    needs_add(needs, (struct need){RULE_PORTABILITY_IMAGE, NEED_AMOUNT, limit, amount, .before = "has ", unit, true});
}

static void add_image_size_needs(struct needs *needs, const struct memory *image)
{
    const size_t *extent = image->image->extent;
    cl_mem_object_type type = image->type;
    bool is_3d = type == CL_MEM_OBJECT_IMAGE3D;
    size_t sides = is_3d ? LIMIT(image3d) : type == CL_MEM_OBJECT_IMAGE1D_BUFFER ? LIMIT(image_buffer) : LIMIT(image2d);
    add_side_need(needs, sides, extent[0], " pixels in width");
    if (is_3d || type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY)
        add_side_need(needs, sides + sizeof *extent, extent[1], " pixels in height");
    if (is_3d)
        add_side_need(needs, LIMIT(image3d[2]), extent[2], " pixels in depth");
    if (type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY)
        add_side_need(needs, LIMIT(image_array), extent[type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? 1 : 2], " layers");
}

static const struct image_word *word_for(const struct image_word *words, cl_ulong value)
{
    while (words[1].word && words->value != value)
        words++;
    return words;
}

static bool context_lists_format(const struct memory *image, cl_mem_flags access)
{
    cl_context context = LOAD(image->object.context->object.handle);
    cl_uint count = 0;
    driver.clGetSupportedImageFormats(context, access, image->type, 0, NULL, &count);
    cl_image_format *formats = count ? allocate(count, sizeof *formats) : NULL;
    bool is_listed = false;
    if (formats &&
        driver.clGetSupportedImageFormats(context, access, image->type, count, formats, NULL) == CL_SUCCESS) {
        for (cl_uint i = 0; i < count; i++)
            is_listed |= memcmp(&formats[i], &image->image->format, sizeof *formats) == 0;
    }
    free(formats);
    return is_listed;
}

/* `words` and `description` hold what the need refers to. */
static void add_image_needs(struct needer *needer, struct needs *needs, const struct memory *image, struct text *words,
                            struct text *description)
{
    const struct image_word *access =
                                word_for(image_access_words, image->flags & (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY)),
                            *shape = word_for(image_type_words, image->type);
    struct name order = constant_name(image->image->format.image_channel_order),
                type = constant_name(image->image->format.image_channel_data_type);
    text_printf(words, "%s/%s/%s/%s %s/%s", order.text, type.text, access->word, shape->word, order.text, type.text);
    text_printf(description, "has the format {%s, %s}", order.text, type.text);
    needer->present.lists_format = context_lists_format(image, access->value);
    needs_add(needs,
              (struct need){RULE_PORTABILITY_IMAGE, NEED_FLAG, LIMIT(images), .before = "needs a device with images"});
    add_image_size_needs(needs, image);
    needs_add(needs, (struct need){RULE_PORTABILITY_IMAGE, NEED_FORMAT, .words = text_string(words),
                                   .before = text_string(description), .is_detail = true});
    if (image->type == CL_MEM_OBJECT_IMAGE2D && image->root != image && image->image->pixel_size)
        needs_add(needs, (struct need){RULE_PORTABILITY_ALIGNMENT, NEED_MULTIPLE, LIMIT(pitch_alignment),
                                       image->image->row_pitch / image->image->pixel_size,
                                       .before = "has rows that are ", " pixels apart in its buffer", true});
}

static void check_memory_object(struct needer needer, const struct memory *memory)
{
    struct text noun = {0}, words = {0}, description = {0};
    struct needs needs = {0};
    text_printf(&noun, "the %s", memory_name(memory));
    needer.noun = text_string(&noun);
    if (memory->type == CL_MEM_OBJECT_BUFFER)
        add_buffer_needs(&needs, memory);
    else if (memory->type == MEMORY_SVM)
        add_svm_needs(&needs, memory->flags);
    else if (memory->type == MEMORY_USM)
        needs_add(&needs, (struct need){RULE_PORTABILITY_SVM, NEED_EXTENSION, .words = "cl_intel_unified_shared_memory",
                                        .before = "needs unified shared memory"});
    else if (memory->type == CL_MEM_OBJECT_PIPE)
        needs_add(&needs, (struct need){RULE_PORTABILITY_FEATURE, NEED_FLAG, LIMIT(pipe_packet),
                                        .before = "needs a device with pipes"});
    else if (memory->image)
        add_image_needs(&needer, &needs, memory, &words, &description);
    if (memory->root == memory && memory->size != SIZE_MAX)
        needs_add(&needs, (struct need){RULE_PORTABILITY_ALLOCATION, NEED_AMOUNT, LIMIT(allocation), memory->size,
                                        .before = "has ", " bytes"});
    report_shortfalls(&needer, &needs);
    text_free(&noun);
    text_free(&words);
    text_free(&description);
}

static void check_queue(struct needer needer, const struct queue *queue)
{
    cl_command_queue_properties properties = LOAD(queue->properties);
    struct needs needs = {0};
    if (properties & CL_QUEUE_ON_DEVICE)
        needs_add(&needs, (struct need){RULE_PORTABILITY_FEATURE, NEED_FLAG, LIMIT(device_queue),
                                        .before = "is on the device"});
    else if (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        needs_add(&needs, (struct need){RULE_PORTABILITY_FEATURE, NEED_FLAG, LIMIT(queue_properties),
                                        CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, .before = "is out of order"});
    needer.noun = "the queue";
    needer.present.device = queue->device;
    report_shortfalls(&needer, &needs);
}

void check_function_for_targets(struct call *call)
{
    struct needs needs;
    needs.count = 0;
    needs_add(&needs, (struct need){RULE_PORTABILITY_VERSION, NEED_VERSION, .amount = call->row->since,
                                    .before = "needs OpenCL "});
    const struct device *device = call->context && call->context->device_count ? call->context->devices[0] : NULL;
    if (!call->refusal)
        report_shortfalls(&(struct needer){call, NULL, call->api, {device, false}}, &needs);
}

static void check_native_kernel(struct call *call)
{
    struct needs needs = {1,
                          {{RULE_PORTABILITY_FEATURE, NEED_FLAG, LIMIT(execution), CL_EXEC_NATIVE_KERNEL,
                            .before = "runs a native kernel"}}};
    report_shortfalls(&(struct needer){call, NULL, call->api, {NULL, false}}, &needs);
}

void check_outcome_for_targets(struct call *call)
{
    if (call->status != CL_SUCCESS)
        return;
    note_query(call);
    if (call->row->id == ENTRY_clEnqueueNativeKernel)
        check_native_kernel(call);
    const struct object *created = call->created;
    if (!created || !created->context)
        return;
    struct needer needer = {call, NULL, NULL, {created->context->devices[0], false}};
    if (created->kind == OBJECT_MEMORY || created->kind == OBJECT_SVM)
        check_memory_object(needer, (const struct memory *)created);
    else if (created->kind == OBJECT_QUEUE)
        check_queue(needer, (const struct queue *)created);
}
