/* Reads the stack slots of a function's variables. */
#include "host/variables/slots.h"

#include "base/allocate.h"
#include "base/intern.h"
#include "base/sizes.h"
#include "host/dwarf/read_type.h"

struct builder {
    struct function *function;
    struct slot_table *table;
    bool incomplete;
};

struct variable read_variable(struct binary *binary, struct unit *unit, Dwarf_Die *die)
{
    const char *name = die_string(die, DW_AT_name);
    return (struct variable){
        .name = name ? intern(name) : NULL,
        .type = read_type_of(binary, die),
        .declared = {.file = die_file(unit, die, DW_AT_decl_file),
                     .line = (unsigned)die_number(die, DW_AT_decl_line, 0)},
    };
}

static void add_slot(struct builder *builder, const struct slot *slot)
{
    struct slot_table *table = builder->table;
    struct slot *slots = reserve(table->slots, &table->capacity, table->count + 1, sizeof *slots);
    if (!slots) {
        builder->incomplete = true;
        return;
    }
    table->slots = slots;
    slots[table->count] = *slot;
    struct place place = slot->bound_count ? (struct place){BASE_NONE, 0} : slot->place;
    uint64_t key = slot_key(place.offset);
    builder->incomplete |=
        !range_index_add(&table->by_base[place.base], key, key + (slot->bound_count ? 1 : slot->size), table->count++);
}

/* As gcc describes it without optimisation. */
static void add_variable_length_array(struct builder *builder, Dwarf_Die *die, struct slot slot)
{
    struct function *function = builder->function;
    Dwarf_Die array, range;
    slot.place = place_loaded_from(function, die, DW_AT_location);
    if (!slot.place.base || dwarf_tag(die) != DW_TAG_variable || !die_reference(die, DW_AT_type, &array) ||
        dwarf_tag(&array) != DW_TAG_array_type)
        return;
    slot.size = read_type_of(function->binary, &array)->size;
    FOR_EACH_CHILD (&range, &array) {
        struct place last = place_loaded_from(function, &range, DW_AT_upper_bound);
        if (!last.base)
            slot.size = size_multiply(slot.size, die_number(&range, DW_AT_upper_bound, UINT64_MAX) + 1);
        else if (slot.bound_count < LENGTH(slot.last_indices) && !dwarf_hasattr(&range, DW_AT_lower_bound))
            slot.last_indices[slot.bound_count++] = last;
        else
            return;
    }
    slot.variable = read_variable(function->binary, function->scopes.unit, die);
    if (slot.bound_count)
        add_slot(builder, &slot);
}

/* clang may list a variable's slot for only part of the time that it has it, so the whole list counts. */
static void add_variable(struct builder *builder, Dwarf_Die *die, struct slot slot)
{
    struct function *function = builder->function;
    Dwarf_Attribute location;
    Dwarf_Addr base, start, end;
    Dwarf_Op *ops;
    size_t count;
    if (!dwarf_attr(die, DW_AT_location, &location))
        return;
    for (ptrdiff_t at = 0; (at = dwarf_getlocations(&location, at, &base, &start, &end, &ops, &count)) > 0;) {
        struct place place = place_in_frame(function, ops, count);
        if (!place.base || is_same_place(place, slot.place))
            continue;
        if (!slot.variable.type)
            slot.variable = read_variable(function->binary, function->scopes.unit, die);
        slot.place = place;
        slot.size = slot.variable.type->size;
        add_slot(builder, &slot);
    }
    if (!function->optimised)
        add_variable_length_array(builder, die, slot);
}

static void add_scope(struct builder *builder, Dwarf_Die *scope, size_t depth)
{
    Dwarf_Die child;
    FOR_EACH_CHILD (&child, scope) {
        if (is_variable(&child))
            add_variable(builder, &child, (struct slot){.scope = scope->addr, .depth = depth});
        else if (is_inner_scope(&child) && depth + 1 < MAX_NESTING)
            add_scope(builder, &child, depth + 1);
    }
}

const struct slot_table *read_slots(struct function *function)
{
    struct slot_table **tables = &function->scopes.function->slot_tables, *table = *tables;
    while (table &&
           !(is_same_place(table->stack_pointer, function->stack_pointer) && table->optimised == function->optimised))
        table = table->next;
    if (table || !(table = allocate(1, sizeof *table)))
        return table;
    *table = (struct slot_table){
        .next = *tables, .stack_pointer = function->stack_pointer, .optimised = function->optimised};
    *tables = table;
    struct builder builder = {function, table, false};
    add_scope(&builder, &function->scopes.dies[0], 0);
    for (size_t base = 0; base < LENGTH(table->by_base); base++) {
        /* The variable that is missing could be the one that makes a call right. */
        if (builder.incomplete)
            table->by_base[base].count = 0;
        range_index_sort(&table->by_base[base]);
    }
    return table;
}
