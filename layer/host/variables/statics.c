/* Variables with a fixed address. The symbol gives the bounds, which for a flexible array member or a Fortran common
 * block exceed the type's. Debug information adds the type, if it is found without reading much of it. */
#include "base/allocate.h"
#include "base/intern.h"
#include "host/dwarf/debug_file.h"
#include "host/dwarf/libdw_task.h"
#include "host/dwarf/symbol.h"
#include "host/variables/slots.h"

#include <string.h>

enum { SMALL_DEBUG_INFORMATION = 1 << 20 }; /* all of it can be searched in a few milliseconds */

struct static_variable {
    struct static_variable *next;
    struct variable variable;
    uintptr_t start;
    size_t size;
};

struct search {
    const struct stack *stack;
    struct module *module;
    uintptr_t address;
    struct symbol symbol;
    struct variable variable;
    int definitions;
};

/* NULL unless the entry declares an external variable. */
static const char *declared_symbol(Dwarf_Die *die)
{
    if (!dwarf_hasattr(die, DW_AT_declaration) || !dwarf_hasattr(die, DW_AT_external))
        return NULL;
    const char *name = die_string(die, DW_AT_linkage_name);
    return name ? name : die_string(die, DW_AT_name);
}

static void index_variable(struct unit *unit, Dwarf_Die *die, Dwarf_Die *scope)
{
    struct place place = fixed_place(NULL, die);
    const char *symbol = declared_symbol(die);
    if (place.base)
        die_index_add(&unit->definitions, (uintptr_t)place.offset, die, scope);
    else if (symbol)
        die_index_add(&unit->declarations, key_of_name(symbol, strlen(symbol)), die, scope);
}

static void index_scope(struct unit *unit, Dwarf_Die *scope, int depth)
{
    Dwarf_Die child;
    FOR_EACH_CHILD (&child, scope) {
        int tag = dwarf_tag(&child);
        if (tag == DW_TAG_variable)
            index_variable(unit, &child, scope);
        else if (depth < MAX_NESTING && (tag == DW_TAG_subprogram || tag == DW_TAG_lexical_block ||
                                         tag == DW_TAG_namespace || tag == DW_TAG_module))
            index_scope(unit, &child, depth + 1);
    }
}

static void take_variable(struct search *search, struct unit *unit, Dwarf_Die *die)
{
    struct variable variable = read_variable(search->module->binary, unit, die);
    /* Equal constants may be merged, and Fortran has EQUIVALENCE. */
    bool ambiguous = search->definitions && variable.type != search->variable.type;
    if (ambiguous || (variable.type->size && variable.type->size != search->symbol.size))
        variable.type = &unknown_type;
    if (variable.name)
        search->variable = variable;
}

static void search_unit(struct search *search, struct unit *unit)
{
    if (!unit->definitions.is_finished) {
        index_scope(unit, &unit->die, 0);
        die_index_finish(&unit->definitions);
        die_index_finish(&unit->declarations);
    }
    const char *name = search->symbol.name;
    FOR_EACH_RANGE_AT (range, &unit->declarations.keys, key_of_name(name, strlen(name))) {
        Dwarf_Die *die = &unit->declarations.entries[range->number].die;
        const char *declared = declared_symbol(die);
        if (declared && strcmp(declared, name) == 0)
            take_variable(search, unit, die);
    }
    FOR_EACH_RANGE_AT (range, &unit->definitions.keys, search->symbol.address) {
        take_variable(search, unit, &unit->definitions.entries[range->number].die);
        search->definitions++;
    }
}

static void search_units(struct search *search)
{
    struct binary *binary = search->module->binary;
    struct scopes scopes;
    struct unit *searched = NULL;
    for (size_t i = 0; i < search->stack->depth && !search->definitions; i++) {
        const struct point *point = search->stack->frames[i].point;
        if (point->module != search->module)
            continue;
        find_scopes(binary, point_file_address(point), &scopes);
        if (scopes.unit && scopes.unit != searched)
            search_unit(search, searched = scopes.unit);
    }
    if (debug_section(binary, "info").d_size > SMALL_DEBUG_INFORMATION)
        return;
    for (struct unit *unit = NULL; !search->definitions && (unit = next_unit(binary, unit));)
        search_unit(search, unit);
}

static const struct static_variable *find_known(struct module *module, uintptr_t address)
{
    const struct static_variable *known = atomic_load_explicit(&module->statics, memory_order_acquire);
    while (known && address - known->start >= known->size)
        known = known->next;
    return known;
}

static void read_static(void *argument)
{
    struct search *search = argument;
    struct module *module = search->module;
    module->lacks_debug_information =
        !debug_information_is_affordable(module->binary) || !debug_information(module->binary);
    if (module->lacks_debug_information || find_known(module, search->address) ||
        !find_symbol(module->binary, search->address - module->bias, STT_OBJECT, &search->symbol))
        return;
    search->variable = (struct variable){.name = intern(search->symbol.name), .type = &unknown_type};
    search_units(search);
    search->variable.linker_array_size = linker_array_size(module->binary, &search->symbol);
    struct static_variable found = {module->statics, search->variable, search->symbol.address + module->bias,
                                    search->symbol.size};
    struct static_variable *kept = duplicate(&found, sizeof found);
    if (kept)
        atomic_store_explicit(&module->statics, kept, memory_order_release);
}

bool find_static(const struct stack *stack, struct module *module, uintptr_t address, struct host_object *object)
{
    const struct static_variable *known = find_known(module, address);
    if (!known && module->binary && !module->lacks_debug_information) {
        run_libdw_task(read_static, &(struct search){.stack = stack, .module = module, .address = address});
        known = find_known(module, address);
    }
    if (known)
        *object = (struct host_object){&known->variable, known->start, known->size, true};
    return known != NULL;
}
