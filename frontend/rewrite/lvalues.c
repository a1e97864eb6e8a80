/* Evaluates an lvalue's parts once, so that it can be named again for its checks. */
#include "rewrite/lvalues.h"

#include "parse/tokens.h"
#include "rewrite/pointers.h"

#include <ctype.h>
#include <string.h>

struct node *subscripted(const struct node *subscript)
{
    return subscript->first->shape == SHAPE_INTEGER ? subscript->last : subscript->first;
}

struct node *index_of(const struct node *subscript)
{
    return subscripted(subscript) == subscript->first ? subscript->last : subscript->first;
}

struct node *containing_value(const struct node *lvalue)
{
    if (lvalue->kind == NODE_MEMBER || lvalue->kind == NODE_SWIZZLE)
        return lvalue->first->shape == SHAPE_POINTER ? NULL : unwrapped(lvalue->first);
    if (lvalue->kind != NODE_SUBSCRIPT)
        return NULL;
    struct node *base = unconverted(subscripted(lvalue));
    return base->shape == SHAPE_ARRAY || base->shape == SHAPE_VECTOR ? base : NULL;
}

struct node *followed_pointer(const struct node *lvalue)
{
    if (containing_value(lvalue))
        return NULL;
    if (lvalue->kind == NODE_SUBSCRIPT)
        return subscripted(lvalue);
    bool follows = lvalue->kind == NODE_MEMBER || lvalue->kind == NODE_SWIZZLE || has_symbol(lvalue, NODE_UNARY, "*");
    return follows ? lvalue->first : NULL;
}

struct node *root_of(const struct node *lvalue)
{
    struct node *root = unwrapped(lvalue);
    while (containing_value(root))
        root = containing_value(root);
    return root;
}

bool is_load(const struct node *node)
{
    if (!is_value(node->shape) || (node->kind != NODE_VARIABLE && !containing_value(node) && !followed_pointer(node)))
        return false;
    const struct node *operand, *user = user_of(node, &operand);
    if (user->kind == NODE_ASSIGNMENT || user->kind == NODE_INCREMENT)
        return operand != user->first;
    return !has_symbol(user, NODE_UNARY, "&") && containing_value(user) != node;
}

static enum CXVisitorResult note_field(CXCursor field, CXClientData last)
{
    *(CXCursor *)last = field;
    return CXVisit_Continue;
}

bool is_flexible(const struct node *array)
{
    if (array->kind != NODE_MEMBER || array->shape != SHAPE_ARRAY || length_of(array->type) > 1)
        return false;
    CXCursor field = clang_getCursorReferenced(array->cursor), record = clang_getCursorSemanticParent(field);
    CXCursor last = field;
    clang_Type_visitFields(clang_getCursorType(record), note_field, &last);
    return record.kind == CXCursor_UnionDecl || clang_equalCursors(field, last);
}

bool has_flexible_part(const struct node *lvalue)
{
    return lvalue && (is_flexible(lvalue) || has_flexible_part(containing_value(lvalue)));
}

static void list_dimensions(struct access *access, const struct node *lvalue)
{
    struct node *array = containing_value(lvalue);
    if (!array)
        return;
    list_dimensions(access, array);
    if (lvalue->kind != NODE_SUBSCRIPT || (access->pointer && is_flexible(array)) || length_of(array->type) < 0)
        return;
    APPEND(access->dimensions, (struct dimension){array, index_of(lvalue), length_of(array->type)});
}

bool read_lvalue(struct access *access, struct node *lvalue, enum twin_action action)
{
    struct node *root = root_of(lvalue);
    *access = (struct access){.node = unwrapped(lvalue), .action = action, .pointer = followed_pointer(root)};
    if (access->pointer) {
        access->space = target_space_of(access->pointer->type);
    } else if (root->kind == NODE_VARIABLE) {
        access->variable = root->variable;
        access->space = root->variable->space;
    } else {
        return false;
    }
    list_dimensions(access, access->node);
    return true;
}

static const char *hoist_index(struct rewriter *rewriter, struct node *index)
{
    index->temporary = new_name(rewriter, "index");
    put(rewriter, "long %s = (", index->temporary);
    emit(rewriter, index);
    put(rewriter, "); ");
    return index->temporary;
}

/* Gives each part its text in `temporary`. */
static const char *hoist_parts(struct rewriter *rewriter, struct node *lvalue)
{
    struct node *container = containing_value(lvalue), *pointer = followed_pointer(lvalue);
    if (!container && !pointer)
        return lvalue->temporary = text_of_node(rewriter, lvalue);
    const char *base = container ? hoist_parts(rewriter, container) : hoist(rewriter, pointer);
    if (lvalue->kind == NODE_SUBSCRIPT)
        return lvalue->temporary = format("%s[%s]", base, hoist_index(rewriter, index_of(lvalue)));
    if (lvalue->kind == NODE_UNARY)
        return lvalue->temporary = format("(*%s)", base);
    unsigned selector = lvalue->first->end;
    return lvalue->temporary = format("%s%.*s", base, (int)(lvalue->end - selector), rewriter->program.text + selector);
}

/* Which components of its operand, of `count`, the swizzle's component `i` is. */
static unsigned selected_component(struct token selector, unsigned count, unsigned i)
{
    if (token_is(selector, "lo") || token_is(selector, "hi"))
        return i + (token_is(selector, "hi") ? (count + 1) / 2 : 0);
    if (token_is(selector, "even") || token_is(selector, "odd"))
        return 2 * i + token_is(selector, "odd");
    bool is_numeric = tolower((unsigned char)*selector.start) == 's';
    const char *letters = is_numeric ? "0123456789abcdef" : "xyzwrgba";
    size_t position = strcspn(letters, (char[]){(char)tolower((unsigned char)selector.start[is_numeric + i]), '\0'});
    return (unsigned)(is_numeric ? position % 16 : position % 4);
}

static unsigned component_count(const struct node *node)
{
    CXType type = node->shape == SHAPE_POINTER ? element_of(node->type) : node->type;
    return shape_of(type) == SHAPE_VECTOR ? (unsigned)length_of(type) : 1;
}

/* The components of the whole vector behind those in `mask` of a swizzle, which may be of another swizzle. */
static uint32_t components_of(const struct rewriter *rewriter, const struct node *swizzle, uint32_t mask)
{
    struct token selector = token_after(token_at(rewriter->program.text + swizzle->first->end));
    uint32_t selected = 0;
    for (unsigned i = 0; i < component_count(swizzle); i++)
        if (mask >> i & 1)
            selected |= UINT32_C(1) << selected_component(selector, component_count(swizzle->first), i);
    const struct node *operand = unwrapped(swizzle->first);
    bool goes_on = operand->kind == NODE_SWIZZLE && operand->shape != SHAPE_POINTER;
    return goes_on ? components_of(rewriter, operand, selected) : selected;
}

static bool is_component(const struct node *lvalue)
{
    const struct node *container = containing_value(lvalue);
    return lvalue->kind == NODE_SWIZZLE || (container && container->shape == SHAPE_VECTOR);
}

/* A component has no address of its own. */
static const char *addressable_part(const struct node *lvalue)
{
    while (is_component(lvalue) && containing_value(lvalue))
        lvalue = containing_value(lvalue);
    return is_component(lvalue) ? format("(*%s)", lvalue->first->temporary) : lvalue->temporary;
}

static void narrow_to_components(const struct rewriter *rewriter, struct access *access)
{
    const struct node *lvalue = access->node;
    size_t size = size_of(lvalue->shape == SHAPE_VECTOR ? element_of(lvalue->type) : lvalue->type);
    if (lvalue->kind == NODE_SUBSCRIPT && !is_component(containing_value(lvalue))) {
        access->address = format("(%s + %zu * %s)", access->address, size, index_of(lvalue)->temporary);
        access->size = format("%zuUL", size);
        return;
    }
    if (lvalue->kind == NODE_SUBSCRIPT)
        lvalue = containing_value(lvalue);
    uint32_t mask = components_of(rewriter, lvalue, UINT32_MAX);
    size_t first = (size_t)__builtin_ctz(mask), end = 32 - (size_t)__builtin_clz(mask);
    mask >>= first;
    access->components = mask & (mask + 1) ? mask : 0;
    access->address = format("(%s + %zu)", access->address, first * size);
    access->size = format("%zuUL", (end - first) * size);
}

void hoist_lvalue(struct rewriter *rewriter, struct access *access)
{
    if (access->pointer)
        access->bounds = bounds_of_pointer(rewriter, access->pointer, ROWS_USUALLY);
    access->lvalue = hoist_parts(rewriter, access->node);
    const char *whole = addressable_part(access->node);
    access->start = format("(&%s)", whole);
    access->address = format("FOCAL_ADDRESS(&%s)", whole);
    access->size = format("sizeof %s", whole);
    access->alignment = format("__alignof__(%s)", whole);
    /* A pointer to a struct is good enough if it suits the member that is used. */
    if (access->pointer && containing_value(access->node))
        access->alignment = format("FOCAL_LESSER(%s, __alignof__(*%s))", access->alignment, access->pointer->temporary);
    if (is_component(access->node))
        narrow_to_components(rewriter, access);
}
