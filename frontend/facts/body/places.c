/* Loads and stores: the walk follows private variables, and notes the accesses to all other memory. */
#include "facts/body/walk.h"

#include "base/sizes.h"

/* How far back an access is compared with earlier ones. */
enum { RECENT_ACCESSES = 128 };

void declare(struct walk *walk, CXCursor declaration, CXType type, struct value value)
{
    APPEND(walk->variables, (struct local_variable){declaration, type, clang_isVolatileQualifiedType(type)});
    APPEND(walk->state.values, value);
    if (clang_isVolatileQualifiedType(type))
        escape(walk, value);
}

void forget_variables(struct walk *walk, size_t kept)
{
    walk->variables.count = walk->state.values.count = kept;
    for (size_t i = 0; i < walk->jumps.count; i++)
        walk->jumps.items[i].state.values.count = size_min(walk->jumps.items[i].state.values.count, kept);
}

bool is_followed(CXCursor declaration)
{
    CXType type = type_of(declaration);
    return type.kind != CXType_ConstantArray && type.kind != CXType_IncompleteArray &&
           space_of(type) == SPACE_PRIVATE && !clang_Cursor_hasVarDeclGlobalStorage(declaration);
}

static uint32_t object_of(struct walk *walk, CXCursor declaration)
{
    uint32_t index = walk->body.parameter_count;
    while (index < walk->objects.count && !clang_equalCursors(walk->objects.items[index].declaration, declaration))
        index++;
    if (index == walk->objects.count) {
        CXType type = type_of(declaration), element = type;
        while (element.kind == CXType_ConstantArray)
            element = pointee_of(element);
        size_t size = type.kind == CXType_ConstantArray && size_of(type) <= UINT32_MAX ? size_of(type) : 0;
        APPEND(walk->objects, (struct walked_object){declaration, size, size_of(element), 0});
    }
    return index;
}

struct place place_of_declaration(struct walk *walk, CXCursor declaration)
{
    for (uint32_t i = (uint32_t)walk->variables.count; i-- > 0;) {
        if (!clang_equalCursors(walk->variables.items[i].declaration, declaration))
            continue;
        /* The kernel's parameters follow the variable for its result. */
        if (i >= 1 && i <= walk->body.parameter_count && !walk->objects.items[i - 1].element_size)
            walk->objects.items[i - 1].use |= OBJECT_IS_READ;
        return (struct place){{.kind = VALUE_ADDRESS, .target = i}, walk->variables.items[i].type, false};
    }
    uint32_t object = object_of(walk, declaration);
    struct value pointer = {.kind = walk->objects.items[object].size ? VALUE_POINTER : VALUE_UNKNOWN, .target = object};
    return (struct place){pointer, type_of(declaration), false};
}

/* Whether `condition` was made from `earlier` by adding to it. */
static bool implies(const struct terms *terms, term_id condition, term_id earlier)
{
    while (condition > earlier && term_at(terms, condition).kind == TERM_AND)
        condition = term_at(terms, condition).operands[0];
    return condition == earlier || earlier == TERM_TRUE;
}

static bool is_worth_noting(const struct walk *walk, const struct body_access *access)
{
    if (access->object < walk->body.parameter_count)
        return true;
    /* An array is only checked for its bounds. */
    int64_t offset;
    if (term_is_constant(&walk->terms, access->offset, &offset))
        return offset < 0 || size_add((size_t)offset, access->size) > walk->objects.items[access->object].size;
    return walk->accesses.count < MAX_ACCESSES / 2;
}

static void note_access(struct walk *walk, struct body_access access, CXCursor cursor)
{
    size_t count = walk->accesses.count, first = size_max(walk->first_access, count - size_min(count, RECENT_ACCESSES));
    for (size_t i = first; i < count; i++) {
        const struct body_access *earlier = &walk->accesses.items[i].access;
        if (earlier->object != access.object || earlier->offset != access.offset || earlier->size != access.size ||
            earlier->is_partial || earlier->pixels != access.pixels ||
            !implies(&walk->terms, access.condition, earlier->condition))
            continue;
        if (earlier->is_write == access.is_write)
            return;
        access.follows_read |= access.is_write;
    }
    if (count < MAX_ACCESSES)
        APPEND(walk->accesses, (struct walked_access){access, cursor});
    else
        walk->objects.items[access.object].use |= OBJECT_ESCAPES;
}

void touch(struct walk *walk, struct value pointer, struct body_access access, CXCursor cursor)
{
    access.object = pointer.target;
    access.offset = pointer.term;
    access.condition = walk->state.reached;
    if (access.condition == TERM_FALSE)
        return;
    if (pointer.kind != VALUE_POINTER || !access.size)
        escape(walk, pointer);
    else if (is_worth_noting(walk, &access))
        note_access(walk, access, cursor);
}

static struct body_access access_to(struct place place, bool is_write)
{
    size_t size = size_of(place.type);
    return (struct body_access){
        .size = size <= UINT32_MAX ? (uint32_t)size : 0, .is_write = is_write, .is_partial = place.is_partial};
}

/* The variable that the place is in, if the walk still knows what that holds. */
static struct value *variable_at(struct walk *walk, struct place place)
{
    uint32_t index = place.pointer.target;
    bool is_known = place.pointer.kind == VALUE_ADDRESS && index < walk->variables.count &&
                    !walk->variables.items[index].has_escaped;
    return is_known ? &walk->state.values.items[index] : NULL;
}

static bool is_whole_variable(const struct walk *walk, struct place place)
{
    CXType type = walk->variables.items[place.pointer.target].type;
    return place.pointer.term == TERM_FALSE && !place.is_partial && type.kind == place.type.kind &&
           size_of(type) == size_of(place.type);
}

static struct value load_part(struct walk *walk, struct value whole, struct place place)
{
    struct integer_type type;
    int64_t offset, size = (int64_t)size_of(place.type);
    bool is_integer = integer_type_of(place.type, &type) && type.bits > 1;
    if (place.is_partial || !term_is_constant(&walk->terms, place.pointer.term, &offset) || offset < 0)
        offset = -1;
    if (whole.kind == VALUE_LANES && is_integer && size == whole.target && offset >= 0 && offset % size == 0 &&
        offset / size < (int64_t)LENGTH(whole.lanes))
        return integer(whole.lanes[offset / size]);
    if (whole.kind == VALUE_ARGUMENT && offset >= 0 && (is_integer || has_parts(place.type))) {
        offset += term_at(&walk->terms, whole.term).value;
        whole.term = term_constant(&walk->terms, offset);
        return is_integer ? integer(term_leaf(&walk->terms, TERM_ARGUMENT, type, whole.target, offset)) : whole;
    }
    escape(walk, whole);
    return UNKNOWN_VALUE;
}

struct value load(struct walk *walk, struct place place, CXCursor cursor)
{
    const struct value *variable = variable_at(walk, place);
    struct value value = UNKNOWN_VALUE;
    if (variable)
        value = is_whole_variable(walk, place) ? *variable : load_part(walk, *variable, place);
    else
        touch(walk, place.pointer, access_to(place, false), cursor);
    return convert(walk, value, place.type);
}

void store(struct walk *walk, struct place place, struct value value, CXCursor cursor)
{
    struct value *variable = variable_at(walk, place);
    if (variable && is_whole_variable(walk, place)) {
        *variable = value;
        return;
    }
    escape(walk, value);
    if (!variable) {
        touch(walk, place.pointer, access_to(place, true), cursor);
        return;
    }
    escape(walk, *variable);
    *variable = convert(walk, UNKNOWN_VALUE, walk->variables.items[place.pointer.target].type);
}
