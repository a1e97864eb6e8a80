/* An image that is used with the function for another format, and a buffer without room for one element. */
#include "validate/types/elements.h"

#include "validate/api/handle.h"
#include "validate/footprint/access.h"
#include "validate/footprint/describe.h"
#include "validate/launch/argument.h"

static unsigned pixels_of_format(cl_channel_type type)
{
    if (type >= CL_SIGNED_INT8 && type <= CL_SIGNED_INT32)
        return PIXELS_SIGNED;
    if (type >= CL_UNSIGNED_INT8 && type <= CL_UNSIGNED_INT32)
        return PIXELS_UNSIGNED;
    return type >= CL_SNORM_INT8 && type <= CL_FLOAT ? PIXELS_FLOAT : PIXELS_ANY;
}

static const char *suffix_for(unsigned pixels)
{
    return pixels == PIXELS_FLOAT ? "f" : pixels == PIXELS_SIGNED ? "i" : "ui";
}

/* A wrong access that is certain, or else the first if the kernel has no right one and does not ask for the format. */
static const struct body_access *find_wrong_access(const struct command *command, const struct access *image,
                                                   unsigned right)
{
    const struct parameter_footprint *footprint = footprint_of_access(command, image);
    const struct kernel_body *body = command->footprint->body;
    if (footprint->reads.certain && (footprint->reads.certain->pixels & ~right))
        return footprint->reads.certain;
    if (footprint->writes.certain && (footprint->writes.certain->pixels & ~right))
        return footprint->writes.certain;
    if ((body_objects(body)[image->parameter->index].use & (right | OBJECT_ESCAPES | OBJECT_FORMAT_IS_ASKED)) ||
        (!footprint->reads.count && !footprint->writes.count))
        return NULL;
    for (const struct body_access *made = body_accesses(body); made < body_accesses(body) + body->access_count;
         made++) {
        if (made->object == image->parameter->index && made->pixels)
            return made;
    }
    return NULL;
}

static void check_format(struct command *command, const struct access *image)
{
    cl_channel_type type = image->memory->image->format.image_channel_data_type;
    unsigned right = pixels_of_format(type), use = body_objects(command->footprint->body)[image->parameter->index].use;
    const struct body_access *wrong = use & PIXELS_ANY & ~right ? find_wrong_access(command, image, right) : NULL;
    struct finding *finding =
        wrong ? finding_about_parameter(&command->call, RULE_ARG_IMAGE_FORMAT, image->parameter) : NULL;
    if (!finding)
        return;
    const char *verb = wrong->is_write ? "write" : "read";
    finding_message(finding, " is an image of %s, but the kernel %s it with %s_image%s", constant_name(type).text,
                    access_verb(wrong), verb, suffix_for(wrong->pixels));
    relate_access(finding, command->launched->signature, wrong, "it is used here");
    relate_object(finding, &image->memory->object);
    finding_help(finding, "use %s_image%s, or create the image with another channel type", verb, suffix_for(right));
    finding_close(finding);
}

static bool is_as_certain(const struct body_access *made, const struct body_access *certain)
{
    return certain && (made->condition == TERM_TRUE || made->condition == certain->condition);
}

/* A small buffer may be a dummy, or hold just the members that are used. So an access must reach past its end. */
static COLD void check_small_buffer(struct command *command, const struct access *buffer, size_t element_size)
{
    const struct parameter_footprint *footprint = footprint_of_access(command, buffer);
    const struct kernel_body *body = command->footprint->body;
    for (const struct body_access *made = body_accesses(body); made < body_accesses(body) + body->access_count;
         made++) {
        const struct term *offset = &body_terms(body)[made->offset];
        if (made->object != buffer->parameter->index || offset->kind != TERM_CONSTANT ||
            (uint64_t)offset->value + made->size <= buffer->memory->size ||
            !(made == command->footprint->outside.access || made->condition == TERM_TRUE ||
              is_as_certain(made, footprint->reads.certain) || is_as_certain(made, footprint->writes.certain)))
            continue;
        struct finding *finding = finding_about_parameter(&command->call, RULE_ARG_BUFFER_SIZE, buffer->parameter);
        finding_message(finding, " points to %s, which has %zu bytes, but its buffer has only %zu",
                        buffer->parameter->type_name, element_size, buffer->memory->size);
        relate_access(finding, command->launched->signature, made, "it is used here");
        relate_object(finding, &buffer->memory->object);
        finding_close(finding);
        return;
    }
}

void check_elements(struct command *command)
{
    FOR_EACH_ACCESS (access, command) {
        const struct device_type *type = signature_type(command->launched->signature, access->parameter->index);
        if (access->memory->image)
            check_format(command, access);
        else if (UNLIKELY(access->memory->size < type->size) && type->lanes != 1)
            check_small_buffer(command, access, type->size);
    }
}
