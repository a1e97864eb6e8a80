/* Searches a binary's symbol tables by name and by address. */
#include "host/dwarf/symbol.h"

#include "base/allocate.h"

#include <string.h>

struct table {
    Elf *elf;
    Elf_Data *data;
    size_t strings;
};

/* The symbols of one kind. Searches are too few to repay sorting. */
struct symbol_index {
    struct table table;
    size_t count, capacity;
    struct entry {
        uintptr_t address;
        size_t size, name;
    } * entries;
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

static struct symbol_index *index_symbols(const struct binary *binary, int kind)
{
    struct symbol_index *index = allocate(1, sizeof *index);
    if (!index)
        return NULL;
    index->table = table_of(binary->elf, SHT_SYMTAB);
    if (!index->table.data)
        index->table = table_of(binary->debug_elf, SHT_SYMTAB);
    if (!index->table.data)
        index->table = table_of(binary->elf, SHT_DYNSYM);

    GElf_Sym symbol;
    for (int i = 0; gelf_getsym(index->table.data, i, &symbol); i++) {
        if (symbol.st_shndx == SHN_UNDEF || GELF_ST_TYPE(symbol.st_info) != kind)
            continue;
        struct entry *entries = reserve(index->entries, &index->capacity, index->count + 1, sizeof *entries);
        if (!entries)
            break;
        entries[index->count++] = (struct entry){symbol.st_value, symbol.st_size, symbol.st_name};
        index->entries = entries;
    }
    return index;
}

bool find_symbol(struct binary *binary, uintptr_t address, int kind, struct symbol *symbol)
{
    struct symbol_index **slot = kind == STT_FUNC ? &binary->functions : &binary->variables;
    const struct symbol_index *index = *slot ? *slot : (*slot = index_symbols(binary, kind));
    *symbol = (struct symbol){0};
    for (size_t i = 0; index && i < index->count; i++) {
        const struct entry *entry = &index->entries[i];
        if (address - entry->address < entry->size && entry->size > symbol->size)
            *symbol = (struct symbol){elf_strptr(index->table.elf, index->table.strings, entry->name), entry->address,
                                      entry->size};
    }
    return symbol->name != NULL;
}
