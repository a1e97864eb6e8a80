/* Builds indexes of DWARF entries. */
#include "host/dwarf/die_index.h"

#include "base/allocate.h"
#include "base/hash.h"

static bool add_entry(struct die_index *index, const Dwarf_Die *die, const Dwarf_Die *parent)
{
    struct indexed_die *entries = reserve(index->entries, &index->capacity, index->count + 1, sizeof *entries);
    if (!entries)
        return false;
    entries[index->count++] = (struct indexed_die){*die, parent->addr};
    index->entries = entries;
    return true;
}

void die_index_add(struct die_index *index, uint64_t key, const Dwarf_Die *die, const Dwarf_Die *parent)
{
    if (add_entry(index, die, parent))
        range_index_add(&index->keys, key, key + 1, index->count - 1);
}

void die_index_add_code(struct die_index *index, Dwarf_Die *die, const Dwarf_Die *parent)
{
    Dwarf_Addr base, start, end;
    size_t number = index->count;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &base, &start, &end)) > 0;) {
        /* The linker moves code that it discards to address 0 or 1. */
        if (start > 1 && (index->count > number || add_entry(index, die, parent)))
            range_index_add(&index->keys, start, end, number);
    }
}

void die_index_finish(struct die_index *index)
{
    range_index_sort(&index->keys);
    index->is_finished = true;
}

uint64_t key_of_name(const char *name, size_t length)
{
    enum { LOWER_CASE_BIT = 'a' - 'A' };
    uint64_t key = 0;
    for (size_t i = 0; i < length; i++)
        key = hash_word(key + ((unsigned char)name[i] | LOWER_CASE_BIT));
    return key >> 1;
}
