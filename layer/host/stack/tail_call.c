/* Searches DWARF's call sites for a function's jump to OpenCL. */
#include "host/stack/tail_call.h"

#include "host/dwarf/libdw_task.h"
#include "host/dwarf/unit.h"

#include <dwarf.h>
#include <string.h>

struct search {
    const struct point *point;
    uintptr_t jump; /* in the file, as if it were a return address */
    int candidates;
};

static bool is_call_site(Dwarf_Die *die)
{
    return dwarf_tag(die) == DW_TAG_call_site || dwarf_tag(die) == DW_TAG_GNU_call_site;
}

static bool find_callee(Dwarf_Die *call, Dwarf_Die *callee)
{
    return die_reference(call, DW_AT_call_origin, callee) || die_reference(call, DW_AT_abstract_origin, callee);
}

static uintptr_t return_address_of(Dwarf_Die *call)
{
    Dwarf_Attribute attribute;
    Dwarf_Addr address;
    if (dwarf_formaddr(dwarf_attr(call, DW_AT_call_return_pc, &attribute), &address) == 0 ||
        dwarf_formaddr(dwarf_attr(call, DW_AT_low_pc, &attribute), &address) == 0)
        return address;
    return dwarf_formaddr(dwarf_attr(call, DW_AT_call_pc, &attribute), &address) == 0 ? address + 1 : 0;
}

/* Any jump may have led to OpenCL, so the answer is certain only if there is just one. */
static void find_jumps(struct search *search, Dwarf_Die *scope, int depth)
{
    Dwarf_Die child, callee;
    FOR_EACH_CHILD (&child, scope) {
        if (!is_call_site(&child)) {
            if (depth < MAX_NESTING && dwarf_tag(&child) != DW_TAG_subprogram)
                find_jumps(search, &child, depth + 1);
        } else if (dwarf_hasattr(&child, DW_AT_call_tail_call) || dwarf_hasattr(&child, DW_AT_GNU_tail_call)) {
            const char *name = find_callee(&child, &callee) ? die_string(&callee, DW_AT_name) : NULL;
            if (name && strncmp(name, "cl", 2) == 0 && name[2] >= 'A' && name[2] <= 'Z')
                search->jump = return_address_of(&child);
            search->candidates++;
        }
    }
}

static void read_tail_call(void *argument)
{
    struct search *search = argument;
    struct binary *binary = search->point->module->binary;
    uintptr_t address = point_file_address(search->point);
    struct scopes scopes = {0};
    if (binary_is_intact(binary))
        find_scopes(binary, address, &scopes);
    Dwarf_Die call, callee;
    for (size_t i = 0; i < scopes.count; i++) {
        FOR_EACH_CHILD (&call, &scopes.dies[i]) {
            if (is_call_site(&call) && return_address_of(&call) == address + 1 && find_callee(&call, &callee))
                find_jumps(search, &callee, 0);
        }
    }
}

static struct point *find_tail_call(const struct point *point)
{
    struct search search = {.point = point};
    if (point->module && point->module->binary)
        run_libdw_task(read_tail_call, &search);
    return search.jump && search.candidates == 1 ? point_in_module(point->module, search.jump + point->module->bias)
                                                 : NULL;
}

struct point *tail_call_behind(struct point *point)
{
    struct point *jump = point->tail_call;
    if (!jump) {
        jump = find_tail_call(point);
        point->tail_call = jump ? jump : point;
    }
    return jump == point ? NULL : jump;
}
