/* Accesses outside their object, through null or misaligned pointers, and writes to read-only buffers. */
#include "rewrite/checks/bounds_loops.h"
#include "rewrite/checks/bounds_static.h"
#include "rewrite/lvalues.h"
#include "rewrite/reach.h"

#include <string.h>

static bool has_doubtful_pointer(const struct operation *operation, const struct access *access)
{
    return access->pointer && !is_surely_in_object(operation, access);
}

static bool is_doubtful_dimension(const struct rewriter *rewriter, const struct access *access, size_t i)
{
    return is_wanted(rewriter, TWIN_CHECK_BOUNDS) && !is_surely_in_dimension(&access->dimensions.items[i]);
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

static const char *input_for(struct rewriter *rewriter, enum twin_input_kind kind, const struct variable *parameter,
                             size_t bytes)
{
    return use_input(
        rewriter,
        (struct twin_input){.kind = kind, .parameter = (uint32_t)parameter->parameter, .bytes = (uint32_t)bytes});
}

static const char *unwritable_bit(struct rewriter *rewriter, const struct variable *parameter)
{
    if (target_space_of(parameter->type) != SPACE_GLOBAL || !is_wanted(rewriter, TWIN_CHECK_READ_ONLY))
        return "0";
    return format("(uint)%s * FOCAL_UNWRITABLE", input_for(rewriter, TWIN_INPUT_READ_ONLY, parameter, 0));
}

/* The kernel's parameter, if the access is within one element of that very pointer, as most are. */
static struct variable *indexed_argument(const struct rewriter *rewriter, const struct access *access)
{
    const struct node *pointer = passed_value(access->pointer);
    struct variable *variable = pointer->kind == NODE_VARIABLE ? pointer->variable : NULL;
    if (!access->lvalue || has_flexible_part(access->node) || !variable || variable->function != rewriter->kernel ||
        variable->parameter < 0 || variable->shape != SHAPE_POINTER || variable->assignment_count ||
        variable->is_addressed || !is_wanted(rewriter, TWIN_CHECK_BOUNDS) ||
        size_of(element_of(variable->type)) != size_of(element_of(access->pointer->type)))
        return NULL;
    return variable;
}

/* Returns the name of a function like focal_may_access that knows the argument's bounds. It puts them together itself,
 * or the compiler would do that at the work-item's start, and it keeps the call short in a compact twin. */
static const char *check_of_argument(struct rewriter *rewriter, const struct access *access, struct variable *argument)
{
    bool writes = access->action != TWIN_READS;
    const char *name = format("focal_may_%s_%d_in_%d", writes ? "write" : "read", argument->parameter, access->space);
    if (strstr(text_string(&rewriter->functions), name))
        return name;
    const char *before =
        target_space_of(argument->type) == SPACE_LOCAL ? "0" : input_for(rewriter, TWIN_INPUT_BEFORE, argument, 0);
    const char *size = input_for(rewriter, TWIN_INPUT_SIZE, argument, 0);
    uint32_t object = object_of(rewriter, argument);
    text_printf(&rewriter->functions, "FOCAL_DEFINE_MAY_ACCESS(%s, %s, %s, %u | %s, %d, %d)\n", name, before, size,
                object, writes ? unwritable_bit(rewriter, argument) : "0", access->space, writes);
    return name;
}

/* The host has counted the elements, so the usual case costs one comparison. */
static const char *is_counted(struct rewriter *rewriter, const struct access *access, const struct variable *argument)
{
    const char *count = input_for(rewriter, access->action == TWIN_READS ? TWIN_INPUT_READABLE : TWIN_INPUT_WRITABLE,
                                  argument, size_of(element_of(argument->type)));
    const struct node *root = root_of(access->node), *index = root->kind == NODE_SUBSCRIPT ? index_of(root) : NULL;
    const char *type = index && size_of(index->type) > sizeof(uint32_t) ? "unsigned long" : "unsigned";
    return format("!FOCAL_UNLIKELY((%s)%s >= (%s)%s)", type, index ? index->temporary : "0", type, count);
}

static void check_pointer(struct rewriter *rewriter, struct operation *operation, struct access *access)
{
    struct variable *argument = indexed_argument(rewriter, access);
    struct site site = site_of_access(rewriter, operation, access, TWIN_CHECK_BOUNDS);
    site.is_provable &= argument != NULL;
    const char *at_site = add_site(rewriter, site), *unless_proven = prove_element(rewriter, access);
    const char *place = format("FOCAL_ADDRESS(%s), %s, %s, %s", access->pointer->temporary, access->address,
                               access->size, access->alignment);
    if (argument) {
        const char *may_access = check_of_argument(rewriter, access, argument);
        require(rewriter, operation, "%s%s || %s(%s, %s)", unless_proven, is_counted(rewriter, access, argument),
                may_access, at_site, place);
        return;
    }
    const char *unless_empty = operation->kind == OPERATION_COPY ? format("!%s || ", operation->arguments[2]) : "";
    require(rewriter, operation, "%s%sfocal_may_access(%s, %s, %s, %d, %d)", unless_proven, unless_empty, at_site,
            access->bounds, place, access->space, access->action != TWIN_READS);
}

static void check_dimension(struct rewriter *rewriter, struct operation *operation, const struct access *access,
                            const struct dimension *dimension)
{
    struct site site = site_of_access(rewriter, operation, access, TWIN_CHECK_BOUNDS);
    site.name = name_of_node(rewriter, dimension->array);
    site.element = element_of(dimension->array->type);
    site.is_provable = false;
    const char *object =
        access->variable ? format("%u", object_of(rewriter, access->variable)) : format("%s.object", access->bounds);
    require(rewriter, operation, "%sfocal_may_index(%s, %s, %lld, %s%s)", prove_index(rewriter, dimension),
            add_site(rewriter, site), dimension->index->temporary, dimension->length, object,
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
    if (is_argument)
        put(rewriter, "%s.object |= %s; ", bounds, unwritable_bit(rewriter, variable));
}

const struct pass bounds_pass = {
    .checks = TWIN_CHECK_BIT(TWIN_CHECK_BOUNDS) | TWIN_CHECK_BIT(TWIN_CHECK_NULL) |
              TWIN_CHECK_BIT(TWIN_CHECK_ALIGNMENT) | TWIN_CHECK_BIT(TWIN_CHECK_READ_ONLY),
    .runtime = "bounds.cl",
    .needs_bounds = true,
    .describe_object = describe_object,
    .hears = hears,
    .check = check,
    .replace = emit_loop_twice,
};
