/* A shadow is found through the bounds of a pointer. Where a write could miss it, that address space has none. */
#include "rewrite/checks/unwritten/shadows.h"

#include "rewrite/builtins.h"
#include "rewrite/stable_inputs.h"

#include <string.h>

enum {
    LARGEST_PRIVATE_SHADOW = 1024, /* a driver for a CPU may keep those of a whole group on one stack */
    SPARE_LOCAL_BYTES = 256,       /* for the other checks */
    SPARE_PARAMETERS = 16,
    WORD = 4,
};

static enum address_space home_of(const struct variable *variable, bool is_argument)
{
    enum address_space space = is_argument ? target_space_of(variable->type) : variable->space;
    return is_argument && space == SPACE_CONSTANT ? SPACE_GLOBAL : space;
}

static bool is_pointer_argument(const struct rewriter *rewriter, const struct variable *variable)
{
    return variable->function == rewriter->kernel && variable->parameter >= 0 && variable->shape == SHAPE_POINTER &&
           *variable->name;
}

static void omit(struct rewriter *rewriter)
{
    rewriter->omitted_checks |= TWIN_CHECK_BIT(TWIN_CHECK_UNWRITTEN);
}

static bool needs_private_shadow(const struct tags *tags, const struct variable *variable)
{
    return variable->space == SPACE_PRIVATE && !variable->is_static && !tags->is_plain[variable->number] &&
           variable->declaration && variable->declaration->parent->parent->kind == NODE_BLOCK &&
           clang_Cursor_isNull(clang_Cursor_getVarDeclInitializer(variable->cursor)) &&
           (variable->shape == SHAPE_ARRAY || (is_value(variable->shape) && variable->shape != SHAPE_POINTER)) &&
           size_of(variable->type) && size_of(variable->type) <= LARGEST_PRIVATE_SHADOW;
}

/* A local variable's shadow has a word to spare, so that it can be aligned as the variable is. */
static void plan_variable(struct shadows *shadows, const struct variable *variable)
{
    if (needs_private_shadow(shadows->tags, variable)) {
        shadows->names[variable->number] = new_name(shadows->tags->rewriter, "shadow");
        shadows->is_present[SPACE_PRIVATE] = true;
    } else if (variable->space == SPACE_LOCAL) {
        shadows->offsets[variable->number] = shadows->local_bytes;
        shadows->local_bytes += (uint32_t)(size_of(variable->type) + WORD - 1) / WORD * WORD + WORD;
    }
}

/* Other work-items' parts of a copy's shadow would only be sure after a barrier, which the kernel need not have. */
static void plan_for_copies(struct shadows *shadows, const struct function *function)
{
    for (struct node *node = function->body; node; node = next_node(node, function->body)) {
        if (node->kind != NODE_CALL || node->callee || !starts_with(node->name, "async_work_group"))
            continue;
        if (target_space_of(node->first->type) == SPACE_LOCAL)
            shadows->is_present[SPACE_LOCAL] = false;
        else
            shadows->copies_to_buffer = true;
        omit(shadows->tags->rewriter);
    }
}

struct shadows plan_shadows(const struct tags *tags)
{
    struct rewriter *rewriter = tags->rewriter;
    struct shadows shadows = {.tags = tags,
                              .names = NEW(const char *, rewriter->program.variable_count + 1),
                              .offsets = NEW(uint32_t, rewriter->program.variable_count + 1)};
    size_t parameter_bytes = SPARE_PARAMETERS * sizeof(uint64_t);
    for (size_t i = 0; i < rewriter->reached.count; i++) {
        for (struct variable *variable = rewriter->reached.items[i]->variables; variable; variable = variable->next) {
            plan_variable(&shadows, variable);
            if (is_pointer_argument(rewriter, variable))
                shadows.is_present[home_of(variable, true)] = true;
            if (!i && variable->parameter >= 0)
                parameter_bytes +=
                    sizeof(uint64_t) + (variable->shape == SHAPE_POINTER ? sizeof(uint64_t) : size_of(variable->type));
        }
    }
    /* Arguments take their local memory only at the launch, so most is left for them. */
    uint32_t room = rewriter->wishes->spare_local_bytes / (shadows.is_present[SPACE_LOCAL] ? 8 : 1);
    if (shadows.local_bytes && shadows.local_bytes + SPARE_LOCAL_BYTES > room) {
        shadows.local_bytes = 0;
        omit(rewriter);
    }
    shadows.is_present[SPACE_LOCAL] |= shadows.local_bytes > 0;
    if (shadows.is_present[SPACE_GLOBAL] && parameter_bytes > rewriter->wishes->parameter_bytes) {
        shadows.is_present[SPACE_GLOBAL] = false;
        omit(rewriter);
    }
    for (size_t i = 0; i < rewriter->reached.count; i++)
        plan_for_copies(&shadows, rewriter->reached.items[i]);
    text_printf(&rewriter->bounds_members, " __global uchar *global_shadow; __local uchar *local_shadow;"
                                           " __private uchar *private_shadow; uint has_shadow, shadow_space;");
    text_printf(&rewriter->context_members, " __local uchar *local_shadows;");
    return shadows;
}

static const char *input_for(struct rewriter *rewriter, enum twin_input_kind kind, const struct variable *parameter)
{
    size_t element = size_of(element_of(parameter->type));
    return use_input(rewriter, (struct twin_input){.kind = kind,
                                                   .parameter = (uint32_t)parameter->parameter,
                                                   .check = TWIN_CHECK_UNWRITTEN,
                                                   .bytes = element ? (uint32_t)element : 1});
}

/* A struct may be copied in words or bytes, padding and all. */
static const char *new_shadow_byte(CXType type)
{
    while (shape_of(type) == SHAPE_ARRAY)
        type = element_of(type);
    return shape_of(type) == SHAPE_RECORD ? "FOCAL_NEW_SHADOW(FOCAL_IS_COPIED)" : "FOCAL_NEW_SHADOW(0)";
}

static void begin_local_shadows(const struct shadows *shadows)
{
    struct rewriter *rewriter = shadows->tags->rewriter;
    if (shadows->local_bytes)
        put(rewriter,
            "__local uint focal_local_shadows[%u]; focal->local_shadows = (__local uchar *)focal_local_shadows; ",
            shadows->local_bytes / WORD);
    for (size_t i = 0; i < rewriter->reached.count; i++) {
        for (struct variable *variable = rewriter->reached.items[i]->variables; variable; variable = variable->next) {
            if (variable->space == SPACE_LOCAL && shadows->local_bytes) {
                put(rewriter, "focal_begin_local_shadow(focal->local_shadows + %u, %zu, %s); ",
                    shadows->offsets[variable->number], size_of(variable->type) + WORD - 1,
                    new_shadow_byte(variable->type));
            } else if (is_pointer_argument(rewriter, variable) && home_of(variable, true) == SPACE_LOCAL) {
                const char *offset = input_for(rewriter, TWIN_INPUT_LOCAL_SHADOW, variable);
                put(rewriter, "focal_begin_local_shadow((__local uchar *)%s + %s, %s, %s); ", variable->name, offset,
                    offset, new_shadow_byte(element_of(variable->type)));
            }
        }
    }
    put(rewriter, "barrier(CLK_LOCAL_MEM_FENCE); ");
}

static bool is_word_aligned(const struct variable *variable)
{
    return clang_Type_getAlignOf(variable->type) >= WORD;
}

/* With a word to spare if the variable may start inside one, since its shadow is aligned as it is. */
static size_t private_shadow_words(const struct variable *variable)
{
    return (size_of(variable->type) + WORD - 1) / WORD + !is_word_aligned(variable);
}

/* A jump may pass over a declaration, so a private shadow starts as written. */
void enter_shadows(const struct shadows *shadows)
{
    struct rewriter *rewriter = shadows->tags->rewriter;
    for (const struct variable *variable = rewriter->function->variables; variable; variable = variable->next)
        if (shadows->names[variable->number])
            text_printf(&rewriter->locals, "    uint %s[%zu] = {0};\n", shadows->names[variable->number],
                        private_shadow_words(variable));
    if (rewriter->function == rewriter->kernel && shadows->is_present[SPACE_LOCAL])
        begin_local_shadows(shadows);
}

void put_new_shadow(const struct shadows *shadows, const struct variable *variable)
{
    if (shadows->names[variable->number])
        put(shadows->tags->rewriter, "focal_write_private_shadow((__private uchar *)%s, %zu, true, %s); ",
            shadows->names[variable->number], WORD * private_shadow_words(variable), new_shadow_byte(variable->type));
}

static bool has_own_shadow(const struct shadows *shadows, const struct variable *variable)
{
    return shadows->names[variable->number] ||
           (variable->space == SPACE_LOCAL && shadows->local_bytes && shadows->is_present[SPACE_LOCAL]);
}

void describe_shadow(const struct shadows *shadows, struct variable *variable, bool is_argument, const char *bounds)
{
    struct rewriter *rewriter = shadows->tags->rewriter;
    enum address_space space = home_of(variable, is_argument);
    const char *condition = "1";
    put(rewriter, "%s.shadow_space = %d; ", bounds, space);
    if (is_argument ? !shadows->is_present[space] || is_stable_input(rewriter->wishes, (uint32_t)variable->parameter)
                    : !has_own_shadow(shadows, variable))
        return;
    if (space == SPACE_PRIVATE) {
        put(rewriter, "%s.private_shadow = (__private uchar *)%s + %s.base %% %d; ", bounds,
            shadows->names[variable->number], bounds, is_word_aligned(variable) ? 1 : WORD);
    } else if (!is_argument) {
        put(rewriter, "%s.local_shadow = focal->local_shadows + %u + %s.base %% %d; ", bounds,
            shadows->offsets[variable->number], bounds, WORD);
    } else if (space == SPACE_LOCAL) {
        condition = input_for(rewriter, TWIN_INPUT_LOCAL_SHADOW, variable);
        put(rewriter, "%s.local_shadow = (__local uchar *)%s + %s; ", bounds, variable->name, condition);
    } else {
        condition = input_for(rewriter, TWIN_INPUT_SHADOW, variable);
        put(rewriter, "%s.global_shadow = (__global uchar *)%s + %s; ", bounds, condition,
            input_for(rewriter, TWIN_INPUT_ORIGIN, variable));
    }
    put(rewriter, "%s.has_shadow = FOCAL_SHADOWED_SPACES >> %d & 1 && %s; ", bounds, space, condition);
}

bool may_have_shadow(const struct shadows *shadows, const struct access *access)
{
    if (access->variable)
        return has_own_shadow(shadows, access->variable);
    if (leads_to_stable_input(access->pointer))
        return false;
    return access->space == SPACE_GENERIC ||
           shadows->is_present[access->space == SPACE_CONSTANT ? SPACE_GLOBAL : access->space];
}

static const char *unit_of(const struct operation *operation, const struct access *access)
{
    if (operation->kind == OPERATION_VECTOR)
        return strstr(operation->node->name, "_half") ? "2" : format("sizeof *%s", access->start);
    return access->node->shape == SHAPE_VECTOR ? format("%zu", size_of(element_of(access->node->type))) : access->size;
}

const char *load_of_shadow(struct rewriter *rewriter, const struct operation *operation, const struct access *access)
{
    const char *site = add_site(rewriter, site_of_access(rewriter, operation, access, TWIN_CHECK_UNWRITTEN));
    const char *load = format("focal_load_shadow(%s, %s, %d, %s, %s, %s, %s)", site, access->bounds, access->space,
                              access->address, access->size, unit_of(operation, access), access->alignment);
    /* A member that is named is no padding. */
    bool is_own_member = access->node->kind == NODE_MEMBER && access->variable;
    return is_own_member && access->space == SPACE_PRIVATE ? format("focal_computed(%s, 0)", load) : load;
}

void put_store_to_shadow(struct rewriter *rewriter, const struct operation *operation, const struct access *access,
                         const char *tag)
{
    const char *unit = unit_of(operation, access);
    uint32_t parts = access->components ? access->components : 1;
    for (unsigned i = 0; parts >> i; i++)
        if (parts >> i & 1)
            put(rewriter, "focal_store_shadow(%s, %d, %s + %u * %s, %s, %s, %s, %s); ", access->bounds, access->space,
                access->address, i, unit, access->components ? unit : access->size, unit, access->alignment, tag);
}

static unsigned spaces_behind(const struct node *pointer)
{
    enum address_space space = target_space_of(pointer->type);
    return space == SPACE_GENERIC ? ~0U : 1U << space;
}

static unsigned spaces_written_by_builtin(struct node *call)
{
    struct operation operation;
    unsigned spaces = 0;
    read_builtin(&operation, call);
    if (operation.access_count || starts_with(call->name, "to_") || !strcmp(call->name, "wait_group_events") ||
        !strcmp(call->name, "printf"))
        return 0;
    FOR_EACH_NODE (argument, call)
        if (argument->shape == SHAPE_POINTER && !clang_isConstQualifiedType(pointee_of(argument->type)))
            spaces |= spaces_behind(argument);
    return spaces;
}

/* A bit for each space in which the node may lead to a write that no shadow learns of. */
static unsigned spaces_lost_at(struct node *node)
{
    if (node->kind == NODE_ASSEMBLY || node->cursor.kind == CXCursor_BlockExpr ||
        (node->kind == NODE_OTHER && node->cursor.kind == CXCursor_CallExpr))
        return ~0U;
    if (node->kind == NODE_CALL && !node->callee)
        return spaces_written_by_builtin(node);
    bool is_unknown = node->kind == NODE_OTHER && node->shape == SHAPE_POINTER && !is_literal(node);
    return is_unknown || node->derivation == DERIVED_BY_SEARCH ? spaces_behind(node) : 0;
}

void finish_shadows(const struct shadows *shadows)
{
    struct rewriter *rewriter = shadows->tags->rewriter;
    unsigned lost = 0;
    for (size_t i = 0; i < rewriter->reached.count; i++)
        for (struct node *body = rewriter->reached.items[i]->body, *node = body; node; node = next_node(node, body))
            lost |= spaces_lost_at(node);
    for (unsigned space = 0; space < LENGTH(shadows->is_present); space++)
        if (shadows->is_present[space] && lost >> space & 1)
            omit(rewriter);
    for (size_t i = 0; i < rewriter->inputs.count; i++)
        if (rewriter->inputs.items[i].kind == TWIN_INPUT_SHADOW && lost >> SPACE_GLOBAL & 1)
            rewriter->inputs.items[i].bytes = 0;
    text_printf(&rewriter->definitions, "#define FOCAL_SHADOWED_SPACES %uu\n#define FOCAL_COPIES_TO_BUFFER %d\n", ~lost,
                shadows->copies_to_buffer);
}
