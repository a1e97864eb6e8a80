/* Reads what is particular to one call of a function: its scopes, and which variables are in use there. */
#include "host/variables/layout.h"

#include "base/allocate.h"
#include "host/dwarf/debug_file.h"
#include "host/dwarf/libdw_task.h"
#include "host/dwarf/read_type.h"
#include "host/dwarf/symbolize.h"
#include "host/variables/statement.h"

#include <string.h>

enum { SMALLEST_SHARED_SLOT = 32 }; /* by gcc, when it does not optimise */

struct slot_use {
    struct slot_use *next;
    const struct slot *slot;
    bool is_in_use;
};

struct slot_at_call {
    struct frame_layout *layout;
    const struct slot *slot;
};

static struct frame_layout no_layout, layout_without_variables = {.described = true};

/* NULL if the variable's scope does not hold the call. */
static const struct location *line_in_scope_of(const struct frame_layout *layout, const struct slot *slot)
{
    bool is_open = slot->depth < layout->scope_count && layout->scopes[slot->depth].entry == slot->scope;
    return is_open ? &layout->scopes[slot->depth].line : NULL;
}

/* An optimiser merges calls from different scopes, so there every variable of the function counts. */
bool slot_may_be_in_use(const struct frame_layout *layout, const struct slot *slot)
{
    const struct location *line = line_in_scope_of(layout, slot);
    return layout->slots->optimised || (line && (!slot->bound_count || slot->variable.declared.line < line->line));
}

static bool needs_source(const struct frame_layout *layout, const struct slot *slot)
{
    return layout->slots->optimised || slot_may_be_shifted(slot);
}

static bool source_shows_use(const struct frame_layout *layout, const struct slot *slot)
{
    const struct variable *variable = &slot->variable;
    const struct location *line = line_in_scope_of(layout, slot);
    struct statement statement = read_statement(line);
    if (!statement.file)
        return !needs_source(layout, slot) && variable->declared.line <= line->line;
    bool is_aggregate = variable->type->is_array || variable->type->kind == TYPE_STRUCT;
    return may_have_address(&statement, variable->name, variable->declared.line, is_aggregate) &&
           !(layout->slots->optimised && call_is_repeated_with_literal(&statement));
}

static const struct slot_use *find_slot_use(const struct frame_layout *layout, const struct slot *slot)
{
    const struct slot_use *use = atomic_load_explicit(&layout->slot_uses, memory_order_acquire);
    while (use && use->slot != slot)
        use = use->next;
    return use;
}

static void add_slot_use(void *argument)
{
    const struct slot_at_call *at = argument;
    struct slot_use *use = find_slot_use(at->layout, at->slot) ? NULL : allocate(1, sizeof *use);
    if (!use)
        return;
    *use = (struct slot_use){at->layout->slot_uses, at->slot, source_shows_use(at->layout, at->slot)};
    atomic_store_explicit(&at->layout->slot_uses, use, memory_order_release);
}

/* The slot of a variable that is in scope, but not yet in use, may be lent to a temporary. */
bool slot_is_in_use(struct frame_layout *layout, const struct slot *slot)
{
    const struct location *line = line_in_scope_of(layout, slot);
    if (!line || !slot->variable.name)
        return false;
    if (!needs_source(layout, slot) && slot->size < SMALLEST_SHARED_SLOT)
        return true;
    if (slot->variable.declared.file != line->file)
        return false;
    if (!find_slot_use(layout, slot))
        run_libdw_task(add_slot_use, &(struct slot_at_call){layout, slot});
    const struct slot_use *use = find_slot_use(layout, slot);
    return use && use->is_in_use;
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

static struct frame_layout *build_layout(const struct point *point)
{
    struct function function = {0};
    struct binary *binary = point->module ? point->module->binary : NULL;
    if (binary && !debug_information_is_affordable(binary))
        return &layout_without_variables;
    if (!binary || !read_function(point, &function))
        return &no_layout;
    size_t scope_count = function.scopes.count;
    struct frame_layout *layout =
        may_share_code(&function) ? NULL : allocate(1, sizeof *layout + scope_count * sizeof *layout->scopes);
    if (!layout)
        return &layout_without_variables;
    layout->described = true;
    layout->bound_argument.type = read_bound_argument(&function);
    layout->slots = read_slots(&function);
    layout->scope_count = scope_count;
    for (size_t i = 0; i < scope_count; i++)
        layout->scopes[i] = (struct open_scope){function.scopes.dies[i].addr, function.lines[i]};
    if (!function.optimised)
        read_pointers(&function, layout);
    return layout;
}

static void publish_layout(void *argument)
{
    struct point *point = argument;
    if (!point->layout)
        atomic_store_explicit(&point->layout, build_layout(point), memory_order_release);
}

struct frame_layout *read_layout(struct point *point)
{
    run_libdw_task(publish_layout, point);
    return point->layout ? point->layout : &no_layout;
}
