/* Searches for debug information by build id and by debug link, and opens it. */
#include "host/dwarf/debug_file.h"

#include "base/text.h"
#include "host/dwarf/libdw_task.h"
#include "report/config/options.h"
#include "report/unchecked.h"

#include <elfutils/libdwelf.h>
#include <string.h>

#define SYSTEM_DEBUG_FOLDER "/usr/lib/debug"

enum { MAX_PACKED_SIZE = 16 << 20 }; /* takes some tenths of a second to unpack */

/* `suffix` is "info" for .debug_info. */
static Elf_Scn *find_section(Elf *elf, const char *suffix, GElf_Shdr *header)
{
    size_t names;
    if (!elf || elf_getshdrstrndx(elf, &names) != 0)
        return NULL;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        const char *name = gelf_getshdr(section, header) ? elf_strptr(elf, names, header->sh_name) : NULL;
        const char *stem = name && header->sh_type != SHT_NOBITS ? strstr(name, "debug_") : NULL;
        if (stem && stem - name <= (ptrdiff_t)strlen(".z") && strcmp(stem + strlen("debug_"), suffix) == 0)
            return section;
    }
    return NULL;
}

static bool has_debug_information(Elf *elf)
{
    return find_section(elf, "info", &(GElf_Shdr){0}) != NULL;
}

/* The CRC-32 that a debug link holds. */
static uint32_t checksum(Elf *elf)
{
    uint32_t table[256];
    for (uint32_t byte = 0; byte < LENGTH(table); byte++) {
        table[byte] = byte;
        for (int bit = 0; bit < 8; bit++)
            table[byte] = table[byte] >> 1 ^ (table[byte] & 1 ? 0xedb88320 : 0);
    }
    size_t size = 0;
    const unsigned char *bytes = (const unsigned char *)elf_rawfile(elf, &size);
    uint32_t sum = UINT32_MAX;
    for (size_t i = 0; i < size; i++)
        sum = sum >> 8 ^ table[(sum ^ bytes[i]) & 0xff];
    return ~sum;
}

/* Frees `path`. The file of another build would describe other variables, so it is refused. */
static Elf *open_if_matching(const struct binary *binary, struct text *path, uint32_t expected_checksum)
{
    Elf *elf = map_elf(text_string(path), NULL);
    text_free(path);
    if (has_debug_information(elf) &&
        (binary->build_id.size ? has_build_id(elf, &binary->build_id) : checksum(elf) == expected_checksum))
        return elf;
    elf_end(elf);
    return NULL;
}

static Elf *find_by_build_id(const struct binary *binary)
{
    if (!binary->build_id.size)
        return NULL;
    struct text path = {0};
    text_printf(&path, SYSTEM_DEBUG_FOLDER "/.build-id/");
    for (size_t i = 0; i < binary->build_id.size; i++)
        text_printf(&path, "%02x%s", binary->build_id.bytes[i], i == 0 ? "/" : "");
    text_printf(&path, ".debug");
    return open_if_matching(binary, &path, 0);
}

static Elf *find_by_link(const struct binary *binary)
{
    static const struct {
        const char *before, *after; /* the binary's folder */
    } places[] = {{"", ""}, {"", "/.debug"}, {SYSTEM_DEBUG_FOLDER, ""}};

    GElf_Word expected_checksum;
    const char *name = dwelf_elf_gnu_debuglink(binary->elf, &expected_checksum);
    const char *slash = strrchr(binary->path, '/');
    Elf *elf = NULL;
    for (size_t i = 0; name && slash && !elf && i < LENGTH(places); i++) {
        struct text path = {0};
        text_printf(&path, "%s%.*s%s/%s", places[i].before, (int)(slash - binary->path), binary->path, places[i].after,
                    name);
        elf = open_if_matching(binary, &path, expected_checksum);
    }
    return elf;
}

static Elf *debug_file_of(struct binary *binary)
{
    if (!binary->searched) {
        binary->searched = true;
        binary->debug_elf = has_debug_information(binary->elf) ? binary->elf : find_by_build_id(binary);
        if (!binary->debug_elf)
            binary->debug_elf = find_by_link(binary);
    }
    return binary->debug_elf;
}

Dwarf *debug_information(struct binary *binary)
{
    if (!binary->opened && debug_file_of(binary)) {
        binary->dwarf = dwarf_begin_elf(binary->debug_elf, DWARF_C_READ, NULL);
        if (binary->dwarf)
            dwarf_new_oom_handler(binary->dwarf, abandon_libdw_task);
    }
    binary->opened = true;
    return binary->dwarf;
}

bool debug_information_is_affordable(struct binary *binary)
{
    GElf_Shdr header;
    if (binary->opened || options.features.slow_debug_information ||
        !find_section(debug_file_of(binary), "info", &header) || !(header.sh_flags & SHF_COMPRESSED) ||
        header.sh_size <= MAX_PACKED_SIZE)
        return true;
    if (!binary->was_too_slow)
        report_unchecked("host variables", "compressed debug information this large is unpacked only at level full",
                         binary->path);
    binary->was_too_slow = true;
    return false;
}

Elf_Data debug_section(struct binary *binary, const char *suffix)
{
    Elf_Scn *section = debug_information(binary) ? find_section(binary->debug_elf, suffix, &(GElf_Shdr){0}) : NULL;
    Elf_Data *data = section ? elf_getdata(section, NULL) : NULL;
    return data && data->d_buf ? *data : (Elf_Data){0};
}
