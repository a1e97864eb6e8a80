/* Finds the module at an address, and notices when it has been unloaded. */
#include "host/dwarf/module.h"

#include "base/allocate.h"
#include "base/intern.h"
#include "base/lock.h"
#include "base/sizes.h"
#include "host/dwarf/libdw_task.h"
#include "host/dwarf/symbol.h"
#include "host/stack/peek.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>
#include <sys/auxv.h>

enum { SMALLEST_PAGE = 4096 };

struct search {
    uintptr_t address;
    size_t position; /* in the dynamic linker's list */
    bool past_linker;
    struct module found;
    struct module *record;
};

static _Atomic(struct module *) modules;

/* The dynamic linker has a lock of its own for this, which would stay taken in the child of a fork(). */
SLEEPING_LOCK_THAT_DELAYS_FORK(walk_lock)

static int walk_modules(int (*visit)(struct dl_phdr_info *, size_t, void *), void *argument)
{
    sleeping_lock_acquire(&walk_lock, LOCK_RANK_MODULES);
    int result = dl_iterate_phdr(visit, argument);
    sleeping_lock_release(&walk_lock);
    return result;
}

/* Where the library that holds `address` starts, or 0. False if the C library cannot tell without taking a lock. */
static bool find_start_quickly(uintptr_t address, uintptr_t *start)
{
#ifdef DLFO_STRUCT_HAS_EH_DBASE
    struct dl_find_object object;
    *start = _dl_find_object((void *)as_pointer(address), &object) == 0 ? (uintptr_t)object.dlfo_map_start : 0;
    return true;
#else
    (void)address;
    *start = 0;
    return false;
#endif
}

static void read_build_id(struct module *module, const ElfW(Phdr) * notes)
{
    size_t mask = size_max(notes->p_align, 4) - 1;
    uintptr_t end = module->bias + notes->p_vaddr + notes->p_memsz;
    for (uintptr_t at = module->bias + notes->p_vaddr; at + sizeof(ElfW(Nhdr)) <= end;) {
        const ElfW(Nhdr) *note = as_pointer(at);
        uintptr_t contents = (at + sizeof *note + note->n_namesz + mask) & ~mask;
        at = (contents + note->n_descsz + mask) & ~mask;
        if (at <= end && note->n_type == NT_GNU_BUILD_ID && note->n_namesz == sizeof ELF_NOTE_GNU &&
            memcmp(note + 1, ELF_NOTE_GNU, sizeof ELF_NOTE_GNU) == 0) {
            module->build_id.size = size_min(note->n_descsz, sizeof module->build_id.bytes);
            module->build_id_address = contents;
            memcpy(module->build_id.bytes, as_pointer(contents), module->build_id.size);
        }
    }
}

static int visit_module(struct dl_phdr_info *info, size_t size, void *argument)
{
    (void)size;
    struct search *search = argument;
    /* What was loaded with the program comes first in the list, and the dynamic linker is part of that. */
    bool permanent = search->position++ == 0 || !search->past_linker;
    search->past_linker |= !getauxval(AT_BASE) || info->dlpi_addr == getauxval(AT_BASE);

    uintptr_t start = UINTPTR_MAX, end = 0;
    for (const ElfW(Phdr) *segment = info->dlpi_phdr; segment < info->dlpi_phdr + info->dlpi_phnum; segment++) {
        if (segment->p_type == PT_LOAD) {
            start = size_min(start, info->dlpi_addr + segment->p_vaddr);
            end = size_max(end, info->dlpi_addr + segment->p_vaddr + segment->p_memsz);
        }
    }
    if (search->address < start || search->address >= end)
        return 0;

    search->found = (struct module){.path = intern(info->dlpi_name[0] ? info->dlpi_name : "/proc/self/exe"),
                                    .start = start,
                                    .end = end,
                                    .bias = info->dlpi_addr,
                                    .permanent = permanent,
                                    .unloads = info->dlpi_subs};
    for (const ElfW(Phdr) *segment = info->dlpi_phdr; segment < info->dlpi_phdr + info->dlpi_phnum; segment++) {
        if (segment->p_type == PT_NOTE)
            read_build_id(&search->found, segment);
    }
    return 1;
}

static bool starts_with(const char *string, const char *prefix)
{
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

static enum module_role role_of(const struct module *module)
{
    if (starts_with(module->name, "libOpenCL.so") || starts_with(module->name, "libOpenCL-") /* in a wheel */ ||
        (!module->permanent && module->binary && binary_exports(module->binary, "clGetLayerInfo")))
        return MODULE_LOADER_OR_LAYER;
    if (strstr(module->path, "/pyopencl/_cl.") || starts_with(module->name, "libffi") ||
        starts_with(module->name, "_ctypes.") || starts_with(module->name, "_cffi_backend."))
        return MODULE_BINDING;
    return MODULE_APPLICATION;
}

static struct module *find_record(const struct module *found,
                                  bool (*is_same)(const struct module *, const struct module *))
{
    struct module *module = atomic_load_explicit(&modules, memory_order_acquire);
    while (module && !(module->start == found->start && module->path == found->path && is_same(module, found)))
        module = module->next;
    return module;
}

static bool is_same_build(const struct module *known, const struct module *found)
{
    if (found->build_id.size)
        return memcmp(&known->build_id, &found->build_id, sizeof found->build_id) == 0;
    return known->permanent || known->unloads == found->unloads;
}

static bool is_same_binary(const struct module *known, const struct module *found)
{
    return known->binary == found->binary && (found->binary || is_same_build(known, found));
}

static void add_record(void *argument)
{
    struct search *search = argument;
    struct module *found = &search->found;
    found->binary = binary_open(found->path, &found->build_id);
    search->record = find_record(found, is_same_binary);
    if (search->record)
        return;
    const char *path = found->binary && starts_with(found->path, "/proc/") ? found->binary->path : found->path;
    found->name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    found->role = role_of(found);
    found->next = modules;
    search->record = duplicate(found, sizeof *found);
    if (search->record)
        atomic_store_explicit(&modules, search->record, memory_order_release);
}

struct module *module_at(uintptr_t address)
{
    struct search search = {.address = address};
    if (!walk_modules(visit_module, &search))
        return NULL;
    search.record = find_record(&search.found, is_same_build);
    if (!search.record)
        run_libdw_task(add_record, &search);
    if (search.record)
        search.record->unloads = search.found.unloads;
    return search.record;
}

struct module *module_holding(uintptr_t address)
{
    uintptr_t start;
    if (find_start_quickly(address, &start) && !start)
        return NULL;
    for (struct module *module = atomic_load_explicit(&modules, memory_order_acquire); module; module = module->next) {
        if (address >= module->start && address < module->end && module_is_loaded(module))
            return module;
    }
    return start ? module_at(address) : NULL;
}

static int count_unloads(struct dl_phdr_info *info, size_t size, void *count)
{
    (void)size;
    *(unsigned long long *)count = info->dlpi_subs;
    return 1;
}

bool unloadable_module_is_loaded(struct module *module)
{
    /* Whichever library starts at the same address, its first page can be read. */
    uintptr_t start;
    if (module->build_id.size >= sizeof(uint64_t) &&
        module->build_id_address + sizeof(uint64_t) <= module->start + SMALLEST_PAGE &&
        find_start_quickly(module->start, &start))
        return start == module->start &&
               memcmp(as_pointer(module->build_id_address), module->build_id.bytes, sizeof(uint64_t)) == 0;

    unsigned long long unloads = 0;
    walk_modules(count_unloads, &unloads);
    return unloads == module->unloads || module_at(module->start) == module;
}
