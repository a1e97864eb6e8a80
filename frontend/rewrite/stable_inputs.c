/* Every pointer variable starts as stable, and loses that when it may get any other pointer. */
#include "rewrite/stable_inputs.h"

#include "rewrite/lvalues.h"

bool leads_to_stable_input(const struct node *pointer)
{
    if (!pointer || (pointer->shape != SHAPE_POINTER && pointer->shape != SHAPE_ARRAY))
        return false;
    if (pointer->shape == SHAPE_ARRAY)
        return leads_to_stable_input(followed_pointer(root_of(pointer)));
    if (has_symbol(pointer, NODE_UNARY, "&"))
        return leads_to_stable_input(followed_pointer(root_of(pointer->first)));
    switch (pointer->kind) {
    case NODE_VARIABLE:
        return pointer->variable->is_stable;
    case NODE_PARENTHESES:
    case NODE_CONVERSION:
    case NODE_CAST:
    case NODE_INCREMENT:
    case NODE_ASSIGNMENT:
        return leads_to_stable_input(pointer->first);
    case NODE_BINARY: {
        bool is_right = pointer->first->shape != SHAPE_POINTER || has_symbol(pointer, NODE_BINARY, ",");
        return leads_to_stable_input(is_right ? pointer->last : pointer->first);
    }
    case NODE_CONDITIONAL:
        return leads_to_stable_input(pointer->first->next) && leads_to_stable_input(pointer->last);
    default:
        return false;
    }
}

/* These two return whether anything has changed. */
static bool assign(struct variable *variable, const struct node *value)
{
    if (!variable->is_stable || leads_to_stable_input(value))
        return false;
    variable->is_stable = false;
    return true;
}

static bool follow_assignments(const struct node *node)
{
    if (node->kind == NODE_DECLARATION && node->first)
        return assign(node->variable, node->first);
    if (has_symbol(node, NODE_ASSIGNMENT, "=") && unwrapped(node->first)->kind == NODE_VARIABLE)
        return assign(unwrapped(node->first)->variable, node->last);
    if (node->kind != NODE_CALL || !node->callee)
        return false;
    bool has_changed = false;
    struct variable *parameter = node->callee->variables;
    for (const struct node *argument = node->first; argument && parameter; argument = argument->next) {
        has_changed |= assign(parameter, argument);
        parameter = parameter->next;
    }
    return has_changed;
}

void find_stable_pointers(struct rewriter *rewriter)
{
    for (size_t i = 0; i < rewriter->reached.count; i++) {
        for (struct variable *variable = rewriter->reached.items[i]->variables; variable; variable = variable->next) {
            bool is_argument = variable->function == rewriter->kernel && variable->parameter >= 0;
            variable->is_stable = variable->shape == SHAPE_POINTER && variable->space == SPACE_PRIVATE &&
                                  !variable->is_addressed &&
                                  (!is_argument || is_stable_input(rewriter->wishes, (uint32_t)variable->parameter));
        }
    }
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (size_t i = 0; i < rewriter->reached.count; i++)
            for (const struct node *body = rewriter->reached.items[i]->body, *node = body; node;
                 node = next_node(node, body))
                has_changed |= follow_assignments(node);
    }
}
