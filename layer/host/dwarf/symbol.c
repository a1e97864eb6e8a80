/* Searches a binary's symbol tables by name and by address. */
#include "host/dwarf/symbol.h"

#include "base/allocate.h"
#include "base/macros.h"
#include "base/range_index.h"

#include <string.h>

struct table {
    Elf *elf;
    Elf_Data *data;
    size_t strings;
};

/* The ranges are numbered as the table's symbols. */
struct symbol_index {
    struct table table;
    struct range_index functions, variables;
    struct range_index labels; /* symbols without a size, such as those that a linker script defines */
};

static struct table table_of(Elf *elf, unsigned section_type)
{
    for (Elf_Scn *section = NULL; elf && (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        if (gelf_getshdr(section, &header) && header.sh_type == section_type)
            return (struct table){elf, elf_getdata(section, NULL), header.sh_link};
    }
    return (struct table){0};
}

bool binary_exports(const struct binary *binary, const char *name)
{
    struct table table = table_of(binary->elf, SHT_DYNSYM);
    GElf_Sym symbol;
    for (int i = 0; gelf_getsym(table.data, i, &symbol); i++) {
        const char *found = symbol.st_shndx == SHN_UNDEF ? NULL : elf_strptr(table.elf, table.strings, symbol.st_name);
        if (found && strcmp(found, name) == 0)
            return true;
    }
    return false;
}

static struct range_index *ranges_for(struct symbol_index *index, const GElf_Sym *symbol)
{
    int kind = GELF_ST_TYPE(symbol->st_info);
    if (symbol->st_shndx == SHN_UNDEF || (kind != STT_FUNC && kind != STT_OBJECT && kind != STT_NOTYPE))
        return NULL;
    if (kind == STT_NOTYPE || !symbol->st_size)
        return &index->labels;
    return kind == STT_FUNC ? &index->functions : &index->variables;
}

/* Empty if memory has run out. */
static const struct symbol_index *symbols_of(struct binary *binary)
{
    static const struct symbol_index empty;
    struct symbol_index *index = binary->symbols;
    if (index || !(index = binary->symbols = allocate(1, sizeof *index)))
        return index ? index : &empty;
    index->table = table_of(binary->elf, SHT_SYMTAB);
    if (!index->table.data)
        index->table = table_of(binary->debug_elf, SHT_SYMTAB);
    if (!index->table.data)
        index->table = table_of(binary->elf, SHT_DYNSYM);

    GElf_Sym symbol;
    for (int i = 0; gelf_getsym(index->table.data, i, &symbol); i++) {
        struct range_index *ranges = ranges_for(index, &symbol);
        if (ranges)
            range_index_add(ranges, symbol.st_value, symbol.st_value + (ranges == &index->labels ? 1 : symbol.st_size),
                            (size_t)i);
    }
    range_index_sort(&index->functions);
    range_index_sort(&index->variables);
    range_index_sort(&index->labels);
    return index;
}

static struct symbol symbol_of(const struct table *table, const struct indexed_range *range)
{
    GElf_Sym symbol;
    const char *name = gelf_getsym(table->data, (int)range->number, &symbol)
                           ? elf_strptr(table->elf, table->strings, symbol.st_name)
                           : NULL;
    return name ? (struct symbol){name, symbol.st_value, symbol.st_size, symbol.st_shndx} : (struct symbol){.name = ""};
}

bool find_symbol(struct binary *binary, uintptr_t address, int kind, struct symbol *symbol)
{
    const struct symbol_index *index = symbols_of(binary);
    *symbol = (struct symbol){0};
    FOR_EACH_RANGE_AT (range, kind == STT_FUNC ? &index->functions : &index->variables, address) {
        if (range->end - range->start > symbol->size)
            *symbol = symbol_of(&index->table, range);
    }
    return symbol->size != 0;
}

/* One function has several symbols if it has versions (f@V1) or a local alias (f.localalias). So do a constructor and
 * a destructor in C++, whose mangled names differ in the digit after a C or a D. */
static bool name_one_function(const char *a, const char *b)
{
    size_t length = strcspn(a, ".@");
    if (strcspn(b, ".@") != length)
        return false;
    for (size_t i = 0; i < length; i++) {
        if (a[i] != b[i] && !(i > 0 && strncmp(a, "_Z", 2) == 0 && strchr("CD", a[i - 1]) && strchr("012", a[i])))
            return false;
    }
    return true;
}

bool has_folded_functions(struct binary *binary, uintptr_t address)
{
    const struct symbol_index *index = symbols_of(binary);
    const char *first = NULL;
    FOR_EACH_RANGE_AT (range, &index->functions, address) {
        const char *name = symbol_of(&index->table, range).name;
        if (first && !name_one_function(first, name))
            return true;
        first = first ? first : name;
    }
    return false;
}

static bool is_usual_section(const char *name)
{
    static const char *const usual[] = {".data",  ".bss",  ".rodata",  ".data.rel.ro", ".bss.rel.ro",
                                        ".ldata", ".lbss", ".lrodata", ".sdata",       ".sbss"};
    for (size_t i = 0; i < LENGTH(usual); i++) {
        if (strcmp(name, usual[i]) == 0)
            return true;
    }
    return false;
}

/* Assemblers and the C library's start files leave labels of their own, which bound nothing of the program's. */
static bool has_label_of_program(const struct symbol_index *index, uintptr_t address)
{
    FOR_EACH_RANGE_AT (range, &index->labels, address) {
        const char *name = symbol_of(&index->table, range).name;
        if (!strchr("$.", name[0]) && strcmp(name, "__TMC_END__") != 0 && strcmp(name, "__dso_handle") != 0)
            return true;
    }
    return false;
}

/* A section of the program's own lies between __start_NAME and __stop_NAME. A linker script can put labels anywhere. */
size_t linker_array_size(struct binary *binary, const struct symbol *variable)
{
    const struct symbol_index *index = symbols_of(binary);
    Elf *elf = index->table.elf;
    GElf_Shdr section;
    size_t names;
    if (!gelf_getshdr(elf_getscn(elf, variable->section), &section) || elf_getshdrstrndx(elf, &names) != 0 ||
        variable->address - section.sh_addr >= section.sh_size)
        return 0;
    const char *name = elf_strptr(elf, names, section.sh_name);
    bool is_in_array = (name && !is_usual_section(name)) || has_label_of_program(index, variable->address);
    return is_in_array ? section.sh_addr + section.sh_size - variable->address : 0;
}
