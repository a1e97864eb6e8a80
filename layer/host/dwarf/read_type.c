/* Turns DWARF types into host types, each of them once. */
#include "host/dwarf/read_type.h"

#include "base/allocate.h"
#include "base/hash.h"
#include "base/intern.h"
#include "base/sizes.h"
#include "host/dwarf/unit.h"

#include <dwarf.h>
#include <string.h>

enum { TYPE_BUCKET_BITS = 10, MAX_DIMENSIONS = 15 };

struct known_type {
    struct known_type *next;
    const void *entry;
    struct host_type type;
};

struct type_index {
    struct known_type *buckets[1 << TYPE_BUCKET_BITS];
};

struct reading {
    struct binary *binary;
    int depth;
};

static const struct host_type *read_target(struct reading reading, Dwarf_Die *owner);

PRINTF_LIKE(1) static const char *format_name(const char *format, ...)
{
    struct text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    const char *name = intern(text_string(&text));
    text_free(&text);
    return name;
}

static const struct host_type *copy_type(struct host_type type)
{
    const struct host_type *copy = duplicate(&type, sizeof type);
    return copy ? copy : &unknown_type;
}

static void make_number(struct host_type *type, enum number_class class)
{
    type->kind = TYPE_NUMBER;
    type->number = (struct number_type){(uint8_t) class, (uint8_t)type->size};
}

/* A count of 0 stands for not known. */
static struct host_type array_of(const struct host_type *element, size_t count)
{
    const char *inner = strchr(element->name, '[');
    int stem = (int)(inner ? (size_t)(inner - element->name) : strlen(element->name));
    struct host_type array = {.size = size_multiply(count, element->size), .is_array = true};
    array.name = format_name("%.*s[%.0zu]%s", stem, element->name, count, inner ? inner : "");
    if (element->size > 1) {
        array.kind = TYPE_ARRAY;
        array.element = element;
        array.item_size = element->item_size ? element->item_size : element->size;
        array.number = element->number;
        array.is_unsigned = element->is_unsigned;
    }
    return array;
}

static void read_base(Dwarf_Die *die, struct host_type *type)
{
    Dwarf_Word encoding = die_number(die, DW_AT_encoding, 0);
    if (encoding == DW_ATE_complex_float) {
        struct host_type half = {.name = type->name, .size = type->size / 2};
        make_number(&half, NUMBER_FLOAT);
        *type = array_of(copy_type(half), 2);
        type->name = half.name;
        type->item_size = 0;
    } else if (encoding == DW_ATE_float) {
        make_number(type, NUMBER_FLOAT);
    } else if (encoding == DW_ATE_boolean || (encoding >= DW_ATE_signed && encoding <= DW_ATE_unsigned_char)) {
        make_number(type, NUMBER_INTEGER);
        type->is_unsigned = encoding == DW_ATE_unsigned;
    }
}

/* Structs are not followed, so types cannot form a cycle. */
static void read_pointer(struct reading reading, Dwarf_Die *die, struct host_type *type)
{
    Dwarf_Die target, bare;
    *type = (struct host_type){.kind = TYPE_POINTER, .name = "void *", .size = sizeof(void *)};
    if (!die_reference(die, DW_AT_type, &target) || dwarf_peel_type(&target, &bare) != 0)
        return;
    int tag = dwarf_tag(&bare);
    const char *name = die_string(&target, DW_AT_name);
    type->name = name ? format_name("%s *", name) : "a pointer";
    if (tag == DW_TAG_subroutine_type || dwarf_hasattr(&bare, DW_AT_declaration)) {
        type->kind = TYPE_HANDLE;
    } else if (tag == DW_TAG_base_type || tag == DW_TAG_array_type || tag == DW_TAG_union_type) {
        const struct host_type *element = read_target(reading, die);
        type->name = format_name("%s *", element->name);
        type->element = element->number.class != NUMBER_UNKNOWN && element->number.size > 1 ? element : NULL;
    }
}

static bool is_constant(Dwarf_Die *die, unsigned attribute, Dwarf_Word *value)
{
    Dwarf_Attribute found;
    return dwarf_formudata(dwarf_attr(die, attribute, &found), value) == 0;
}

static size_t extent_of(Dwarf_Die *range)
{
    Dwarf_Word count, last, first;
    if (is_constant(range, DW_AT_count, &count))
        return count;
    Dwarf_Die unit;
    Dwarf_Sword usual_first = 0;
    if (!dwarf_diecu(range, &unit, NULL, NULL) || !is_constant(range, DW_AT_upper_bound, &last))
        return 0;
    if (dwarf_hasattr(range, DW_AT_lower_bound))
        return is_constant(range, DW_AT_lower_bound, &first) ? last - first + 1 : 0;
    dwarf_default_lower_bound(dwarf_srclang(&unit), &usual_first);
    return last - (Dwarf_Word)usual_first + 1;
}

static void read_array(struct reading reading, Dwarf_Die *die, struct host_type *type)
{
    const struct host_type *element = read_target(reading, die);
    if (dwarf_hasattr(die, DW_AT_data_location)) {
        *type = (struct host_type){.kind = TYPE_POINTER, .name = "an array descriptor", .size = sizeof(void *)};
        type->element = element->number.size > 1 ? element : NULL;
        return;
    }
    size_t extents[MAX_DIMENSIONS], rank = 0, total = 1;
    Dwarf_Die range;
    FOR_EACH_CHILD (&range, die) {
        if (rank < MAX_DIMENSIONS)
            total = size_multiply(total, extents[rank++] = extent_of(&range));
    }
    if (rank < 2 || !total || die_number(die, DW_AT_ordering, DW_ORD_row_major) != DW_ORD_row_major) {
        *type = array_of(element, rank ? total : 0);
        return;
    }
    while (--rank)
        element = copy_type(array_of(element, extents[rank]));
    *type = array_of(element, extents[0]);
}

/* False for what takes no room of its own: methods, static members, bit fields, empty and virtual bases. */
static bool read_member(struct reading reading, Dwarf_Die *die, struct member *member)
{
    int tag = dwarf_tag(die);
    Dwarf_Word offset;
    if ((tag != DW_TAG_member && tag != DW_TAG_inheritance) || !is_constant(die, DW_AT_data_member_location, &offset) ||
        dwarf_hasattr(die, DW_AT_bit_size))
        return false;
    const char *name = die_string(die, DW_AT_name);
    *member = (struct member){name ? intern(name) : NULL, offset, read_target(reading, die)};
    return member->type->kind != TYPE_STRUCT || member->type->member_count;
}

static bool is_std_vector(const struct host_type *type)
{
    return strncmp(type->name, "vector<", strlen("vector<")) == 0 && type->size == 3 * sizeof(void *) &&
           innermost_part((struct part){type, 0}).type->kind == TYPE_POINTER &&
           innermost_part((struct part){type, sizeof(void *)}).type->kind == TYPE_POINTER;
}

static void read_struct(struct reading reading, Dwarf_Die *die, struct host_type *type)
{
    struct member *members = NULL, member;
    size_t count = 0, capacity = 0, covered = 0;
    Dwarf_Die child;
    FOR_EACH_CHILD (&child, die) {
        struct member *grown =
            read_member(reading, &child, &member) ? reserve(members, &capacity, count + 1, sizeof member) : NULL;
        if (!grown)
            continue;
        members = grown;
        members[count++] = member;
        if (is_same_number(member.type->number, members[0].type->number))
            covered += member.type->size;
    }
    type->kind = TYPE_STRUCT;
    type->members = members;
    type->member_count = count;
    type->is_std_vector = is_std_vector(type);
    if (count && covered == type->size) {
        type->number = members[0].type->number;
        type->is_unsigned = members[0].type->is_unsigned;
        type->item_size = count == 1 ? members[0].type->item_size : 0; /* as in std::array */
    }
}

/* OpenCL's vectors are unions whose first member is the array of lanes, and its half is an integer in name only. */
static void read_typedef(struct reading reading, Dwarf_Die *die, struct host_type *type)
{
    const char *name = type->name;
    Dwarf_Die target, lanes;
    *type = *read_target(reading, die);
    if (strncmp(name, "cl_half", strlen("cl_half")) == 0)
        *type = (struct host_type){.size = type->size};
    else if (strncmp(name, "cl_", strlen("cl_")) == 0 && die_reference(die, DW_AT_type, &target) &&
             dwarf_tag(&target) == DW_TAG_union_type && dwarf_child(&target, &lanes) == 0) {
        while (dwarf_tag(&lanes) != DW_TAG_member && dwarf_siblingof(&lanes, &lanes) == 0)
            continue;
        if (read_target(reading, &lanes)->size == type->size)
            *type = *read_target(reading, &lanes);
        type->item_size = 0;
    }
    type->name = name;
}

static void read_type(struct reading reading, Dwarf_Die *die, struct host_type *type)
{
    const char *name = die_string(die, DW_AT_name);
    *type = (struct host_type){.name = name ? intern(name) : "an unnamed type",
                               .size = die_number(die, DW_AT_byte_size, 0)};
    switch (dwarf_tag(die)) {
    case DW_TAG_base_type:
        read_base(die, type);
        break;
    case DW_TAG_enumeration_type:
        make_number(type, NUMBER_INTEGER);
        break;
    case DW_TAG_pointer_type:
    case DW_TAG_reference_type:
    case DW_TAG_rvalue_reference_type:
        read_pointer(reading, die, type);
        break;
    case DW_TAG_array_type:
        read_array(reading, die, type);
        break;
    case DW_TAG_string_type:
        type->name = format_name("character(len=%zu)", type->size);
        type->is_array = true;
        break;
    case DW_TAG_structure_type:
    case DW_TAG_class_type:
        read_struct(reading, die, type);
        break;
    case DW_TAG_typedef:
        read_typedef(reading, die, type);
        break;
    case DW_TAG_const_type:
    case DW_TAG_volatile_type:
    case DW_TAG_restrict_type:
    case DW_TAG_atomic_type:
        *type = *read_target(reading, die);
        break;
    default:
        break;
    }
}

/* A type is listed only when it is complete. One that contains itself, as only damage can cause, ends as unknown. */
static const struct host_type *read_target(struct reading reading, Dwarf_Die *owner)
{
    struct binary *binary = reading.binary;
    Dwarf_Die die;
    if (++reading.depth > MAX_NESTING || !die_reference(owner, DW_AT_type, &die) ||
        (!binary->types && !(binary->types = allocate(1, sizeof *binary->types))))
        return &unknown_type;
    if (dwarf_hasattr(&die, DW_AT_signature) && !die_reference(&die, DW_AT_signature, &die))
        return &unknown_type;

    struct known_type **bucket = &binary->types->buckets[hash_word((uintptr_t)die.addr) >> (64 - TYPE_BUCKET_BITS)];
    struct known_type *known = *bucket;
    while (known && known->entry != die.addr)
        known = known->next;
    if (!known && (known = allocate(1, sizeof *known))) {
        read_type(reading, &die, &known->type);
        known->entry = die.addr;
        known->next = *bucket;
        *bucket = known;
    }
    return known ? &known->type : &unknown_type;
}

const struct host_type *read_type_of(struct binary *binary, Dwarf_Die *owner)
{
    return read_target((struct reading){binary, 0}, owner);
}
