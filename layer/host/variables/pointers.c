/* Finds the pointers and vectors that a call's statement uses. A heap block has no type, but they have. */
#include "base/allocate.h"
#include "host/dwarf/read_type.h"
#include "host/variables/layout.h"
#include "host/variables/statement.h"

#include <string.h>

enum { MAX_POINTERS_IN_ARRAY = 4 };

struct search {
    struct function *function;
    struct statement statement;
    size_t count;
    struct pointer_variable found[MAX_POINTERS];
    size_t vector_count;
    struct vector_variable vectors[MAX_VECTORS];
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

static bool is_found(const struct search *search, struct place place)
{
    for (size_t i = 0; i < search->count; i++) {
        if (is_same_place(search->found[i].place, place))
            return true;
    }
    return false;
}

static void add_pointers(struct search *search, const struct host_type *type, struct pointer_variable pointer)
{
    intptr_t start = pointer.place.offset;
    if (search->count == MAX_POINTERS || type->number.class != NUMBER_UNKNOWN || start % (intptr_t)sizeof(void *))
        return;
    if (type->kind == TYPE_POINTER && !is_found(search, pointer.place) &&
        (pointer.place.base != BASE_MODULE || is_mapped(search->function, pointer.place))) {
        pointer.pointee = type->element;
        search->found[search->count++] = pointer;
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

static bool mentions(const struct statement *statement, const char *name)
{
    return memmem(statement->start, (size_t)(statement->end - statement->start), name, strlen(name)) != NULL;
}

static void add_vectors(struct search *search, struct vector_variable vector)
{
    const struct host_type *type = vector.variable.type;
    if (type->is_std_vector && search->vector_count < MAX_VECTORS)
        search->vectors[search->vector_count++] = vector;
    for (size_t i = 0; i < type->member_count && !type->is_std_vector; i++) {
        const struct member *member = &type->members[i];
        struct vector_variable inner = vector;
        inner.variable.type = member->type;
        inner.offset += member->offset;
        if (member->name)
            inner.variable = (struct variable){.name = member->name, .type = member->type};
        if (!member->name || mentions(&search->statement, member->name))
            add_vectors(search, inner);
    }
}

/* Then it has not been constructed yet, and holds whatever was there before. */
static bool is_declared_by_statement(const struct search *search, const struct variable *variable)
{
    return variable->declared.file == search->statement.file->path &&
           variable->declared.line >= search->statement.first_line &&
           variable->declared.line <= search->statement.last_line;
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
        pointer.referent = (struct variable){.name = variable.name,
                                             .type = read_type_of(function->binary, &type),
                                             .declared = variable.declared,
                                             .is_referent = true};
    add_pointers(search, variable.type, pointer);
    if (pointer.is_parameter || !is_declared_by_statement(search, &variable))
        add_vectors(search, (struct vector_variable){pointer.referent.type ? pointer.referent : variable, pointer.place,
                                                     pointer.referent.type != NULL, 0});
}

static void index_variables(struct die_index *index, Dwarf_Die *scope, int depth)
{
    Dwarf_Die child;
    FOR_EACH_CHILD (&child, scope) {
        int tag = dwarf_tag(&child);
        const char *name = is_variable(&child) ? die_string(&child, DW_AT_name) : NULL;
        if (name)
            die_index_add(index, key_of_name(name, strlen(name)), &child, scope);
        else if (depth < MAX_NESTING && (is_inner_scope(&child) || tag == DW_TAG_module || tag == DW_TAG_namespace))
            index_variables(index, &child, depth + 1);
    }
    if (depth == 0)
        die_index_finish(index);
}

/* `scope` is NULL for any. */
static void add_variables_named(struct search *search, const struct die_index *index, const void *scope, uint64_t key)
{
    FOR_EACH_RANGE_AT (range, &index->keys, key) {
        struct indexed_die *entry = &index->entries[range->number];
        const char *name = !scope || entry->parent == scope ? die_string(&entry->die, DW_AT_name) : NULL;
        if (name && (strcmp(name, "this") == 0 || statement_uses(&search->statement, name)))
            add_variable(search, &entry->die);
    }
}

static void search_scope(struct search *search, const struct die_index *index, const void *scope)
{
    add_variables_named(search, index, scope, key_of_name("this", strlen("this")));
    for (const char *word = search->statement.start, *end; word < search->statement.end; word = end + 1) {
        for (end = word; is_word_character(*end);)
            end++;
        if (end > word)
            add_variables_named(search, index, scope, key_of_name(word, (size_t)(end - word)));
    }
}

void read_pointers(struct function *function, struct frame_layout *layout)
{
    struct scopes *scopes = &function->scopes;
    struct search search = {.function = function, .statement = read_statement(&function->lines[scopes->count - 1])};
    if (!search.statement.file)
        return;
    struct die_index *locals = &scopes->function->variables, *globals = &scopes->unit->variables;
    if (!locals->is_finished)
        index_variables(locals, &scopes->dies[0], 0);
    if (!globals->is_finished)
        index_variables(globals, &scopes->unit->die, 0);
    for (size_t i = scopes->count; i-- > 0;)
        search_scope(&search, locals, scopes->dies[i].addr);
    search_scope(&search, globals, NULL);
    layout->pointers = search.count ? duplicate(search.found, search.count * sizeof *search.found) : NULL;
    layout->pointer_count = layout->pointers ? search.count : 0;
    layout->is_in_standard_library = strstr(search.statement.file->path, "/c++/") != NULL;
    if (search.vector_count && !layout->is_in_standard_library)
        layout->vectors = duplicate(search.vectors, search.vector_count * sizeof *search.vectors);
    layout->vector_count = layout->vectors ? search.vector_count : 0;
}
