/* Makes the same host types of a binding's descriptions as dwarf/read_type.c makes of debug information. */
#include "host/variables/described.h"

#include "base/allocate.h"
#include "base/intern.h"

struct defined_type {
    struct host_type type;
    struct variable variable; /* stands for all data of the type */
    struct member members[];
};

_Thread_local struct described_data described_data;

static void make_array(struct host_type *type, const struct host_type *element)
{
    type->is_array = true;
    if (element->size <= 1)
        return;
    type->kind = TYPE_ARRAY;
    type->element = element;
    type->number = element->number;
    type->is_unsigned = element->is_unsigned;
}

static void make_struct(struct defined_type *defined, const struct member *members, size_t count)
{
    struct host_type *type = &defined->type;
    size_t covered = 0;
    for (size_t i = 0; i < count; i++) {
        defined->members[i] = (struct member){intern(members[i].name), members[i].offset, members[i].type};
        covered += is_same_number(members[i].type->number, members->type->number) ? members[i].type->size : 0;
    }
    type->kind = TYPE_STRUCT;
    type->members = defined->members;
    type->member_count = count;
    if (covered == type->size) {
        type->number = members->type->number;
        type->is_unsigned = members->type->is_unsigned;
    }
}

const struct host_type *define_type(const struct type_description *description)
{
    struct defined_type *defined =
        allocate_lasting(sizeof *defined + description->member_count * sizeof *defined->members);
    if (!defined)
        return NULL;
    struct host_type *type = &defined->type;
    *type = (struct host_type){.name = intern(description->name), .size = description->size};
    defined->variable = (struct variable){.name = type->size ? NULL : "hostbuf", .type = type};
    if (description->number_class) {
        type->kind = TYPE_NUMBER;
        type->number = (struct number_type){description->number_class, (uint8_t)type->size};
        type->is_unsigned = description->is_unsigned;
    } else if (description->element) {
        make_array(type, description->element);
    } else if (description->member_count) {
        make_struct(defined, description->members, description->member_count);
    }
    return type;
}

void describe_host_data(const struct host_type *type, size_t size)
{
    described_data = (struct described_data){type ? &((const struct defined_type *)type)->variable : NULL, size};
}
