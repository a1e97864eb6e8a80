/* Finds the compilation unit, the function and the scopes that hold an address. */
#include "host/dwarf/unit.h"

#include "base/allocate.h"
#include "base/intern.h"
#include "base/sizes.h"
#include "base/text.h"
#include "host/dwarf/debug_file.h"

#include <dwarf.h>
#include <string.h>

struct unit_range {
    uintptr_t start, end;
    struct unit *unit;
};

struct unit_index {
    struct unit *first;
    struct unit *last_indexed;
    struct unit_range *ranges;
    size_t count, capacity;
};

struct unit *next_unit(struct binary *binary, struct unit *previous)
{
    if (!debug_information(binary) || (!binary->units && !(binary->units = allocate(1, sizeof *binary->units))))
        return NULL;
    struct unit **link = previous ? &previous->next : &binary->units->first;
    Dwarf_CU *following;
    Dwarf_Die die;
    Dwarf_CU *current = previous ? previous->skeleton.cu : NULL;
    /* A unit of an unknown kind has no entry to go on from. */
    if (!*link && dwarf_get_units(binary->dwarf, current, &following, NULL, NULL, &die, NULL) == 0 && die.cu)
        *link = duplicate(&(struct unit){.die = die, .skeleton = die}, sizeof **link);
    return *link;
}

static void index_unit(struct unit_index *index, struct unit *unit)
{
    Dwarf_Addr base, start, end;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(&unit->skeleton, at, &base, &start, &end)) > 0;) {
        /* The linker moves code that it discards to address 0 or 1. */
        struct unit_range *ranges =
            start > 1 ? reserve(index->ranges, &index->capacity, index->count + 1, sizeof *ranges) : NULL;
        if (ranges) {
            ranges[index->count++] = (struct unit_range){start, end, unit};
            index->ranges = ranges;
        }
    }
}

/* Searches .debug_aranges in place, where libdw would sort all of it first. Returns the offset of a unit, or -1. */
static int64_t look_up_address(Elf_Data table, uintptr_t address)
{
    struct __attribute__((packed)) {
        uint32_t length;
        uint16_t version;
        uint32_t unit;
        uint8_t address_size, segment_size, padding[4];
    } header;
    const char *bytes = table.d_buf;
    for (size_t at = 0, end = 0; at + sizeof header <= table.d_size; at = end) {
        memcpy(&header, bytes + at, sizeof header);
        end = size_add(at + sizeof header.length, header.length);
        uintptr_t range[2];
        for (at += sizeof header; at + sizeof range <= size_min(end, table.d_size); at += sizeof range) {
            memcpy(range, bytes + at, sizeof range);
            if (range[0] > 1 && address - range[0] < range[1] && header.address_size == sizeof address)
                return header.unit;
        }
    }
    return -1;
}

static struct unit *listed_unit_at(struct binary *binary, uintptr_t address)
{
    int64_t offset = look_up_address(debug_section(binary, "aranges"), address);
    size_t header_size;
    Dwarf_Die die;
    if (offset < 0 ||
        dwarf_nextcu(binary->dwarf, (Dwarf_Off)offset, &(Dwarf_Off){0}, &header_size, NULL, NULL, NULL) != 0 ||
        !dwarf_offdie(binary->dwarf, (Dwarf_Off)offset + header_size, &die) || dwarf_haspc(&die, address) <= 0)
        return NULL;
    struct unit *unit = allocate_lasting(sizeof *unit);
    if (unit)
        *unit = (struct unit){.die = die, .skeleton = die};
    return unit;
}

static struct unit *indexed_unit_at(const struct unit_index *index, size_t first, uintptr_t address)
{
    for (size_t i = first; i < index->count; i++) {
        if (address >= index->ranges[i].start && address < index->ranges[i].end)
            return index->ranges[i].unit;
    }
    return NULL;
}

static struct unit *unit_at(struct binary *binary, uintptr_t address)
{
    if (!next_unit(binary, NULL))
        return NULL;
    struct unit_index *index = binary->units;
    struct unit *unit = indexed_unit_at(index, 0, address);
    if (!unit && (unit = listed_unit_at(binary, address)))
        index_unit(index, unit);
    /* clang lists nothing, so its units are opened in turn. */
    for (struct unit *next; !unit && (next = next_unit(binary, index->last_indexed)); index->last_indexed = next) {
        size_t first = index->count;
        index_unit(index, next);
        unit = indexed_unit_at(index, first, address);
    }
    return unit;
}

/* Functions also lie in other functions: Fortran's contained procedures, and lambdas inside their local classes. */
static void index_functions(struct unit *unit, Dwarf_Die *parent, bool in_function, int depth)
{
    Dwarf_Die child;
    FOR_EACH_CHILD (&child, parent) {
        int tag = dwarf_tag(&child);
        bool is_function = tag == DW_TAG_subprogram;
        bool is_class = tag == DW_TAG_structure_type || tag == DW_TAG_class_type;
        if (is_function)
            die_index_add_code(&unit->functions, &child, parent);
        if (depth < MAX_NESTING && (is_function || tag == DW_TAG_namespace || tag == DW_TAG_module ||
                                    tag == DW_TAG_lexical_block || (is_class && in_function)))
            index_functions(unit, &child, in_function || is_function, depth + 1);
    }
}

static void read_functions(struct unit *unit)
{
    uint8_t kind;
    Dwarf_Die split;
    if (dwarf_cu_info(unit->skeleton.cu, NULL, &kind, NULL, &split, NULL, NULL, NULL) == 0 && kind == DW_UT_skeleton &&
        split.addr) {
        unit->die = split;
        unit->definitions.is_finished = false; /* the skeleton had none */
    }
    index_functions(unit, &unit->die, false, 0);
    die_index_finish(&unit->functions);
    unit->function_indexes = allocate(unit->functions.count, sizeof(struct function_index *));
}

static void index_scopes(struct die_index *index, Dwarf_Die *parent, int depth)
{
    Dwarf_Die child;
    FOR_EACH_CHILD (&child, parent) {
        if (is_inner_scope(&child) && depth < MAX_NESTING) {
            die_index_add_code(index, &child, parent);
            index_scopes(index, &child, depth + 1);
        }
    }
}

static bool find_function(struct scopes *scopes, uintptr_t address)
{
    struct unit *unit = scopes->unit;
    if (!unit->functions.is_finished)
        read_functions(unit);
    const struct indexed_range *range = range_index_next(&unit->functions.keys, address, NULL);
    if (!range || !unit->function_indexes)
        return false;
    scopes->dies[0] = unit->functions.entries[range->number].die;
    scopes->is_folded = range_index_next(&unit->functions.keys, address, range) != NULL;
    struct function_index **function = &unit->function_indexes[range->number];
    if (!*function && (*function = allocate(1, sizeof **function))) {
        index_scopes(&(*function)->inner_scopes, &scopes->dies[0], 0);
        die_index_finish(&(*function)->inner_scopes);
    }
    scopes->function = *function;
    return *function != NULL;
}

static bool add_inner_scope(struct scopes *scopes, uintptr_t address)
{
    const struct die_index *index = &scopes->function->inner_scopes;
    FOR_EACH_RANGE_AT (range, &index->keys, address) {
        if (index->entries[range->number].parent == scopes->dies[scopes->count - 1].addr) {
            scopes->dies[scopes->count++] = index->entries[range->number].die;
            return true;
        }
    }
    return false;
}

void find_scopes(struct binary *binary, uintptr_t address, struct scopes *scopes)
{
    scopes->unit = unit_at(binary, address);
    scopes->count = scopes->unit && find_function(scopes, address) ? 1 : 0;
    while (scopes->count && scopes->count < MAX_NESTING && add_inner_scope(scopes, address))
        continue;
}

const char *die_string(Dwarf_Die *die, unsigned attribute)
{
    Dwarf_Attribute found;
    return dwarf_formstring(dwarf_attr_integrate(die, attribute, &found));
}

Dwarf_Word die_number(Dwarf_Die *die, unsigned attribute, Dwarf_Word fallback)
{
    Dwarf_Attribute found;
    Dwarf_Word number;
    return dwarf_formudata(dwarf_attr_integrate(die, attribute, &found), &number) == 0 ? number : fallback;
}

bool die_reference(Dwarf_Die *die, unsigned attribute, Dwarf_Die *target)
{
    Dwarf_Attribute found;
    return dwarf_formref_die(dwarf_attr_integrate(die, attribute, &found), target) != NULL;
}

const char *absolute_source_path(struct unit *unit, const char *path)
{
    const char *folder = die_string(&unit->skeleton, DW_AT_comp_dir);
    if (!path || path[0] == '/' || !folder || folder[0] != '/')
        return path ? intern(path) : NULL;
    struct text joined = {0};
    text_printf(&joined, "%s/%s", folder, path);
    /* Meson, for one, compiles "../src/a.c". Only the file system knows where that leads. */
    char *direct = path[0] == '.' ? realpath(text_string(&joined), NULL) : NULL;
    const char *absolute = intern(joined.truncated ? path : direct ? direct : text_string(&joined));
    free(direct);
    text_free(&joined);
    return absolute;
}

/* dwarf_decl_file() takes number 0 for no file, though in DWARF 5 it is the main one. */
const char *die_file(struct unit *unit, Dwarf_Die *die, unsigned attribute)
{
    Dwarf_Attribute found;
    Dwarf_Word number;
    Dwarf_Die owner;
    Dwarf_Files *files;
    if (dwarf_formudata(dwarf_attr_integrate(die, attribute, &found), &number) != 0 ||
        !dwarf_cu_die(found.cu, &owner, NULL, NULL, NULL, NULL, NULL, NULL) ||
        dwarf_getsrcfiles(found.cu == unit->die.cu ? &unit->skeleton : &owner, &files, NULL) != 0)
        return NULL;
    return absolute_source_path(unit, dwarf_filesrc(files, number, NULL, NULL));
}
