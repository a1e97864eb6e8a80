/* Maps the files of executables and libraries, each of them once. */
#include "host/dwarf/binary.h"

#include "base/allocate.h"
#include "base/intern.h"
#include "report/report.h"

#include <elfutils/libdwelf.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

static struct binary *binaries;

int open_program_file(const char *path)
{
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (file < 0 && (errno == EMFILE || errno == ENFILE))
        report_loss("there was no file descriptor left for reading the program's debug information or source");
    return file;
}

Elf *map_elf(const char *path, struct stat *status)
{
    int file = open_program_file(path);
    if (file < 0)
        return NULL;
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(file, ELF_C_READ_MMAP, NULL);
    if (elf && (elf_kind(elf) != ELF_K_ELF || elf_cntl(elf, ELF_C_FDREAD) != 0 || (status && fstat(file, status)))) {
        elf_end(elf);
        elf = NULL;
    }
    close(file);
    return elf;
}

bool has_build_id(Elf *elf, const struct build_id *expected)
{
    const void *bytes;
    return dwelf_elf_gnu_build_id(elf, &bytes) >= (ssize_t)expected->size &&
           memcmp(bytes, expected->bytes, expected->size) == 0;
}

static bool is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool is_same_version(const struct stat *a, const struct stat *b)
{
    return a->st_size == b->st_size && a->st_mtim.tv_sec == b->st_mtim.tv_sec &&
           a->st_mtim.tv_nsec == b->st_mtim.tv_nsec;
}

bool binary_is_intact(const struct binary *binary)
{
    struct stat now;
    return stat(binary->path, &now) != 0 || !is_same_file(&now, &binary->status) ||
           is_same_version(&now, &binary->status);
}

static struct binary *add_binary(const char *path, Elf *elf, const struct stat *status, const struct build_id *id)
{
    struct binary *binary = allocate(1, sizeof *binary);
    if (!binary)
        return NULL;
    char absolute[PATH_MAX];
    *binary = (struct binary){.next = binaries,
                              .path = intern(realpath(path, absolute) ? absolute : path),
                              .status = *status,
                              .build_id = *id,
                              .elf = elf,
                              .unwind_tables = dwarf_getcfi_elf(elf)};
    binaries = binary;
    return binary;
}

struct binary *binary_open(const char *path, const struct build_id *expected)
{
    struct stat status;
    Elf *elf = map_elf(path, &status);
    struct binary *binary = NULL;
    if (elf && (!expected->size || has_build_id(elf, expected))) {
        binary = binaries;
        while (binary && !(is_same_file(&binary->status, &status) && is_same_version(&binary->status, &status)))
            binary = binary->next;
        if (!binary)
            binary = add_binary(path, elf, &status, expected);
    }
    if (!binary || binary->elf != elf)
        elf_end(elf);
    return binary;
}
