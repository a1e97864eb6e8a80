/* Follows unchanged parameters back to the variables whose addresses they are given. */
#include "rewrite/checks/bounds_static.h"

#include "rewrite/lvalues.h"
#include "rewrite/tree/intervals.h"

static bool is_below(const struct node *index, long long length)
{
    struct interval values;
    return length > 0 && interval_of(index, &values) && values.least >= 0 && values.most < length;
}

bool is_surely_in_dimension(const struct dimension *dimension)
{
    return is_below(dimension->index, dimension->length);
}

static long long sure_length(const struct node *pointer);

/* For the lvalue that follows a pointer. */
static bool is_sure_element(const struct node *root)
{
    long long length = sure_length(followed_pointer(root));
    return root->kind == NODE_SUBSCRIPT ? is_below(index_of(root), length) : length > 0;
}

static bool is_sure_place(const struct node *lvalue)
{
    const struct node *container = containing_value(lvalue);
    if (!container)
        return lvalue->kind == NODE_VARIABLE || (followed_pointer(lvalue) && is_sure_element(lvalue));
    return (lvalue->kind != NODE_SUBSCRIPT || is_below(index_of(lvalue), length_of(container->type))) &&
           is_sure_place(container);
}

static long long sure_length_of_parameter(struct variable *parameter)
{
    if (!parameter->is_measured) {
        parameter->is_measured = true;
        for (size_t i = 0; i < parameter->function->calls.count; i++) {
            long long length =
                sure_length(nth_child(parameter->function->calls.items[i], (unsigned)parameter->parameter));
            if (i == 0 || length < parameter->sure_length)
                parameter->sure_length = length;
        }
    }
    return parameter->sure_length;
}

/* How many elements there are from the pointer on, at least. */
static long long sure_length(const struct node *pointer)
{
    const struct node *source = unconverted(pointer);
    if ((source->shape != SHAPE_POINTER && source->shape != SHAPE_ARRAY) ||
        size_of(element_of(source->type)) != size_of(element_of(pointer->type)))
        return 0;
    if (source->shape == SHAPE_ARRAY)
        return is_sure_place(source) ? length_of(source->type) : 0;
    if (has_symbol(source, NODE_UNARY, "&"))
        return is_sure_place(unwrapped(source->first));
    struct variable *variable = source->kind == NODE_VARIABLE ? source->variable : NULL;
    if (!variable || variable->parameter < 0 || variable->assignment_count || variable->is_addressed)
        return 0;
    return sure_length_of_parameter(variable);
}

bool is_surely_in_object(const struct operation *operation, const struct access *access)
{
    if (operation->node->kind != NODE_CALL)
        return !has_flexible_part(access->node) && is_sure_element(root_of(access->node));
    return (operation->kind == OPERATION_ATOMIC || operation->kind == OPERATION_OUTPUT) &&
           sure_length(access->pointer) > 0;
}
