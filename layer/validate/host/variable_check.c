/* Whether one variable is fit for one use. */
#include "validate/host/pointer_use.h"

#include "base/sizes.h"

static bool fits(struct part part, size_t size)
{
    return !part.type->size || size_add(part.offset, size) <= part.type->size;
}

static bool is_whole_number(struct part part)
{
    return part.type->kind == TYPE_NUMBER && part.offset == 0;
}

static bool ends_with_member(struct part record, size_t size)
{
    size_t end = record.offset + size;
    for (size_t i = 0; i < record.type->member_count; i++) {
        const struct member *member = &record.type->members[i];
        if (end == member->offset || end == member->offset + member->type->size)
            return true;
    }
    return end == record.type->size;
}

/* A first member may stand for its struct, a row for its matrix, and any member for a run of them. What is left is an
 * array in the middle of a struct, overrun to a point where nothing ends. */
static bool overruns_member(struct part part, size_t size, struct part *member)
{
    for (struct part outer = part; part_descend(&part); outer = part) {
        if (!fits(part, size)) {
            *member = part;
            return outer.type->kind == TYPE_STRUCT && part.type->is_array && part.offset < outer.offset &&
                   outer.type->number.class == NUMBER_UNKNOWN && fits(outer, size) && !ends_with_member(outer, size);
        }
    }
    return false;
}

static enum fault check_bounds(const struct pointer_use *use, struct check_result *result)
{
    struct part whole = result->part, innermost = innermost_part(whole);
    bool overflows = size_add(whole.offset, use->size) > result->object.size;
    /* A pointer may be sent to the device, but not part of one. */
    if (innermost.type->kind == TYPE_POINTER && innermost.offset == 0 &&
        (overflows ? !whole.type->is_array : use->size < sizeof(void *)) && use->purpose != PURPOSE_WORDS) {
        result->part = innermost;
        return FAULT_ADDRESS_OF_POINTER;
    }
    if (overflows)
        return FAULT_OVERFLOW;
    struct part member;
    if (!overruns_member(whole, use->size, &member))
        return FAULT_NONE;
    result->part = member;
    return FAULT_MEMBER_OVERFLOW;
}

/* Integers may be packed into a wider one, or the reverse. A struct of mixed members may stand for a vector. */
static bool is_packed(const struct pointer_use *use, struct part part)
{
    bool in_array = false, is_vector = use->size > use->number.size;
    do {
        struct number_type number = part.type->number;
        if (part.offset == 0 && part.type->size == use->size && !(in_array && part.type->kind == TYPE_NUMBER) &&
            (number.class == NUMBER_UNKNOWN ? is_vector && part.type->kind == TYPE_STRUCT
                                            : number.class == NUMBER_INTEGER && use->number.class == NUMBER_INTEGER))
            return true;
        in_array = part.type->kind == TYPE_ARRAY;
    } while (part_descend(&part));
    return false;
}

static enum fault check_argument(const struct pointer_use *use, struct part whole, struct part innermost)
{
    struct number_type wanted = use->number, given = innermost.type->number;
    if (innermost.type->kind == TYPE_HANDLE)
        return FAULT_HANDLE;
    if (wanted.class == NUMBER_UNKNOWN || innermost.offset || is_same_number(wanted, given) || is_packed(use, whole))
        return FAULT_NONE;
    if (innermost.type->kind == TYPE_POINTER)
        return wanted.class == NUMBER_FLOAT ? FAULT_ADDRESS_OF_POINTER : FAULT_NONE;
    bool is_half = wanted.size == 2 && given.size == 2; /* which the host holds in an integer */
    if (innermost.type->kind != TYPE_NUMBER || is_half)
        return FAULT_NONE;
    bool narrowed = wanted.class == NUMBER_INTEGER && given.class == NUMBER_INTEGER && use->size == wanted.size &&
                    wanted.size < given.size;
    return narrowed ? FAULT_NARROWED : FAULT_TYPE;
}

static enum fault check_type(const struct pointer_use *use, struct part whole, struct part innermost)
{
    size_t width = innermost.type->size;
    switch (use->purpose) {
    case PURPOSE_ARGUMENT:
        return check_argument(use, whole, innermost);
    case PURPOSE_WORDS:
        return is_whole_number(innermost) && width != sizeof(size_t) ? FAULT_ELEMENT_WIDTH : FAULT_NONE;
    case PURPOSE_QUERY:
        return is_whole_number(innermost) && use->stored < width && use->size <= width ? FAULT_PARTLY_FILLED
                                                                                       : FAULT_NONE;
    default:
        return FAULT_NONE;
    }
}

/* The largest part around the transfer that has only one type of number. */
static struct part numbers_around(struct part part, size_t size)
{
    while (part.type->number.class == NUMBER_UNKNOWN && part_descend(&part))
        continue;
    size_t width = part.type->number.size;
    return width > 1 && part.offset % width == 0 && fits(part, size) ? part : (struct part){0};
}

const struct host_type *record_at(struct part part, size_t size)
{
    bool is_in_array = false;
    do {
        const struct host_type *type = part.type;
        bool is_row = is_in_array && type->kind == TYPE_ARRAY && type->size == (size_t)3 * type->number.size;
        if ((type->kind == TYPE_STRUCT || is_row) && !part.offset && type->size &&
            (size == type->size || (is_in_array && size % type->size == 0)))
            return type;
        is_in_array = type->kind == TYPE_ARRAY;
    } while (part_descend(&part));
    return NULL;
}

struct check_result check_variable(const struct pointer_use *use, const struct host_object *object)
{
    struct part whole = {object->variable->type, use->address - object->start};
    struct check_result result = {.object = *object, .part = whole};
    if (size_add(whole.offset, use->size) > object->size &&
        size_add(whole.offset, use->size) <= object->variable->linker_array_size)
        return (struct check_result){0};
    /* The bounds of a query were checked before it ran. */
    result.fault = use->purpose == PURPOSE_QUERY ? FAULT_NONE : check_bounds(use, &result);
    if (result.fault)
        return result;
    result.record = record_at(whole, use->size);
    result.part = innermost_part(whole);
    result.fault = check_type(use, whole, result.part);
    if (use->purpose == PURPOSE_TRANSFER)
        result.part = numbers_around(whole, use->size);
    return result;
}
