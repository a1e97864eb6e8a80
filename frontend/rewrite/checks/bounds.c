/* Accesses outside their object, through null or misaligned pointers, and writes to read-only buffers. */
#include "rewrite/lvalues.h"
#include "rewrite/tree/intervals.h"

#include <string.h>

static bool is_surely_inside(const struct dimension *dimension)
{
    struct interval index;
    return interval_of(dimension->index, &index) && index.least >= 0 && index.most < dimension->length;
}

/* As in `atomic_inc(&count)`. */
static bool is_whole_variable(const struct operation *operation, const struct access *access)
{
    const struct node *pointer = unconverted(access->pointer);
    return (operation->kind == OPERATION_ATOMIC || operation->kind == OPERATION_OUTPUT) &&
           has_symbol(pointer, NODE_UNARY, "&") && unwrapped(pointer->first)->kind == NODE_VARIABLE;
}

static bool has_doubtful_pointer(const struct operation *operation, const struct access *access)
{
    return access->pointer && !is_whole_variable(operation, access);
}

static bool is_doubtful_dimension(const struct rewriter *rewriter, const struct access *access, size_t i)
{
    return is_wanted(rewriter, TWIN_CHECK_BOUNDS) && !is_surely_inside(&access->dimensions.items[i]);
}

static bool takes_unknown_pointer(const struct operation *operation)
{
    const char *name = operation->node->name;
    if (operation->kind != OPERATION_BUILTIN || !strcmp(name, "printf") || !strcmp(name, "prefetch") ||
        !strcmp(name, "wait_group_events") || starts_with(name, "to_"))
        return false;
    FOR_EACH_NODE (argument, operation->node)
        if (argument->shape == SHAPE_POINTER)
            return true;
    return false;
}

static bool hears(struct rewriter *rewriter, const struct operation *operation)
{
    rewriter->unchecked_accesses += takes_unknown_pointer(operation);
    for (const struct access *access = operation->accesses; access < operation->accesses + operation->access_count;
         access++) {
        if (has_doubtful_pointer(operation, access))
            return true;
        for (size_t i = 0; i < access->dimensions.count; i++)
            if (is_doubtful_dimension(rewriter, access, i))
                return true;
    }
    return false;
}

static void check_pointer(struct rewriter *rewriter, struct operation *operation, struct access *access)
{
    const char *site = add_site(rewriter, site_of_access(rewriter, operation, access, TWIN_CHECK_BOUNDS));
    require(rewriter, operation, "%s%sfocal_may_access(%s, %s, FOCAL_ADDRESS(%s), %s, %s, %s, %d, %d)",
            operation->kind == OPERATION_COPY ? format("!%s", operation->arguments[2]) : "",
            operation->kind == OPERATION_COPY ? " || " : "", site, access->bounds, access->pointer->temporary,
            access->address, access->size, access->alignment, access->space, access->action != TWIN_READS);
}

static void check_dimension(struct rewriter *rewriter, struct operation *operation, const struct access *access,
                            const struct dimension *dimension)
{
    struct site site = site_of_access(rewriter, operation, access, TWIN_CHECK_BOUNDS);
    site.name = name_of_node(rewriter, dimension->array);
    site.element = element_of(dimension->array->type);
    const char *object =
        access->variable ? format("%u", object_of(rewriter, access->variable)) : format("%s.object", access->bounds);
    require(rewriter, operation, "focal_may_index(%s, %s, %lld, %s%s)", add_site(rewriter, site),
            dimension->index->temporary, dimension->length, object,
            dimension->array->kind == NODE_VARIABLE ? "" : " | FOCAL_PART");
}

/* An index that leaves its dimension is the cause if the access leaves its object too. */
static void check(struct rewriter *rewriter, struct operation *operation)
{
    for (struct access *access = operation->accesses; access < operation->accesses + operation->access_count;
         access++) {
        for (size_t i = 0; i < access->dimensions.count; i++)
            if (is_doubtful_dimension(rewriter, access, i))
                check_dimension(rewriter, operation, access, &access->dimensions.items[i]);
        if (has_doubtful_pointer(operation, access))
            check_pointer(rewriter, operation, access);
    }
}

static void describe_object(struct rewriter *rewriter, struct variable *variable, bool is_argument, const char *bounds)
{
    struct twin_input input = {.kind = TWIN_INPUT_READ_ONLY, .parameter = (uint32_t)variable->parameter};
    if (is_argument && target_space_of(variable->type) == SPACE_GLOBAL && is_wanted(rewriter, TWIN_CHECK_READ_ONLY))
        put(rewriter, "%s.object |= (uint)%s * FOCAL_UNWRITABLE; ", bounds, use_input(rewriter, input));
}

const struct pass bounds_pass = {
    .checks = TWIN_CHECK_BIT(TWIN_CHECK_BOUNDS) | TWIN_CHECK_BIT(TWIN_CHECK_NULL) |
              TWIN_CHECK_BIT(TWIN_CHECK_ALIGNMENT) | TWIN_CHECK_BIT(TWIN_CHECK_READ_ONLY),
    .runtime = "bounds.cl",
    .needs_bounds = true,
    .describe_object = describe_object,
    .hears = hears,
    .check = check,
};
