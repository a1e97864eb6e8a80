/* A heap block has no type, but the pointer through which the program passes it has. */
#include "host/dwarf/read_type.h"
#include "host/variables/layout.h"
#include "host/variables/statement.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_POINTERS_IN_ARRAY = 4 };

struct search {
    struct function *function;
    struct statement statement;
    struct frame_layout *layout;
};

/* A static pointer is read without further checks, so it must lie in a part of the module that is mapped. */
static bool is_mapped(const struct function *function, struct place place)
{
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(function->binary->elf, i, &segment); i++) {
        if (segment.p_type == PT_LOAD && (uintptr_t)place.offset - segment.p_vaddr < segment.p_memsz)
            return true;
    }
    return false;
}

static void add_pointers(struct search *search, const struct host_type *type, struct pointer_variable pointer)
{
    struct frame_layout *layout = search->layout;
    intptr_t start = pointer.place.offset;
    if (layout->pointer_count == MAX_POINTERS || type->number.class != NUMBER_UNKNOWN ||
        start % (intptr_t)sizeof(void *))
        return;
    if (type->kind == TYPE_POINTER &&
        (pointer.place.base != BASE_MODULE || is_mapped(search->function, pointer.place))) {
        pointer.pointee = type->element;
        layout->pointers[layout->pointer_count++] = pointer;
    }
    for (size_t i = 0; i < type->member_count; i++) {
        pointer.place.offset = (intptr_t)((uintptr_t)start + type->members[i].offset);
        add_pointers(search, type->members[i].type, pointer);
    }
    for (size_t i = 0; type->kind == TYPE_ARRAY && i < MAX_POINTERS_IN_ARRAY && i < type->size / type->element->size;
         i++) {
        pointer.place.offset = (intptr_t)((uintptr_t)start + i * type->element->size);
        add_pointers(search, type->element, pointer);
    }
}

static void add_variable(struct search *search, Dwarf_Die *die)
{
    struct function *function = search->function;
    struct pointer_variable pointer = {.place = fixed_place(function, die),
                                       .is_parameter = dwarf_tag(die) == DW_TAG_formal_parameter};
    if (!pointer.place.base)
        return;
    struct variable variable = read_variable(function->binary, function->scopes.unit, die);
    Dwarf_Die type;
    if (variable.type->kind == TYPE_POINTER && die_reference(die, DW_AT_type, &type) &&
        dwarf_peel_type(&type, &type) == 0 && dwarf_tag(&type) != DW_TAG_array_type)
        pointer.referent =
            (struct variable){variable.name, read_type_of(function->binary, &type), variable.declared, true};
    add_pointers(search, variable.type, pointer);
}

static void search_scope(struct search *search, Dwarf_Die *scope, int depth)
{
    Dwarf_Die child;
    FOR_EACH_CHILD (&child, scope) {
        int tag = dwarf_tag(&child);
        if (depth < MAX_NESTING && (tag == DW_TAG_module || tag == DW_TAG_namespace))
            search_scope(search, &child, depth + 1);
        const char *name = is_variable(&child) ? die_string(&child, DW_AT_name) : NULL;
        if (name && (strcmp(name, "this") == 0 || statement_uses(&search->statement, name)))
            add_variable(search, &child);
    }
}

void read_pointers(struct function *function, struct frame_layout *layout)
{
    struct scopes *scopes = &function->scopes;
    struct search search = {function, read_statement(&function->lines[scopes->count - 1]), layout};
    if (!search.statement.source)
        return;
    for (size_t i = scopes->count; i-- > 0;)
        search_scope(&search, &scopes->dies[i], 0);
    search_scope(&search, &scopes->unit->die, 0);
    free(search.statement.source);
}
