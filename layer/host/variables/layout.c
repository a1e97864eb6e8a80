/* Reads the places of a function's variables at one of its calls. */
#include "host/variables/layout.h"

#include "base/allocate.h"
#include "base/intern.h"
#include "base/sizes.h"
#include "host/dwarf/debug_file.h"
#include "host/dwarf/libdw_task.h"
#include "host/dwarf/read_type.h"
#include "host/dwarf/symbolize.h"
#include "host/variables/statement.h"

#include <string.h>

enum { SMALLEST_SHARED_SLOT = 32 }; /* by gcc, when it does not optimise */

struct builder {
    struct function function;
    struct frame_layout *layout;
    bool incomplete;
};

/* A scope being read. Only those that hold the call have a line. */
struct scope {
    const struct location *line;
    struct statement statement; /* read on demand */
    bool has_statement;
    bool may_be_merged; /* with a call that passes a temporary in the same slot */
};

static const struct frame_layout no_layout, unread_layout = {.described = true};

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

/* The slot of a variable that is in scope, but not yet in use, may be lent to a temporary. */
static bool is_in_use(const struct function *function, struct scope *scope, const struct slot *slot)
{
    const struct variable *variable = &slot->variable;
    bool needs_source = function->optimised || slot->may_be_shifted;
    if (!scope->line || !variable->name)
        return false;
    if (!needs_source && slot->size < SMALLEST_SHARED_SLOT)
        return true;
    if (variable->declared.file != scope->line->file)
        return false;
    if (!scope->has_statement) {
        scope->statement = read_statement(scope->line);
        scope->has_statement = true;
        scope->may_be_merged = function->optimised && call_is_repeated_with_literal(&scope->statement);
    }
    if (!scope->statement.source)
        return !needs_source && variable->declared.line <= scope->line->line;
    bool is_aggregate = variable->type->is_array || variable->type->kind == TYPE_STRUCT;
    return !scope->may_be_merged &&
           may_have_address(&scope->statement, variable->name, variable->declared.line, is_aggregate);
}

static void add_slot(struct builder *builder, struct scope *scope, struct slot slot)
{
    struct frame_layout *layout = builder->layout;
    for (size_t i = layout->slot_count; i-- > 0 && layout->slots[i].variable.name == slot.variable.name;) {
        const struct slot *other = &layout->slots[i];
        if (other->variable.type == slot.variable.type && other->place.base == slot.place.base &&
            other->place.offset == slot.place.offset && (other->certain || !scope->line))
            return;
    }
    slot.may_be_shifted = HAS_FRAME_RULES && slot.place.base == BASE_SP;
    slot.certain = is_in_use(&builder->function, scope, &slot);
    struct slot *slots = reserve(layout->slots, &layout->slot_capacity, layout->slot_count + 1, sizeof slot);
    if (slots) {
        slots[layout->slot_count++] = slot;
        layout->slots = slots;
    }
    builder->incomplete |= !slots;
}

/* As gcc describes it without optimisation. */
static void add_variable_length_array(struct builder *builder, struct scope *scope, Dwarf_Die *die)
{
    struct function *function = &builder->function;
    struct slot slot = {.place = place_loaded_from(function, die, DW_AT_location)};
    Dwarf_Die array, range;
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
    if (slot.bound_count && slot.variable.declared.line < scope->line->line)
        add_slot(builder, scope, slot);
}

/* clang may list a variable's slot for only part of the time that it has it, so the whole list counts. */
static void add_variable(struct builder *builder, struct scope *scope, Dwarf_Die *die)
{
    struct function *function = &builder->function;
    struct slot slot = {0};
    Dwarf_Attribute location;
    Dwarf_Addr base, start, end;
    Dwarf_Op *ops;
    size_t count;
    if (!dwarf_attr(die, DW_AT_location, &location))
        return;
    for (ptrdiff_t at = 0; (at = dwarf_getlocations(&location, at, &base, &start, &end, &ops, &count)) > 0;) {
        slot.place = place_in_frame(function, ops, count);
        if (!slot.place.base)
            continue;
        if (!slot.variable.type)
            slot.variable = read_variable(function->binary, function->scopes.unit, die);
        slot.size = slot.variable.type->size;
        add_slot(builder, scope, slot);
    }
    if (scope->line && !function->optimised)
        add_variable_length_array(builder, scope, die);
}

/* An optimiser merges calls from different scopes, so there every variable of the function is a candidate. */
static void add_scope(struct builder *builder, Dwarf_Die *die, size_t depth)
{
    struct function *function = &builder->function;
    bool holds_call = depth < function->scopes.count && function->scopes.dies[depth].addr == die->addr;
    if (depth >= MAX_NESTING || (!holds_call && !function->optimised))
        return;
    struct scope scope = {.line = holds_call ? &function->lines[depth] : NULL};
    Dwarf_Die child;
    FOR_EACH_CHILD (&child, die) {
        if (is_variable(&child))
            add_variable(builder, &scope, &child);
        else if (dwarf_tag(&child) == DW_TAG_lexical_block || dwarf_tag(&child) == DW_TAG_inlined_subroutine)
            add_scope(builder, &child, depth + 1);
    }
    free(scope.statement.source);
}

/* An optimiser may let setArg<int> and setArg<float> share their code, unless it inlines them. */
static const struct host_type *read_bound_argument(struct function *function)
{
    size_t depth = function->scopes.count - 1;
    while (depth && dwarf_tag(&function->scopes.dies[depth]) == DW_TAG_lexical_block)
        depth--;
    Dwarf_Die method = function->scopes.dies[depth], parameter, reference;
    const char *name = die_string(&method, DW_AT_name);
    if (!name || strncmp(name, "setArg<", strlen("setArg<")) != 0 || !is_system_header(function->lines[depth].file) ||
        (depth == 0 && function->optimised))
        return NULL;
    die_reference(&function->scopes.dies[depth], DW_AT_abstract_origin, &method);
    FOR_EACH_CHILD (&parameter, &method) {
        if (dwarf_tag(&parameter) == DW_TAG_formal_parameter && die_reference(&parameter, DW_AT_type, &reference) &&
            dwarf_tag(&reference) == DW_TAG_reference_type)
            return read_type_of(function->binary, &reference);
    }
    return NULL;
}

static const struct frame_layout *build_layout(const struct point *point)
{
    struct builder builder = {0};
    struct function *function = &builder.function;
    struct binary *binary = point->module ? point->module->binary : NULL;
    if (binary && !debug_information_is_affordable(binary))
        return &unread_layout;
    if (!binary || !read_function(point, function) || !(builder.layout = allocate(1, sizeof *builder.layout)))
        return &no_layout;
    struct frame_layout *layout = builder.layout;
    layout->described = true;
    layout->bound_argument.type = read_bound_argument(function);
    add_scope(&builder, &function->scopes.dies[0], 0);
    if (builder.incomplete)
        layout->slot_count = 0;
    if (!function->optimised)
        read_pointers(function, layout);
    return layout;
}

static void publish_layout(void *argument)
{
    struct point *point = argument;
    if (!point->layout)
        atomic_store_explicit(&point->layout, build_layout(point), memory_order_release);
}

const struct frame_layout *read_layout(struct point *point)
{
    run_libdw_task(publish_layout, point);
    return point->layout ? point->layout : &no_layout;
}
