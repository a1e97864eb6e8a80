/* Values that nothing has written. Reading one only tags it. It is reported where it is used: in the condition of a
 * statement, as an index, in a result that goes to a buffer, or in a built-in function with an effect. */
#include "rewrite/checks/unwritten/shadows.h"
#include "rewrite/lvalues.h"
#include "rewrite/tree/control.h"

#include <string.h>

struct state {
    struct tags tags;
    struct shadows shadows;
    bool *may_be_read_unset; /* by the variable's number */
};

static struct state *state_of(const struct rewriter *rewriter)
{
    return rewriter->pass_state[TWIN_CHECK_UNWRITTEN];
}

static bool is_number(CXType type)
{
    return scalar_shape_of(type) == SHAPE_INTEGER || scalar_shape_of(type) == SHAPE_FLOAT;
}

/* ---- Variables without an initialiser */

/* The end of the text that surely runs after the assignment; 0 if it is part of an expression. */
static unsigned end_of_effect(const struct program *program, const struct node *assignment)
{
    const struct node *statement = assignment, *parent = statement->parent;
    while (has_symbol(parent, NODE_BINARY, ",") || has_symbol(parent, NODE_ASSIGNMENT, "=")) {
        statement = parent;
        parent = parent->parent;
    }
    const struct node *condition = parent->kind == NODE_FOR ? condition_of(program, parent) : NULL;
    return parent->kind == NODE_BLOCK || (condition && statement->end < condition->start) ? parent->end : 0;
}

/* Most are set before any use, as the text shows, and need no tag. A jump into that text only hides a fault. */
static void find_unset_reads(struct state *state, const struct function *function, struct span *set)
{
    for (const struct node *node = function->body; node; node = next_node(node, function->body)) {
        if (node->kind != NODE_VARIABLE)
            continue;
        const struct node *operand, *user = user_of(node, &operand);
        struct span *span = &set[node->variable->number];
        bool is_set = node->start >= span->start && node->start < span->end;
        if (!has_symbol(user, NODE_ASSIGNMENT, "=") || operand != user->first)
            state->may_be_read_unset[node->variable->number] |= !is_set;
        else if (!is_set)
            *span = (struct span){user->end, end_of_effect(&state->tags.rewriter->program, user)};
    }
}

static bool starts_unset(const struct state *state, const struct variable *variable)
{
    return state->may_be_read_unset[variable->number] && variable->declaration->parent->parent->kind == NODE_BLOCK &&
           clang_Cursor_isNull(clang_Cursor_getVarDeclInitializer(variable->cursor));
}

/* ---- What becomes of a tag */

static bool reads_shadow(const struct tags *tags, const struct node *node)
{
    struct access access;
    return is_number(node->type) && reads_memory(tags, node, &access) &&
           may_have_shadow(&state_of(tags->rewriter)->shadows, &access);
}

static bool is_source(const struct tags *tags, const struct node *node)
{
    return node->kind == NODE_DECLARATION ? starts_unset(state_of(tags->rewriter), node->variable)
                                          : reads_shadow(tags, node);
}

static const char *computed(const char *first, const char *second)
{
    return first || second ? format("focal_computed(%s, %s)", or_zero(first), or_zero(second)) : NULL;
}

static const char *if_whole(const char *tag)
{
    return tag ? format("focal_if_whole(%s)", tag) : NULL;
}

/* Of a binary operator or an update. `old` is the left value of an update, once it is known. */
static const char *tag_of_result(struct tags *tags, struct node *node, const char *left, const char *old)
{
    const char *right = node->kind == NODE_INCREMENT ? NULL : tag_of(tags, node->last), *symbol = node->symbol;
    if (strchr("&|", symbol[0])) /* bits are not followed, and these may set each one */
        return NULL;
    if (starts_with(symbol, "<<") || starts_with(symbol, ">>") || symbol[0] == '%')
        return computed(if_whole(left), right);
    if (symbol[0] != '*' || scalar_shape_of(node->type) != SHAPE_INTEGER)
        return computed(left, right);
    if (node->shape == SHAPE_VECTOR)
        return NULL;
    return computed(
        left ? format("focal_factor(%s, %s, %s)", left, or_zero(right), value_of(tags, node->last)) : NULL,
        right ? format("focal_factor(%s, %s, %s)", right, or_zero(left), old ? old : value_of(tags, node->first))
              : NULL);
}

/* The right side may have made the left one's value irrelevant, as in `tile[i] > 0 && i < n`. */
static const char *tag_of_logic(struct tags *tags, struct node *node)
{
    const char *right = node->shape == SHAPE_VECTOR ? NULL : tag_of(tags, node->last);
    if (!right)
        return NULL;
    return format("(%s%s ? %s : 0)", node->symbol[0] == '|' ? "!" : "", value_of(tags, node->first),
                  computed(right, NULL));
}

/* Those that pick among their arguments, or among work-items, may drop a value. */
static const char *tag_of_calculation(struct tags *tags, struct node *call)
{
    static const char *const pickers[] = {"select", "shuffle", "group", "upsample", "__", "intel_", "amd_", "bitfield"};
    const char *tag = NULL;
    for (size_t i = 0; i < LENGTH(pickers); i++)
        if (strstr(call->name, pickers[i]))
            return NULL;
    FOR_EACH_NODE (argument, call)
        tag = computed(tag, if_whole(tag_of(tags, argument)));
    return tag;
}

static const char *derive(struct tags *tags, struct node *node)
{
    struct node *condition = condition_of_choice(node);
    if (condition) {
        const char *chosen = tag_of_chosen(tags, node), *deciding = tag_of(tags, condition);
        return deciding ? format("focal_either_tag(%s, %s)", or_zero(chosen), computed(deciding, NULL)) : chosen;
    }
    if (reads_shadow(tags, node))
        return slot_of(tags, node);
    switch (node->kind) {
    case NODE_CONVERSION:
    case NODE_CAST: {
        const char *tag = tag_of(tags, node->first);
        return size_of(node->type) < size_of(node->first->type) ? if_whole(tag) : tag;
    }
    case NODE_UNARY:
        return node->symbol[0] == '*' ? NULL : computed(tag_of(tags, node->first), NULL);
    case NODE_BINARY:
        if (has_symbol(node, NODE_BINARY, "&&") || has_symbol(node, NODE_BINARY, "||"))
            return tag_of_logic(tags, node);
        return strchr("&|", node->symbol[0]) ? NULL : tag_of_result(tags, node, tag_of(tags, node->first), NULL);
    default:
        return is_calculation(node) ? tag_of_calculation(tags, node) : NULL;
    }
}

static const struct tag_rules rules = {"uint", is_number, is_source, derive};

static bool prepare(struct rewriter *rewriter)
{
    struct state *state = rewriter->pass_state[TWIN_CHECK_UNWRITTEN] = NEW(struct state, 1);
    struct span *set = NEW(struct span, rewriter->program.variable_count + 1);
    state->may_be_read_unset = NEW(bool, rewriter->program.variable_count + 1);
    state->tags = find_plain_variables(rewriter, &rules);
    state->shadows = plan_shadows(&state->tags);
    for (size_t i = 0; i < rewriter->reached.count; i++)
        find_unset_reads(state, rewriter->reached.items[i], set);
    find_tagged_variables(&state->tags);
    text_printf(&rewriter->context_members, " uint unwritten_tag; ulong unwritten_offset;");
    text_printf(&rewriter->definitions, "#define FOCAL_UNWRITTEN %d\n", TWIN_UNWRITTEN);
    return true;
}

static void enter(struct rewriter *rewriter)
{
    if (rewriter->function == rewriter->kernel)
        put(rewriter, "focal->unwritten_tag = focal->unwritten_offset = 0; ");
    enter_tags(&state_of(rewriter)->tags);
    enter_shadows(&state_of(rewriter)->shadows);
}

static void describe_object(struct rewriter *rewriter, struct variable *variable, bool is_argument, const char *bounds)
{
    describe_shadow(&state_of(rewriter)->shadows, variable, is_argument, bounds);
}

/* ---- Uses */

/* Whether it is provable depends on where the tag can come from. */
static const char *use(struct rewriter *rewriter, const struct node *node, enum twin_action action, const char *tag)
{
    struct site site = {.check = TWIN_CHECK_UNWRITTEN, .action = action, .node = node, .is_provable = true};
    site.builtin = action == TWIN_CALLS ? node->parent->name : NULL;
    return format("focal_use(%s, %s); ", add_site(rewriter, site), tag);
}

static bool is_index(const struct node *node)
{
    const struct node *user = node->parent;
    return node->shape == SHAPE_INTEGER &&
           (user->kind == NODE_SUBSCRIPT ||
            (user->kind == NODE_BINARY && user->shape == SHAPE_POINTER && !has_symbol(user, NODE_BINARY, ",")));
}

static bool is_given_away(const struct node *node)
{
    const struct node *call = node->parent;
    if (call->kind != NODE_CALL || call->callee)
        return false;
    bool is_atomic = starts_with(call->name, "atom") && call->first->shape == SHAPE_POINTER;
    return !strcmp(call->name, "printf") || starts_with(call->name, "write_image") ||
           (is_atomic && target_space_of(unconverted(call->first)->type) == SPACE_GLOBAL);
}

static const char *sequel(struct tags *tags, struct node *node)
{
    bool decides =
        clang_isStatement(node->parent->cursor.kind) && node == condition_of(&tags->rewriter->program, node->parent);
    const char *tag = decides || is_index(node) || is_given_away(node) ? tag_of(tags, node) : NULL;
    return tag ? use(tags->rewriter, node,
                     decides          ? TWIN_COMPUTES
                     : is_index(node) ? TWIN_READS
                                      : TWIN_CALLS,
                     tag)
               : NULL;
}

/* Before the statement, since an initialiser in it may write an earlier variable: `float c, s = sincos(x, &c);`. */
static void put_unset_variables(struct state *state, const struct node *statement)
{
    struct rewriter *rewriter = state->tags.rewriter;
    FOR_EACH_NODE (declaration, statement) {
        if (declaration->kind != NODE_DECLARATION)
            continue;
        struct variable *variable = declaration->variable;
        put_new_shadow(&state->shadows, variable);
        if (state->tags.of_variable[variable->number] && starts_unset(state, variable)) {
            put(rewriter, "%s = FOCAL_NEW_TAG(%uu); ", state->tags.of_variable[variable->number],
                object_of(rewriter, variable));
            rewriter->beyond_proof = true;
        }
    }
}

static bool replace(struct rewriter *rewriter, struct node *node)
{
    if (node->kind == NODE_DECLARATIONS && node->parent->kind == NODE_BLOCK)
        put_unset_variables(state_of(rewriter), node);
    return emit_with_tags(&state_of(rewriter)->tags, node, sequel);
}

/* ---- Loads and stores */

static bool is_assignment(const struct operation *operation)
{
    return operation->kind == OPERATION_STORE || operation->kind == OPERATION_UPDATE ||
           (operation->kind == OPERATION_VECTOR && operation->accesses[0].action == TWIN_WRITES);
}

static const char *tag_of_variable(const struct state *state, const struct access *access)
{
    return access->variable ? state->tags.of_variable[access->variable->number] : NULL;
}

/* `held` is the tag of what an update finds. */
static const char *tag_of_stored(struct state *state, const struct operation *operation, const char *held)
{
    struct node *node = operation->node;
    if (operation->kind != OPERATION_UPDATE)
        return tag_of(&state->tags, operation->kind == OPERATION_STORE ? node->last : node->first);
    return is_number(node->type) ? tag_of_result(&state->tags, node, held, or_zero(operation->old_value)) : NULL;
}

static bool may_be_in_buffer(const struct access *access)
{
    return access->pointer && (access->space == SPACE_GLOBAL || access->space == SPACE_GENERIC);
}

static bool hears(struct rewriter *rewriter, const struct operation *operation)
{
    struct state *state = state_of(rewriter);
    const struct access *access = operation->accesses;
    if (is_assignment(operation)) {
        bool keeps_tag = tag_of_variable(state, access) || may_have_shadow(&state->shadows, access);
        if (!keeps_tag && !may_be_in_buffer(access))
            return false;
        return tag_of_stored(state, operation, keeps_tag ? "0" : NULL) || keeps_tag;
    }
    for (; access < operation->accesses + operation->access_count; access++)
        if (may_have_shadow(&state->shadows, access) && access->action != TWIN_READS)
            return true;
    return operation->access_count && find_slot(&state->tags, operation->node);
}

static void check(struct rewriter *rewriter, struct operation *operation)
{
    struct state *state = state_of(rewriter);
    for (unsigned i = 0; i < operation->access_count; i++)
        if (may_have_shadow(&state->shadows, &operation->accesses[i]))
            bounds_of_access(rewriter, &operation->accesses[i]);
    if (find_slot(&state->tags, operation->node))
        put(rewriter, "%s = 0; ", find_slot(&state->tags, operation->node));
}

static void put_assignment(struct rewriter *rewriter, const struct operation *operation)
{
    struct state *state = state_of(rewriter);
    const struct access *access = operation->accesses;
    const char *own = tag_of_variable(state, access), *held = own;
    bool has_shadow = may_have_shadow(&state->shadows, access);
    if (has_shadow && operation->kind == OPERATION_UPDATE && is_number(operation->node->type)) {
        held = new_name(rewriter, "held");
        put(rewriter, "uint %s = %s; ", held, load_of_shadow(rewriter, operation, access));
    }
    const char *stored = tag_of_stored(state, operation, held), *tag = own ? own : new_name(rewriter, "stored");
    put(rewriter, "%s%s = %s; ", own ? "" : "uint ", tag, or_zero(stored));
    if (stored && may_be_in_buffer(access))
        put(rewriter, "%s",
            use(rewriter, operation->node, TWIN_WRITES,
                format("focal_if_result(%s, %d, %s)", access->bounds, access->space, tag)));
    if (has_shadow)
        put_store_to_shadow(rewriter, operation, access, tag);
}

static bool builds_on_old_value(const struct operation *operation)
{
    static const char *const verbs[] = {"_add", "_sub", "_inc", "_dec", "_min", "_max", "_xor"};
    for (size_t i = 0; operation->kind == OPERATION_ATOMIC && i < LENGTH(verbs); i++)
        if (strstr(operation->node->name, verbs[i]))
            return true;
    return false;
}

/* A counter stays unwritten however often it is changed, so its shadow needs no atomics. */
static void put_builtin_write(struct rewriter *rewriter, const struct operation *operation, const struct access *access)
{
    if (operation->kind == OPERATION_COPY)
        put(rewriter, "focal_copy_to_buffer(%s, %s, sizeof *%s, %s, %s); ", access->bounds, access->address,
            access->start, operation->arguments[2], access->stride ? access->stride : "1");
    else if (!builds_on_old_value(operation))
        put_store_to_shadow(rewriter, operation, access, "0");
    else if (may_be_in_buffer(access))
        put(rewriter, "%s",
            use(rewriter, operation->node, TWIN_UPDATES_ATOMICALLY,
                format("focal_if_result(%s, %d, focal_computed(%s, 0))", access->bounds, access->space,
                       load_of_shadow(rewriter, operation, access))));
}

/* The shadow is written before the memory and read after it, so whoever sees a value also sees that it is written. */
static void before(struct rewriter *rewriter, struct operation *operation)
{
    if (is_assignment(operation)) {
        put_assignment(rewriter, operation);
        return;
    }
    for (const struct access *access = operation->accesses; access < operation->accesses + operation->access_count;
         access++) {
        if (access->action != TWIN_READS && may_have_shadow(&state_of(rewriter)->shadows, access))
            put_builtin_write(rewriter, operation, access);
    }
}

static void after(struct rewriter *rewriter, struct operation *operation)
{
    const char *slot = find_slot(&state_of(rewriter)->tags, operation->node);
    if (slot)
        put(rewriter, "%s = %s; ", slot, load_of_shadow(rewriter, operation, operation->accesses));
}

static void finish(struct rewriter *rewriter)
{
    finish_shadows(&state_of(rewriter)->shadows);
}

const struct pass unwritten_pass = {
    .checks = TWIN_CHECK_BIT(TWIN_CHECK_UNWRITTEN),
    .runtime = "unwritten.cl",
    .needs_bounds = true,
    .prepare = prepare,
    .enter = enter,
    .describe_object = describe_object,
    .hears = hears,
    .check = check,
    .before = before,
    .after = after,
    .replace = replace,
    .finish = finish,
};
