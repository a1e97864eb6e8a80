/* Evaluates the few DWARF expressions that give a variable a plain address. */
#include "host/dwarf/place.h"

#include "host/dwarf/symbol.h"
#include "host/dwarf/symbolize.h"

#include <string.h>

static struct place shifted(struct place place, Dwarf_Word distance)
{
    return (struct place){place.base, (intptr_t)((uintptr_t)place.offset + distance)};
}

static struct place register_place(const struct function *function, int number)
{
    if (number == STACK_POINTER)
        return function->stack_pointer;
    return (struct place){number == FRAME_POINTER ? BASE_FP : BASE_NONE, 0};
}

struct place place_in_frame(const struct function *function, const Dwarf_Op *ops, size_t count)
{
    if (count == 1 && ops->atom == DW_OP_fbreg)
        return shifted(function->frame_base, ops->number);
    if (count == 1 && ops->atom >= DW_OP_breg0 && ops->atom <= DW_OP_breg31)
        return shifted(register_place(function, ops->atom - DW_OP_breg0), ops->number);
    return (struct place){BASE_NONE, 0};
}

/* The length of the attribute's one expression; 0 if it has none, or a list of them. */
static size_t read_expression(Dwarf_Die *die, unsigned name, Dwarf_Attribute *attribute, Dwarf_Op **ops)
{
    size_t count;
    return dwarf_getlocation(dwarf_attr(die, name, attribute), ops, &count) == 0 ? count : 0;
}

struct place place_loaded_from(const struct function *function, Dwarf_Die *die, unsigned attribute)
{
    Dwarf_Op *ops;
    if (read_expression(die, attribute, &(Dwarf_Attribute){0}, &ops) == 2 && ops[1].atom == DW_OP_deref)
        return place_in_frame(function, ops, 1);
    return (struct place){BASE_NONE, 0};
}

struct place fixed_place(const struct function *function, Dwarf_Die *variable)
{
    Dwarf_Attribute location, indexed;
    Dwarf_Op *ops;
    Dwarf_Addr address;
    if (read_expression(variable, DW_AT_location, &location, &ops) != 1)
        return (struct place){BASE_NONE, 0};
    if (ops->atom == DW_OP_addr)
        return (struct place){BASE_MODULE, (intptr_t)ops->number};
    if ((ops->atom == DW_OP_addrx || ops->atom == DW_OP_GNU_addr_index) &&
        dwarf_getlocation_attr(&location, ops, &indexed) == 0 && dwarf_formaddr(&indexed, &address) == 0)
        return (struct place){BASE_MODULE, (intptr_t)address};
    return function ? place_in_frame(function, ops, 1) : (struct place){BASE_NONE, 0};
}

static struct place read_frame_base(struct function *function)
{
    Dwarf_Op *ops;
    if (read_expression(&function->scopes.dies[0], DW_AT_frame_base, &(Dwarf_Attribute){0}, &ops) != 1)
        return (struct place){BASE_NONE, 0};
    if (ops->atom == DW_OP_call_frame_cfa)
        return (struct place){BASE_CFA, 0};
    if (ops->atom >= DW_OP_reg0 && ops->atom <= DW_OP_reg31)
        return register_place(function, ops->atom - DW_OP_reg0);
    return (struct place){BASE_NONE, 0};
}

/* clang's offsets ignore the arguments that it pushes for a call, of which OpenCL's functions have many. */
static struct place read_stack_pointer(struct function *function)
{
    Dwarf_Addr entry;
    if (!HAS_FRAME_RULES || function->point->rule.cfa != CFA_FROM_SP)
        return (struct place){BASE_SP, 0};
    intptr_t size = dwarf_entrypc(&function->scopes.dies[0], &entry) == 0
                        ? resting_frame_size(function->binary, entry, point_file_address(function->point))
                        : 0;
    return (struct place){size ? BASE_CFA : BASE_NONE, -size};
}

/* gcc records its options. clang describes its calls only when it optimises. */
static bool is_optimised(struct function *function)
{
    Dwarf_Die *die = &function->scopes.dies[0];
    const char *producer = die_string(&function->scopes.unit->die, DW_AT_producer);
    if (!producer || function->point->rule.cfa == CFA_FROM_SP)
        return true;
    if (strstr(producer, "clang"))
        return dwarf_hasattr(die, DW_AT_call_all_calls) || dwarf_hasattr(die, DW_AT_GNU_all_call_sites);
    const char *level = " -O0";
    for (const char *at = producer; (at = strstr(at, " -O")); at++)
        level = at;
    return strncmp(producer, "GNU ", strlen("GNU ")) != 0 || !strstr(producer, " -g") || level[3] != '0';
}

bool read_function(const struct point *point, struct function *function)
{
    function->point = point;
    function->binary = point->module->binary;
    find_scopes(function->binary, point_file_address(point), &function->scopes);
    if (!function->scopes.count)
        return false;
    find_lines(&function->scopes, point_file_address(point), function->lines);
    function->stack_pointer = read_stack_pointer(function);
    function->frame_base = read_frame_base(function);
    function->optimised = is_optimised(function);
    return true;
}

/* rustc does not say whether it has optimised. If it has not, it keeps every parameter in the frame. */
static bool may_be_optimised_rust(struct function *function)
{
    if (dwarf_srclang(&function->scopes.unit->die) != DW_LANG_Rust)
        return false;
    bool has_parameter = false;
    Dwarf_Die child;
    FOR_EACH_CHILD (&child, &function->scopes.dies[0]) {
        if (dwarf_tag(&child) != DW_TAG_formal_parameter)
            continue;
        if (!fixed_place(function, &child).base)
            return true;
        has_parameter = true;
    }
    return !has_parameter;
}

/* A linker that folds functions keeps their symbols or their entries. Optimising rustc leaves no trace of it. */
bool may_share_code(struct function *function)
{
    return function->scopes.is_folded || may_be_optimised_rust(function) ||
           has_folded_functions(function->binary, point_file_address(function->point));
}
