/* A pointer variable has a variable for its bounds. A pointer that goes into memory or an integer has its bounds
 * remembered by the work-item, and is searched for when it comes back. */
#include "rewrite/pointers.h"

#include "rewrite/lvalues.h"

#include <string.h>

#define UNKNOWN_BOUNDS "focal_unknown_bounds"

const char *new_bounds(struct rewriter *rewriter)
{
    const char *name = new_name(rewriter, "bounds");
    text_printf(&rewriter->locals, "    struct focal_bounds %s = {0};\n", name);
    return name;
}

static bool is_null_constant(const struct rewriter *rewriter, const struct node *node)
{
    while (node->kind == NODE_PARENTHESES || node->kind == NODE_CONVERSION || node->kind == NODE_CAST)
        node = node->first;
    int64_t value;
    if (node->shape == SHAPE_INTEGER)
        return !has_side_effects(node) && integer_value(node->cursor, &value) && value == 0;
    return node->kind == NODE_OTHER && strcmp(text_of_node(rewriter, node), "NULL") == 0;
}

/* NULL unless it names a pointer variable that has bounds of its own. */
static const char *bounds_of_named(const struct node *lvalue)
{
    lvalue = unwrapped(lvalue);
    return lvalue->kind == NODE_VARIABLE ? lvalue->variable->bounds : NULL;
}

static const char *derive(struct rewriter *rewriter, struct node *node, enum derivation derivation, const char *source)
{
    rewriter->searches |= derivation == DERIVED_BY_SEARCH;
    node->derivation = derivation;
    node->source_bounds = source;
    return new_bounds(rewriter);
}

static bool is_in_union(const struct node *member)
{
    return clang_getCursorSemanticParent(clang_getCursorReferenced(member->cursor)).kind == CXCursor_UnionDecl;
}

static bool confines_pointers(const struct node *array, enum rows rows)
{
    if (array->shape != SHAPE_ARRAY || length_of(array->type) <= 0)
        return false;
    if (array->kind == NODE_MEMBER)
        return !is_flexible(array) && !is_in_union(array);
    int64_t index;
    return array->kind == NODE_SUBSCRIPT &&
           (rows == ROWS_ALWAYS || (rows == ROWS_USUALLY && !(integer_value(array->last->cursor, &index) && !index)));
}

/* Of an array that stands for its first element, or of `&lvalue`. */
static const char *bounds_of_place(struct rewriter *rewriter, struct node *pointer, struct node *lvalue, enum rows rows)
{
    struct node *container = containing_value(lvalue);
    if (pointer != lvalue && lvalue->kind == NODE_SUBSCRIPT && container && container->shape == SHAPE_ARRAY)
        return bounds_of_pointer(rewriter, container, rows == ROWS_ALWAYS ? ROWS_ALWAYS : ROWS_NEVER);

    struct node *root = root_of(lvalue), *followed = followed_pointer(root);
    const char *whole = followed ? bounds_of_pointer(rewriter, followed, rows) : NULL;
    if (!whole && (root->kind != NODE_VARIABLE || (root->shape == SHAPE_ARRAY && length_of(root->type) < 0)))
        return UNKNOWN_BOUNDS;
    if (pointer == lvalue && confines_pointers(lvalue, rows))
        return derive(rewriter, pointer, DERIVED_BY_NARROWING, whole);
    return whole ? whole : derive(rewriter, pointer, DERIVED_FROM_VARIABLE, NULL);
}

/* The cast from a pointer, where the integer is that plus or minus an offset, or rounded. */
static struct node *address_in(struct node *integer)
{
    integer = unconverted(integer);
    if (integer->kind == NODE_CAST)
        return integer->first->shape == SHAPE_POINTER ? integer : address_in(integer->first);
    if (integer->kind != NODE_BINARY || !strchr("+-&", integer->symbol[0]) || integer->symbol[1])
        return NULL;
    struct node *left = address_in(integer->first), *right = address_in(integer->last);
    if (left && right)
        return NULL;
    return left || integer->symbol[0] == '-' ? left : right;
}

static bool changes_space(const struct node *cast)
{
    return target_space_of(cast->type) != target_space_of(cast->first->type);
}

static bool converts_pointer(const struct node *call)
{
    return !call->callee && call->first &&
           (!strcmp(call->name, "to_global") || !strcmp(call->name, "to_local") || !strcmp(call->name, "to_private"));
}

static const char *bounds_of_cast(struct rewriter *rewriter, struct node *cast, enum rows rows)
{
    if (is_null_constant(rewriter, cast))
        return new_bounds(rewriter);
    if (cast->first->shape == SHAPE_INTEGER && cast->kind == NODE_CAST) {
        struct node *address = address_in(cast->first);
        return derive(rewriter, cast, DERIVED_BY_SEARCH,
                      address && target_space_of(address->first->type) == target_space_of(cast->type)
                          ? bounds_of_pointer(rewriter, address->first, ROWS_NEVER)
                          : NULL);
    }
    if (cast->first->shape != SHAPE_POINTER && cast->first->shape != SHAPE_ARRAY)
        return UNKNOWN_BOUNDS;
    const char *source = bounds_of_pointer(rewriter, cast->first, rows);
    if (!strcmp(source, UNKNOWN_BOUNDS) || (cast->kind == NODE_CONVERSION && !changes_space(cast)))
        return source;
    return derive(rewriter, cast, DERIVED_BY_CAST, source);
}

static const char *find_bounds(struct rewriter *rewriter, struct node *node, enum rows rows)
{
    if (node->kind == NODE_PARENTHESES)
        return bounds_of_pointer(rewriter, node->first, rows);
    if (node->shape == SHAPE_ARRAY)
        return bounds_of_place(rewriter, node, node, rows);
    if (has_symbol(node, NODE_UNARY, "&"))
        return bounds_of_place(rewriter, node, unwrapped(node->first), rows);
    switch (node->kind) {
    case NODE_CONVERSION:
    case NODE_CAST:
        return bounds_of_cast(rewriter, node, rows);
    case NODE_BINARY: {
        bool is_right = node->first->shape != SHAPE_POINTER || has_symbol(node, NODE_BINARY, ",");
        return bounds_of_pointer(rewriter, is_right ? node->last : node->first, rows);
    }
    case NODE_CONDITIONAL:
        return new_bounds(rewriter);
    case NODE_CALL:
        if (converts_pointer(node))
            return bounds_of_cast(rewriter, node, rows);
        return node->callee ? new_bounds(rewriter) : UNKNOWN_BOUNDS;
    case NODE_ASSIGNMENT:
    case NODE_INCREMENT:
    case NODE_VARIABLE: {
        const char *own = bounds_of_named(node->kind == NODE_VARIABLE ? node : node->first);
        return own ? own : derive(rewriter, node, DERIVED_BY_SEARCH, NULL);
    }
    default:
        if (is_null_constant(rewriter, node))
            return new_bounds(rewriter);
        return is_load(node) ? derive(rewriter, node, DERIVED_BY_SEARCH, NULL) : UNKNOWN_BOUNDS;
    }
}

const char *bounds_of_pointer(struct rewriter *rewriter, struct node *pointer, enum rows rows)
{
    if (!pointer->bounds)
        pointer->bounds = rewriter->follows_pointers ? find_bounds(rewriter, pointer, rows) : UNKNOWN_BOUNDS;
    return pointer->bounds;
}

static void describe_object(struct rewriter *rewriter, struct variable *variable, bool is_argument, const char *bounds)
{
    FOR_EACH_PASS (pass, rewriter)
        if ((*pass)->describe_object)
            (*pass)->describe_object(rewriter, variable, is_argument, bounds);
}

void put_variable_bounds(struct rewriter *rewriter, struct variable *variable, const char *bounds)
{
    put(rewriter, "%s = focal_object(FOCAL_ADDRESS(&%s), sizeof %s, %u); ", bounds, variable->name, variable->name,
        object_of(rewriter, variable));
    describe_object(rewriter, variable, false, bounds);
}

static void put_argument_bounds(struct rewriter *rewriter, struct variable *variable, const char *bounds)
{
    struct twin_input input = {.kind = TWIN_INPUT_SIZE, .parameter = (uint32_t)variable->parameter};
    const char *size = use_input(rewriter, input);
    input.kind = TWIN_INPUT_BEFORE;
    const char *before = target_space_of(variable->type) == SPACE_LOCAL ? "0" : use_input(rewriter, input);
    put(rewriter, "%s = focal_object(FOCAL_ADDRESS(%s) - %s, %s, %u); ", bounds, variable->name, before, size,
        object_of(rewriter, variable));
    describe_object(rewriter, variable, true, bounds);
}

static void put_remembering(struct rewriter *rewriter, const char *pointer, CXType type, const char *bounds)
{
    put(rewriter, "FOCAL_REMEMBER(%s, %s, %d); ", pointer, bounds, target_space_of(type));
}

void enter_pointers(struct rewriter *rewriter)
{
    put(rewriter, "    struct focal_bounds " UNKNOWN_BOUNDS " = focal_anything();\n");
    if (!rewriter->follows_pointers)
        return;
    if (rewriter->function->returns_pointer)
        put(rewriter, "    *focal_returned = focal_object(0, 0, 0);\n");
    for (struct variable *variable = rewriter->function->variables; variable; variable = variable->next) {
        if (variable->shape != SHAPE_POINTER || variable->space != SPACE_PRIVATE || !*variable->name)
            continue;
        const char *bounds = new_bounds(rewriter);
        variable->bounds = variable->is_addressed ? NULL : bounds;
        if (variable->parameter < 0)
            continue;
        put(rewriter, "    ");
        if (rewriter->function == rewriter->kernel)
            put_argument_bounds(rewriter, variable, bounds);
        else
            put(rewriter, "%s = *focal_given%d; ", bounds, variable->parameter);
        if (variable->is_addressed)
            put_remembering(rewriter, variable->name, variable->type, bounds);
        put(rewriter, "\n");
    }
}

/* The bounds that must follow the pointer where it goes; "" if it goes into memory or an integer; NULL if it stays. */
static const char *destination_of(const struct rewriter *rewriter, const struct node *node)
{
    const struct node *user = node->parent;
    switch (user->kind) {
    case NODE_DECLARATION:
        if (user->variable->shape != SHAPE_POINTER)
            return NULL;
        return user->variable->bounds ? user->variable->bounds : "";
    case NODE_ASSIGNMENT:
        if (node != user->last || !has_symbol(user, NODE_ASSIGNMENT, "="))
            return NULL;
        return bounds_of_named(user->first) ? bounds_of_named(user->first) : "";
    case NODE_RETURN:
        return rewriter->function->returns_pointer ? "*focal_returned" : NULL;
    case NODE_CONDITIONAL:
        return node == user->first ? NULL : user->bounds;
    case NODE_CAST:
        return user->shape == SHAPE_INTEGER ? "" : NULL;
    case NODE_LIST:
        return unconverted(node)->kind == NODE_STRING || node->kind == NODE_LIST ? NULL : "";
    default:
        return NULL;
    }
}

/* A null constant stays one, and needs no bounds: the checks know a null pointer by its value too. */
bool emit_passing_bounds(struct rewriter *rewriter, struct node *node)
{
    if (!rewriter->follows_pointers || (node->shape != SHAPE_POINTER && node->shape != SHAPE_ARRAY))
        return false;
    const char *destination = destination_of(rewriter, node);
    if (!destination || is_null_constant(rewriter, node))
        return false;
    const char *bounds = bounds_of_pointer(rewriter, node, ROWS_USUALLY);
    if (!strcmp(bounds, destination))
        return false;
    const char *pointer = new_name(rewriter, "pointer");
    put(rewriter, "({ FOCAL_TYPE((%s)) %s = (", text_of_node(rewriter, node), pointer);
    emit_inner(rewriter, node);
    put(rewriter, "); ");
    if (*destination)
        put(rewriter, "%s = %s; ", destination, bounds);
    else if (target_space_of(node->type) == SPACE_GENERIC)
        put_remembering(rewriter, format("(__generic const volatile void *)%s", pointer), node->type, bounds);
    else
        put_remembering(rewriter, pointer, node->type, bounds);
    put(rewriter, "%s; })", pointer);
    return true;
}

/* A cast may turn a pointer to a member into one to its struct, and one memory has other addresses in another space. */
static void emit_cast(struct rewriter *rewriter, struct node *cast)
{
    put(rewriter, "({ ");
    const char *pointer = hoist(rewriter, cast->first);
    put(rewriter, cast->kind == NODE_CAST ? "%s = focal_whole(%s); " : "%s = %s; ", cast->bounds, cast->source_bounds);
    if (changes_space(cast))
        put(rewriter, "FOCAL_MOVE(%s, %s, %s); ", cast->bounds, pointer, space_keyword(target_space_of(cast->type)));
    put_text(rewriter, cast->start, cast->first->start);
    put(rewriter, "%s", pointer);
    put_text(rewriter, cast->first->end, cast->end);
    put(rewriter, "; })");
}

static void put_search(struct rewriter *rewriter, const struct node *node, const char *pointer)
{
    put(rewriter, "%s = focal_search(focal, FOCAL_ADDRESS(%s), %d, %s); ", node->bounds, pointer,
        target_space_of(node->type), node->source_bounds ? node->source_bounds : UNKNOWN_BOUNDS);
}

bool emit_deriving_bounds(struct rewriter *rewriter, struct node *node)
{
    if (node->derivation == DERIVED_NOT)
        return false;
    if (node->derivation == DERIVED_BY_CAST) {
        emit_cast(rewriter, node);
        return true;
    }
    const char *pointer = new_name(rewriter, "pointer"), *text = text_of_node(rewriter, node);
    put(rewriter, "({ FOCAL_TYPE((%s)) %s = (", text, pointer);
    emit_inner(rewriter, node);
    put(rewriter, "); ");
    if (node->derivation == DERIVED_BY_SEARCH)
        put_search(rewriter, node, pointer);
    else if (!node->source_bounds)
        put_variable_bounds(rewriter, root_of(node->kind == NODE_UNARY ? node->first : node)->variable, node->bounds);
    if (node->derivation == DERIVED_BY_NARROWING)
        put(rewriter, "%s = focal_part(%s, FOCAL_ADDRESS(%s), sizeof(%s)); ", node->bounds,
            node->source_bounds ? node->source_bounds : node->bounds, pointer, text);
    put(rewriter, "%s; })", pointer);
    return true;
}

static bool hears_step(struct rewriter *rewriter, const struct operation *operation)
{
    return rewriter->follows_pointers && operation->kind == OPERATION_UPDATE &&
           operation->node->shape == SHAPE_POINTER && !bounds_of_named(operation->accesses[0].node);
}

/* It may have left its object, and be inside another. */
static void after_step(struct rewriter *rewriter, struct operation *operation)
{
    CXType type = operation->node->type;
    put_remembering(rewriter, operation->value, type,
                    format("focal_search(focal, FOCAL_ADDRESS(%s), %d, " UNKNOWN_BOUNDS ")", operation->old_value,
                           target_space_of(type)));
}

const struct pass pointer_steps_pass = {.hears = hears_step, .after = after_step};
