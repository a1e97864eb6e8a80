/* Image coordinates where the result is undefined: in writes, and in reads with no sampler or CLK_ADDRESS_NONE. */
#include "rewrite/pass.h"
#include "rewrite/reach.h"

#include <string.h>

/* As clang's headers have them. */
enum { ADDRESS_BITS = 0xe, NORMALIZED_BIT = 1 };

static const char *constant_sampler_bits(struct rewriter *rewriter, CXCursor expression)
{
    int64_t value;
    expression = strip(expression);
    const struct variable *variable = variable_of(&rewriter->program, clang_getCursorReferenced(expression));
    if (expression.kind == CXCursor_DeclRefExpr && variable && variable->shape == SHAPE_SAMPLER)
        return NULL;
    if (clang_Cursor_isNull(expression) || !integer_value(expression, &value) || value & ADDRESS_BITS)
        return NULL;
    return format("%d", TWIN_SAMPLER_ADDRESS_NONE | (value & NORMALIZED_BIT ? TWIN_SAMPLER_NORMALIZED : 0));
}

/* An expression for the TWIN_SAMPLER_ bits, or NULL if the sampler is not known or makes any coordinates good. */
static const char *sampler_bits(struct rewriter *rewriter, const struct node *sampler)
{
    sampler = passed_value(sampler);
    const struct variable *variable = sampler->kind == NODE_VARIABLE ? sampler->variable : NULL;
    if (!variable || variable->shape != SHAPE_SAMPLER)
        return constant_sampler_bits(rewriter, sampler->cursor);
    if (variable->parameter < 0)
        return constant_sampler_bits(rewriter, clang_Cursor_getVarDeclInitializer(variable->cursor));
    if (variable->function != rewriter->kernel)
        return NULL;
    return use_input(rewriter,
                     (struct twin_input){.kind = TWIN_INPUT_SAMPLER, .parameter = (uint32_t)variable->parameter});
}

static bool writes(const struct node *call)
{
    return starts_with(call->name, "write_image");
}

static bool has_sampler(const struct node *call)
{
    return call->first->next->shape == SHAPE_SAMPLER;
}

/* PoCL declares get_image_width for these, and aborts at the launch of a kernel that calls it. */
static bool is_buffer_image(const struct node *image)
{
    return strstr(type_name(image->type), "image1d_buffer");
}

/* The layer passes it. NULL unless the image is a parameter of the kernel. */
static const char *passed_width(struct rewriter *rewriter, const struct node *image)
{
    const struct variable *variable = unconverted(image)->variable;
    if (!variable || variable->function != rewriter->kernel || variable->parameter < 0)
        return NULL;
    return use_input(rewriter,
                     (struct twin_input){.kind = TWIN_INPUT_IMAGE_WIDTH, .parameter = (uint32_t)variable->parameter});
}

/* Calls with a level of detail or a sample's number have more arguments, and other limits. */
static bool hears(struct rewriter *rewriter, const struct operation *operation)
{
    const struct node *call = operation->node;
    if (operation->kind != OPERATION_BUILTIN || (!writes(call) && !starts_with(call->name, "read_image")) ||
        child_count(call) < 2 || call->first->shape != SHAPE_IMAGE ||
        child_count(call) != (writes(call) || has_sampler(call) ? 3 : 2))
        return false;
    if (is_buffer_image(call->first))
        return passed_width(rewriter, call->first);
    return !has_sampler(call) || sampler_bits(rewriter, call->first->next);
}

static void check(struct rewriter *rewriter, struct operation *operation)
{
    static const char *const sizes[] = {"get_image_width", "get_image_height", "get_image_depth"};
    const struct node *call = operation->node, *coordinates = nth_child(call, 1 + has_sampler(call));
    const char *type = type_name(call->first->type),
               *bits = has_sampler(call) ? sampler_bits(rewriter, call->first->next) : "FOCAL_SAMPLER_ADDRESS_NONE";
    const char *site = add_site(rewriter, (struct site){.check = TWIN_CHECK_IMAGE_COORDINATES,
                                                        .action = writes(call) ? TWIN_WRITES : TWIN_READS,
                                                        .node = call,
                                                        .name = name_of_node(rewriter, call->first),
                                                        .builtin = call->name});
    const struct variable *image = unconverted(call->first)->variable;
    uint32_t object = image && image->function == rewriter->kernel
                          ? object_of(rewriter, unconverted(call->first)->variable)
                          : TWIN_NO_OBJECT;
    unsigned dimensions = strstr(type, "image3d") ? 3 : strstr(type, "image2d") ? 2 : 1;
    /* A read clamps the index of an array's layer. */
    unsigned axes = dimensions + (strstr(type, "_array") && writes(call));
    for (unsigned axis = 0; axis < axes; axis++) {
        const char *selector = unconverted(coordinates)->shape == SHAPE_VECTOR ? format(".s%u", axis) : "";
        const char *query = axis < dimensions ? sizes[axis] : "get_image_array_size";
        const char *size = is_buffer_image(call->first) ? passed_width(rewriter, call->first)
                                                        : format("%s(%s)", query, operation->arguments[0]);
        require(rewriter, operation, "focal_%s_is_in_image(%s, %s, %s%s, %s, %u, %u)",
                scalar_shape_of(coordinates->type) == SHAPE_FLOAT ? "float" : "int", site, bits, coordinates->temporary,
                selector, size, axis, object);
    }
}

const struct pass images_pass = {
    .checks = TWIN_CHECK_BIT(TWIN_CHECK_IMAGE_COORDINATES),
    .runtime = "images.cl",
    .hears = hears,
    .check = check,
};
