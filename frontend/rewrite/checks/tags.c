/* A tag is a variable of the twin, or an expression of such. Arguments and results take theirs through the context. */
#include "rewrite/checks/tags.h"

#include "rewrite/builtins.h"
#include "rewrite/lvalues.h"

#include <string.h>

enum { NOTE_BUCKETS = 1 << 14 };

struct node_note {
    const struct node *node;
    struct node_note *next;
    bool knows_tag;
    const char *tag, *slot, *value;
};

static struct node_note *find_note(const struct tags *tags, const struct node *node)
{
    struct node_note *note = tags->notes[node->end % NOTE_BUCKETS];
    while (note && note->node != node)
        note = note->next;
    return note;
}

static struct node_note *note_of(struct tags *tags, const struct node *node)
{
    struct node_note *note = find_note(tags, node), **bucket = &tags->notes[node->end % NOTE_BUCKETS];
    if (!note) {
        note = NEW(struct node_note, 1);
        *note = (struct node_note){.node = node, .next = *bucket};
        *bucket = note;
    }
    return note;
}

static bool assigns(const struct node *node)
{
    return node->kind == NODE_ASSIGNMENT || node->kind == NODE_INCREMENT;
}

struct tags find_plain_variables(struct rewriter *rewriter, const struct tag_rules *rules)
{
    struct tags tags = {.rewriter = rewriter,
                        .rules = rules,
                        .is_plain = NEW(bool, rewriter->program.variable_count + 1),
                        .of_variable = NEW(const char *, rewriter->program.variable_count + 1),
                        .of_result = NEW(const char *, rewriter->reached.count),
                        .notes = NEW(struct node_note *, NOTE_BUCKETS)};
    for (size_t i = 0; i < rewriter->reached.count; i++) {
        const struct function *function = rewriter->reached.items[i];
        for (const struct variable *variable = function->variables; variable; variable = variable->next) {
            const struct node *initializer = variable->declaration ? variable->declaration->first : NULL;
            tags.is_plain[variable->number] = variable->space == SPACE_PRIVATE && !variable->is_static &&
                                              !variable->is_addressed && rules->follows(variable->type) &&
                                              !(initializer && initializer->kind == NODE_LIST);
        }
        for (const struct node *node = function->body; node; node = next_node(node, function->body)) {
            const struct node *root = assigns(node) ? root_of(node->first) : NULL;
            if (root && root->kind == NODE_VARIABLE && root != unwrapped(node->first))
                tags.is_plain[root->variable->number] = false;
        }
    }
    return tags;
}

static bool may_have_tag(const struct tags *tags, const struct node *node)
{
    for (const struct node *part = node; part; part = next_node(part, node))
        if ((part->kind == NODE_VARIABLE && tags->of_variable[part->variable->number]) ||
            (part->kind == NODE_CALL && part->callee && tags->of_result[part->callee->number]) ||
            tags->rules->is_source(tags, part))
            return true;
    return false;
}

/* The parameter that the node is the argument for, if any. */
static const struct variable *parameter_for(const struct node *node)
{
    if (!node->parent || node->parent->kind != NODE_CALL || !node->parent->callee)
        return NULL;
    const struct variable *parameter = node->parent->callee->variables;
    for (const struct node *argument = node->parent->first; parameter && argument != node; argument = argument->next)
        parameter = parameter->next;
    return parameter && parameter->parameter >= 0 ? parameter : NULL;
}

/* Returns whether that is news. */
static bool receive(struct tags *tags, const char **tag, const struct node *source, bool is_in_context)
{
    if (*tag || !may_have_tag(tags, source))
        return false;
    *tag = new_name(tags->rewriter, "tag");
    if (is_in_context)
        text_printf(&tags->rewriter->context_members, " %s %s;", tags->rules->type, *tag);
    return true;
}

static bool receive_in_variable(struct tags *tags, const struct variable *variable, const struct node *source)
{
    return variable && tags->is_plain[variable->number] &&
           receive(tags, &tags->of_variable[variable->number], source, variable->parameter >= 0);
}

static bool spread(struct tags *tags, const struct function *function, const struct node *node)
{
    bool has_spread = receive_in_variable(tags, parameter_for(node), node);
    if (node->kind == NODE_DECLARATION)
        has_spread |= receive_in_variable(tags, node->variable, node);
    else if (node->kind == NODE_ASSIGNMENT && unwrapped(node->first)->kind == NODE_VARIABLE)
        has_spread |= receive_in_variable(tags, unwrapped(node->first)->variable, node);
    else if (node->kind == NODE_RETURN && node->first && tags->rules->follows(node->first->type))
        has_spread |= receive(tags, &tags->of_result[function->number], node, true);
    return has_spread;
}

void find_tagged_variables(struct tags *tags)
{
    for (bool has_spread = true; has_spread;) {
        has_spread = false;
        for (size_t i = 0; i < tags->rewriter->reached.count; i++) {
            const struct function *function = tags->rewriter->reached.items[i];
            for (const struct node *node = function->body; node; node = next_node(node, function->body))
                has_spread |= spread(tags, function, node);
        }
    }
}

/* A function clears its parameters' tags in the context, so that in f(a, f(b, c)) the outer call does not get b's. */
void enter_tags(struct tags *tags)
{
    struct rewriter *rewriter = tags->rewriter;
    for (const struct variable *variable = rewriter->function->variables; variable; variable = variable->next) {
        const char *tag = tags->of_variable[variable->number];
        if (tag)
            text_printf(&rewriter->locals, "    %s %s = 0;\n", tags->rules->type, tag);
        if (tag && variable->parameter >= 0 && rewriter->function != rewriter->kernel)
            put(rewriter, "%s = focal->%s; focal->%s = 0; ", tag, tag, tag);
    }
    if (tags->of_result[rewriter->function->number])
        put(rewriter, "focal->%s = 0; ", tags->of_result[rewriter->function->number]);
}

static const char *declare(struct rewriter *rewriter, const char *type, const char *stem)
{
    const char *name = new_name(rewriter, stem);
    text_printf(&rewriter->locals, "    %s %s = 0;\n", type, name);
    return name;
}

static const char *type_for_value(const struct node *node)
{
    if (node->shape == SHAPE_FLOAT || node->shape == SHAPE_VECTOR)
        return type_name(node->type);
    return node->shape == SHAPE_INTEGER ? "long" : "bool";
}

const char *value_of(struct tags *tags, struct node *node)
{
    struct node_note *note = note_of(tags, node);
    if (!note->value)
        note->value = declare(tags->rewriter, type_for_value(node), "kept");
    return note->value;
}

const char *slot_of(struct tags *tags, const struct node *node)
{
    struct node_note *note = note_of(tags, node);
    if (!note->slot)
        note->slot = declare(tags->rewriter, tags->rules->type, "tag");
    return note->slot;
}

const char *find_slot(const struct tags *tags, const struct node *node)
{
    const struct node_note *note = find_note(tags, node);
    return note ? note->slot : NULL;
}

struct node *condition_of_choice(const struct node *node)
{
    bool selects = node->kind == NODE_CALL && !node->callee && strcmp(node->name, "select") == 0;
    struct node *condition = selects ? node->last : node->kind == NODE_CONDITIONAL ? node->first : NULL;
    return condition && condition->shape != SHAPE_VECTOR ? condition : NULL;
}

const char *tag_of_chosen(struct tags *tags, struct node *choice)
{
    const char *if_true = tag_of(tags, choice->first->next);
    const char *if_false = tag_of(tags, choice->kind == NODE_CALL ? choice->first : choice->last);
    if (!if_true && !if_false)
        return NULL;
    const char *type = tags->rules->type;
    return format("(%s ? (%s)(%s) : (%s)(%s))", value_of(tags, condition_of_choice(choice)), type, or_zero(if_true),
                  type, or_zero(if_false));
}

bool is_in_plain_variable(const struct tags *tags, const struct access *access)
{
    return access->variable && tags->is_plain[access->variable->number];
}

bool reads_memory(const struct tags *tags, const struct node *node, struct access *access)
{
    if (node->kind != NODE_CALL)
        return is_load(node) && read_lvalue(access, (struct node *)node, TWIN_READS) &&
               !is_in_plain_variable(tags, access);
    if (node->callee || !starts_with(node->name, "vload"))
        return false;
    struct operation operation;
    read_builtin(&operation, (struct node *)node);
    *access = operation.accesses[0];
    return operation.access_count;
}

bool is_calculation(const struct node *node)
{
    if (node->kind != NODE_CALL || node->callee || starts_with(node->name, "get_"))
        return false;
    FOR_EACH_NODE (argument, node)
        if (scalar_shape_of(argument->type) != SHAPE_INTEGER && scalar_shape_of(argument->type) != SHAPE_FLOAT)
            return false;
    return node->first;
}

static const char *find_tag(struct tags *tags, struct node *node)
{
    struct access access;
    if (node->kind == NODE_PARENTHESES || has_symbol(node, NODE_BINARY, ","))
        return tag_of(tags, node->last);
    if (node->kind == NODE_VARIABLE && tags->is_plain[node->variable->number])
        return tags->of_variable[node->variable->number];
    if (assigns(node) && read_lvalue(&access, node->first, TWIN_WRITES) && is_in_plain_variable(tags, &access))
        return tags->of_variable[access.variable->number];
    if (assigns(node))
        return has_symbol(node, NODE_ASSIGNMENT, "=") ? tag_of(tags, node->last) : NULL;
    if (node->kind == NODE_CALL && node->callee)
        return tags->of_result[node->callee->number] ? slot_of(tags, node) : NULL;
    struct node *vector = containing_value(node);
    if (vector && vector->shape == SHAPE_VECTOR && !reads_memory(tags, node, &access))
        return tag_of(tags, vector);
    return tags->rules->derive(tags, node);
}

const char *tag_of(struct tags *tags, struct node *node)
{
    if (!tags->rules->follows(node->type))
        return NULL;
    struct node_note *note = note_of(tags, node);
    if (!note->knows_tag)
        note->tag = find_tag(tags, node);
    note->knows_tag = true;
    return note->tag;
}

/* Where the node's tag must go because its value initialises a variable, or is passed or returned. */
static const char *destination_of(const struct tags *tags, const struct node *node)
{
    if (node->parent->kind == NODE_DECLARATION)
        return tags->of_variable[node->parent->variable->number];
    const struct variable *parameter = parameter_for(node);
    const char *member = parameter ? tags->of_variable[parameter->number] : NULL;
    if (node->parent->kind == NODE_RETURN)
        member = tags->of_result[tags->rewriter->function->number];
    return member ? format("focal->%s", member) : NULL;
}

/* `sequel` gives the pass's own statements for when the node has been evaluated, or NULL. Operators stay as they are,
 * so the compiler fuses the same products as in the original. */
bool emit_with_tags(struct tags *tags, struct node *node, const char *(*sequel)(struct tags *, struct node *))
{
    struct rewriter *rewriter = tags->rewriter;
    if (!clang_isExpression(node->cursor.kind) || node->kind == NODE_LIST)
        return false;
    const char *destination = destination_of(tags, node), *tag = destination ? tag_of(tags, node) : NULL;
    const char *own = sequel(tags, node);
    const struct node_note *note = find_note(tags, node);
    struct text after = {0};
    if (note && note->slot && node->kind == NODE_CALL && node->callee)
        text_printf(&after, "%s = focal->%s; ", note->slot, tags->of_result[node->callee->number]);
    if (note && note->value)
        text_printf(&after, "%s = (%s)(" TAGGED_VALUE "); ", note->value, type_for_value(node));
    if (own)
        text_printf(&after, "%s", own);
    if (destination)
        text_printf(&after, "%s = %s; ", destination, or_zero(tag));
    if (!after.length)
        return false;
    bool is_named = node->shape == SHAPE_FLOAT || node->shape == SHAPE_VECTOR;
    put(rewriter, "(({ %s " TAGGED_VALUE " = (",
        is_named ? type_name(node->type) : format("FOCAL_TYPE((%s))", text_of_node(rewriter, node)));
    emit_inner(rewriter, node);
    put(rewriter, "); %s" TAGGED_VALUE "; }))", after.bytes);
    text_free(&after);
    return true;
}
