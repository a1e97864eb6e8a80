/* The operation that first makes a NaN or an infinity. It tags its result, and is reported when a value with that tag,
 * still not finite, is stored in a buffer or an image. Private memory as a whole has one tag, and so has local. */
#include "base/sizes.h"
#include "rewrite/checks/tags.h"

#include <string.h>

enum { RECORDED_OPERANDS = 3, GROUP_TAG_WORDS = 6, SPARE_LOCAL_BYTES = 128, MOST_MEMBERS = 64 };

struct state {
    struct tags tags;
    bool has_group_tag;
};

struct operand {
    const char *value, *tag;
    CXType type;
};

struct calculation {
    struct node *node;
    LIST(struct operand) operands;
    struct text formula; /* as in twin_site's `name`; empty if it only hands on what it is given */
};

static struct state *state_of(const struct rewriter *rewriter)
{
    return rewriter->pass_state[TWIN_CHECK_NAN];
}

static bool is_real(CXType type)
{
    return scalar_shape_of(type) == SHAPE_FLOAT;
}

static CXType component_of(CXType type)
{
    return shape_of(type) == SHAPE_VECTOR ? element_of(type) : type;
}

static bool is_arithmetic(const struct node *node)
{
    return (node->kind == NODE_BINARY || node->kind == NODE_ASSIGNMENT) && strchr("+-*/", node->symbol[0]);
}

static bool converts(const struct node *node)
{
    return node->kind == NODE_CONVERSION || node->kind == NODE_CAST;
}

static bool narrows(const struct node *node)
{
    return converts(node) && is_real(node->first->type) &&
           size_of(component_of(node->type)) < size_of(component_of(node->first->type));
}

static bool has_real_operand(const struct node *node)
{
    FOR_EACH_NODE (operand, node)
        if (is_real(operand->type))
            return true;
    return false;
}

/* The result of a group's function may be another work-item's doing. */
static bool may_make(const struct node *node)
{
    return is_arithmetic(node) || narrows(node) ||
           (is_calculation(node) && has_real_operand(node) && !strstr(node->name, "group"));
}

static bool is_vector_literal(const struct node *node)
{
    return node->kind == NODE_COMPOUND_LITERAL && node->shape == SHAPE_VECTOR && node->first;
}

/* What is made of constants alone, as 1.0f / 0.0f is, is meant. */
static bool is_examined(const struct node *node)
{
    return is_real(node->type) && node->kind != NODE_ASSIGNMENT && !condition_of_choice(node) &&
           (may_make(node) || is_calculation(node) || is_vector_literal(node) || node->kind == NODE_CONDITIONAL) &&
           !is_literal(node);
}

static bool may_load_tag(const struct tags *tags, const struct node *node)
{
    struct access access;
    return reads_memory(tags, node, &access) && access.space != SPACE_GLOBAL && access.space != SPACE_CONSTANT;
}

static bool is_source(const struct tags *tags, const struct node *node)
{
    return is_real(node->type) && ((may_make(node) && !is_literal(node)) || may_load_tag(tags, node));
}

static const char *derive(struct tags *tags, struct node *node)
{
    if (condition_of_choice(node))
        return tag_of_chosen(tags, node);
    if (is_examined(node) || may_load_tag(tags, node))
        return slot_of(tags, node);
    bool has_sign = has_symbol(node, NODE_UNARY, "-") || has_symbol(node, NODE_UNARY, "+");
    return converts(node) || has_sign ? tag_of(tags, node->first) : NULL;
}

static const struct tag_rules rules = {"ulong4", is_real, is_source, derive};

static bool prepare(struct rewriter *rewriter)
{
    struct state *state = rewriter->pass_state[TWIN_CHECK_NAN] = NEW(struct state, 1);
    bool has_source = false;
    for (size_t i = 0; i < rewriter->reached.count; i++) {
        const struct function *function = rewriter->reached.items[i];
        for (const struct node *node = function->body; node; node = next_node(node, function->body))
            has_source |= is_real(node->type) && may_make(node);
    }
    if (!has_source)
        return false;
    for (const struct variable *variable = rewriter->kernel->variables; variable; variable = variable->next)
        state->has_group_tag |= variable->space == SPACE_LOCAL ||
                                (variable->shape == SHAPE_POINTER && target_space_of(variable->type) == SPACE_LOCAL);
    state->has_group_tag &= rewriter->wishes->spare_local_bytes >= SPARE_LOCAL_BYTES;
    state->tags = find_plain_variables(rewriter, &rules);
    find_tagged_variables(&state->tags);
    text_printf(&rewriter->context_members, " ulong4 private_tag; __local ulong *group_tag;");
    text_printf(&rewriter->bounds_members, " ulong true_space;");
    text_printf(&rewriter->definitions, "#define FOCAL_NAN %d\n#define FOCAL_INFINITY %d\n", TWIN_NAN, TWIN_INFINITY);
    text_printf(&rewriter->definitions, "#define FOCAL_HAS_GROUP_TAG %d\n", state->has_group_tag);
    return true;
}

static void enter(struct rewriter *rewriter)
{
    enter_tags(&state_of(rewriter)->tags);
    if (rewriter->function != rewriter->kernel)
        return;
    put(rewriter, "focal->private_tag = 0; ");
    if (state_of(rewriter)->has_group_tag)
        put(rewriter, "__local ulong focal_group_tag[%d]; focal_begin_group_tag(focal, focal_group_tag); ",
            GROUP_TAG_WORDS);
}

static void describe_object(struct rewriter *rewriter, struct variable *variable, bool is_argument, const char *bounds)
{
    put(rewriter, "%s.true_space = %d; ", bounds, is_argument ? target_space_of(variable->type) : variable->space);
}

/* ---- Classes: finite, infinite or NaN, whichever is worst among a value's parts */

struct members {
    const char *record, *worst;
    unsigned count;
};

static void add_members(struct members *members, const char *value, CXType type);

static enum CXVisitorResult add_field(CXCursor field, CXClientData data)
{
    struct members *members = data;
    const char *record = members->record, *name = name_of(field);
    if (*name && !strchr(name, ' '))
        add_members(members, format("%s.%s", record, name), clang_getCursorType(field));
    members->record = record;
    return CXVisit_Continue;
}

static void add_members(struct members *members, const char *value, CXType type)
{
    type = clang_getCanonicalType(type);
    if (is_real(type) && members->count++ < MOST_MEMBERS) {
        const char *own = format("FOCAL_%s_CLASS(%s)", shape_of(type) == SHAPE_VECTOR ? "VECTOR" : "SCALAR", value);
        members->worst = members->worst ? format("(%s | %s)", members->worst, own) : own;
    } else if (shape_of(type) == SHAPE_RECORD && clang_getTypeDeclaration(type).kind != CXCursor_UnionDecl) {
        members->record = value;
        clang_Type_visitFields(type, add_field, members);
    }
    for (long long i = 0; shape_of(type) == SHAPE_ARRAY && i < length_of(type) && i < MOST_MEMBERS; i++)
        add_members(members, format("%s[%lld]", value, i), element_of(type));
}

/* NULL if it has no real number in it. */
static const char *class_of(const char *value, CXType type)
{
    struct members members = {0};
    add_members(&members, value, type);
    return members.worst;
}

/* ---- Calculations */

static void add_operand(struct tags *tags, struct calculation *calculation, struct node *node)
{
    APPEND(calculation->operands, (struct operand){value_of(tags, node), tag_of(tags, node), node->type});
}

static bool is_product(const struct node *node)
{
    node = unconverted(node);
    return has_symbol(node, NODE_UNARY, "-") ? is_product(node->first)
                                             : has_symbol(node, NODE_BINARY, "*") && is_real(node->type);
}

/* A product that the compiler may fuse with a sum is not looked at by itself, which would change the last bit. */
static void add_term(struct tags *tags, struct calculation *calculation, struct node *node, bool opens_product)
{
    struct node *inner = unconverted(node);
    if (opens_product && is_real(inner->type) && has_symbol(inner, NODE_UNARY, "-")) {
        text_printf(&calculation->formula, "-");
        add_term(tags, calculation, inner->first, true);
    } else if (opens_product && is_product(inner)) {
        text_printf(&calculation->formula, "# * #");
        add_operand(tags, calculation, inner->first);
        add_operand(tags, calculation, inner->last);
    } else {
        text_printf(&calculation->formula, "#");
        add_operand(tags, calculation, node);
    }
}

static struct calculation read_calculation(struct tags *tags, struct node *node)
{
    struct calculation calculation = {.node = node};
    if (node->kind == NODE_BINARY) {
        bool adds = strchr("+-", node->symbol[0]), fuses_left = adds && is_product(node->first);
        add_term(tags, &calculation, node->first, fuses_left);
        text_printf(&calculation.formula, " %s ", node->symbol);
        add_term(tags, &calculation, node->last, adds && !fuses_left && is_product(node->last));
        return calculation;
    }
    const struct node *parent = is_vector_literal(node) ? node->first : node;
    struct text list = {0};
    FOR_EACH_NODE (operand, parent) {
        bool is_spread = operand->shape == SHAPE_VECTOR && node->shape != SHAPE_VECTOR;
        text_printf(&list, "%s%s", list.length ? ", " : "", is_spread ? "(#, ...)" : "#");
        add_operand(tags, &calculation, operand);
    }
    if (may_make(node))
        text_printf(&calculation.formula, node->kind == NODE_CALL ? "%s(%s)" : "(%s)%s",
                    node->kind == NODE_CALL ? node->name : type_name(component_of(node->type)), list.bytes);
    return calculation;
}

/* The old value of an update is in `operation` from `before` on. */
static struct calculation read_update(struct tags *tags, const struct operation *operation, const char *old_tag)
{
    struct node *node = operation->node;
    struct calculation calculation = {.node = node};
    bool needs_parentheses = node->symbol[0] == '/' && is_product(node->last);
    APPEND(calculation.operands, (struct operand){operation->old_value, old_tag, node->type});
    text_printf(&calculation.formula, "# %c %s", node->symbol[0], needs_parentheses ? "(" : "");
    add_term(tags, &calculation, node->last, true);
    text_printf(&calculation.formula, "%s", needs_parentheses ? ")" : "");
    return calculation;
}

static void write_making(struct text *out, struct rewriter *rewriter, const struct calculation *calculation,
                         const char *result, const char *slot)
{
    const struct node *node = calculation->node;
    size_t count = size_min(calculation->operands.count, RECORDED_OPERANDS);
    struct site site = {.check = TWIN_CHECK_NAN,
                        .action = TWIN_COMPUTES,
                        .node = node,
                        .name = calculation->formula.bytes,
                        .element = component_of(node->type)};
    for (const struct operand *operand = calculation->operands.items; operand < calculation->operands.items + count;
         operand++) {
        if (is_real(operand->type) && size_of(component_of(operand->type)) > size_of(site.element))
            site.element = component_of(operand->type);
    }
    text_printf(out, "if (!%s.x && focal_given < focal_class) { uint focal_lane = 0; ", slot);
    if (node->shape == SHAPE_VECTOR)
        text_printf(out,
                    "while (focal_lane < %lld && FOCAL_SCALAR_CLASS(%s[focal_lane]) != focal_class) focal_lane++; ",
                    length_of(node->type) - 1, result);
    text_printf(out, "%s = focal_made(%s, focal_class", slot, add_site(rewriter, site));
    for (size_t i = 0; i < RECORDED_OPERANDS; i++) {
        const struct operand *operand = i < count ? &calculation->operands.items[i] : NULL;
        const char *lane = operand && shape_of(operand->type) == SHAPE_VECTOR
                               ? format("[focal_lane %% %lld]", length_of(operand->type))
                               : "";
        text_printf(out,
                    size_of(site.element) == sizeof(double) ? ", as_ulong((double)%s%s)" : ", as_uint((float)%s%s)",
                    operand ? operand->value : "0", lane);
    }
    text_printf(out, "); } ");
}

/* A result that is not finite takes the tag of such an operand. Else it is new, if it is worse than all of them. */
static const char *examination(struct rewriter *rewriter, const struct calculation *calculation, const char *result,
                               const char *slot)
{
    struct text out = {0};
    text_printf(&out,
                "%s = 0; { uint focal_class = %s, focal_given = 0, focal_own; if (FOCAL_UNLIKELY(focal_class)) { ",
                slot, class_of(result, calculation->node->type));
    for (size_t i = 0; i < calculation->operands.count; i++) {
        const struct operand *operand = &calculation->operands.items[i];
        if (is_real(operand->type))
            text_printf(&out, "focal_own = %s; focal_given |= focal_own; ", class_of(operand->value, operand->type));
        if (operand->tag)
            text_printf(&out, "if (focal_own && !%s.x) %s = %s; ", slot, slot, operand->tag);
    }
    if (calculation->formula.length)
        write_making(&out, rewriter, calculation, result, slot);
    text_printf(&out, "} } ");
    return text_string(&out);
}

static bool initializes_memory(const struct tags *tags, const struct node *node)
{
    const struct node *parent = node->parent;
    return parent->kind == NODE_DECLARATION ? !tags->is_plain[parent->variable->number]
                                            : parent->kind == NODE_LIST && !is_vector_literal(parent->parent);
}

static const char *sequel(struct tags *tags, struct node *node)
{
    const char *stored = initializes_memory(tags, node) ? tag_of(tags, node) : NULL, *statements = "";
    const char *slot = find_slot(tags, node);
    if (slot && is_examined(node)) {
        struct calculation calculation = read_calculation(tags, node);
        statements = examination(tags->rewriter, &calculation, TAGGED_VALUE, slot);
    }
    return stored ? format("%sfocal_store_tag(focal, FOCAL_PRIVATE, %s, %s); ", statements,
                           class_of(TAGGED_VALUE, node->type), stored)
                  : statements;
}

static bool replace(struct rewriter *rewriter, struct node *node)
{
    return emit_with_tags(&state_of(rewriter)->tags, node, sequel);
}

/* ---- Loads and stores */

/* NULL unless the operation stores a value as it is. */
static struct node *stored_by(const struct operation *operation)
{
    if (operation->kind == OPERATION_STORE)
        return operation->node->last;
    if (operation->kind == OPERATION_VECTOR && operation->accesses[0].action == TWIN_WRITES)
        return operation->node->first;
    bool writes_image = operation->kind == OPERATION_BUILTIN && starts_with(operation->node->name, "write_image");
    return writes_image ? operation->node->last : NULL;
}

static bool calculates_in_place(const struct operation *operation)
{
    return operation->kind == OPERATION_UPDATE && is_real(operation->node->type) && is_arithmetic(operation->node);
}

static bool hears(struct rewriter *rewriter, const struct operation *operation)
{
    struct tags *tags = &state_of(rewriter)->tags;
    const struct access *access = operation->accesses;
    struct node *stored = stored_by(operation);
    if (calculates_in_place(operation))
        return read_update(tags, operation, NULL).operands.count;
    if (!stored)
        return find_slot(tags, operation->node) && may_load_tag(tags, operation->node);
    if (stored->shape == SHAPE_RECORD)
        return access->space != SPACE_PRIVATE && class_of("", stored->type);
    return tag_of(tags, stored) || (access->variable && tags->of_variable[access->variable->number]);
}

static const char *true_space_of(const struct operation *operation)
{
    const struct access *access = operation->accesses;
    if (operation->access_count && access->space == SPACE_GENERIC)
        return format("%s.true_space", access->bounds);
    return format("%d", operation->access_count ? access->space : SPACE_GLOBAL);
}

static void after(struct rewriter *rewriter, struct operation *operation)
{
    struct tags *tags = &state_of(rewriter)->tags;
    const struct access *access = operation->accesses;
    const char *space = true_space_of(operation), *value = operation->value, *tag;
    const char *own = is_in_plain_variable(tags, access) ? tags->of_variable[access->variable->number] : NULL;
    const char *held = own ? own : format("focal_tag_in_memory(focal, %s)", space);
    struct node *stored = stored_by(operation);
    if (calculates_in_place(operation)) {
        struct calculation calculation = read_update(tags, operation, held);
        tag = slot_of(tags, operation->node);
        put(rewriter, "%s", examination(rewriter, &calculation, value, tag));
    } else if (stored) {
        tag = stored->shape == SHAPE_RECORD ? "focal->private_tag" : or_zero(tag_of(tags, stored));
        value = operation->kind == OPERATION_BUILTIN ? stored->temporary : value;
    } else {
        put(rewriter, "if (FOCAL_UNLIKELY(%s)) %s = %s; ", class_of(value, operation->node->type),
            find_slot(tags, operation->node), held);
        return;
    }
    if (own)
        put(rewriter, "%s = %s; ", own, tag);
    else
        put(rewriter, "focal_store_tag(focal, %s, %s, %s); ", space,
            class_of(value, stored ? stored->type : operation->node->type), tag);
}

const struct pass nan_pass = {
    .checks = TWIN_CHECK_BIT(TWIN_CHECK_NAN),
    .runtime = "nan.cl",
    .needs_bounds = true,
    .prepare = prepare,
    .enter = enter,
    .describe_object = describe_object,
    .hears = hears,
    .after = after,
    .replace = replace,
};
