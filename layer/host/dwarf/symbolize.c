/* Reads the files, lines and functions of a point, inlined ones included. */
#include "host/dwarf/symbolize.h"

#include "base/allocate.h"
#include "base/intern.h"
#include "base/macros.h"
#include "host/dwarf/libdw_task.h"
#include "host/dwarf/symbol.h"

#include <dwarf.h>
#include <string.h>

bool is_system_header(const char *path)
{
    static const char *const marks[] = {"/usr/include/", "/include/c++/", "/lib/gcc/",       "/lib/clang/",
                                        "/CL/cl",        "/CL/opencl.",   "/OpenCL/cl",      "/opencl.hpp",
                                        "/cl2.hpp",      "/cl.hpp",       "/boost/compute/", "/usr/local/include/"};
    for (size_t i = 0; path && i < LENGTH(marks); i++) {
        if (strstr(path, marks[i]))
            return true;
    }
    return false;
}

static struct location line_at(struct unit *unit, uintptr_t address)
{
    Dwarf_Line *row = dwarf_getsrc_die(&unit->skeleton, address);
    int line = 0;
    if (!row || dwarf_lineno(row, &line) != 0)
        return (struct location){0};
    return (struct location){.file = absolute_source_path(unit, dwarf_linesrc(row, NULL, NULL)),
                             .line = (unsigned)line};
}

/* The mangled name of a C++ function also has its class and namespace. */
static const char *function_name(Dwarf_Die *function)
{
    const char *name = die_string(function, DW_AT_linkage_name);
    if (!name || strncmp(name, "_Z", 2) != 0)
        name = die_string(function, DW_AT_name);
    return name ? intern(name) : NULL;
}

/* A function that is given nothing, and returns at most a number, is a step of the program and no helper. */
static bool is_helper(Dwarf_Die *function)
{
    Dwarf_Die child, result;
    const char *name = die_string(function, DW_AT_name);
    if (name && strcmp(name, "main") == 0)
        return false;
    FOR_EACH_CHILD (&child, function) {
        if (dwarf_tag(&child) == DW_TAG_formal_parameter)
            return true;
    }
    return die_reference(function, DW_AT_type, &result) && dwarf_peel_type(&result, &result) == 0 &&
           dwarf_tag(&result) != DW_TAG_base_type;
}

static const char *symbol_name(struct binary *binary, uintptr_t address)
{
    struct symbol symbol;
    return find_symbol(binary, address, STT_FUNC, &symbol) ? intern(symbol.name) : NULL;
}

void find_lines(struct scopes *scopes, uintptr_t address, struct location *lines)
{
    struct location place = line_at(scopes->unit, address);
    for (size_t i = scopes->count; i-- > 0;) {
        lines[i] = place;
        if (dwarf_tag(&scopes->dies[i]) == DW_TAG_inlined_subroutine) {
            place.file = die_file(scopes->unit, &scopes->dies[i], DW_AT_call_file);
            place.line = (unsigned)die_number(&scopes->dies[i], DW_AT_call_line, 0);
        }
    }
}

/* There is always one frame, and at most one for each scope. */
static size_t read_locations(struct binary *binary, uintptr_t address, struct source_frame *frames)
{
    struct scopes scopes;
    find_scopes(binary, address, &scopes);
    if (!scopes.count) {
        frames->location = scopes.unit ? line_at(scopes.unit, address) : (struct location){0};
        frames->location.function = symbol_name(binary, address);
        return 1;
    }
    struct location lines[MAX_NESTING];
    find_lines(&scopes, address, lines);
    size_t count = 0;
    for (size_t i = scopes.count; i-- > 0;) {
        if (dwarf_tag(&scopes.dies[i]) != DW_TAG_lexical_block) {
            lines[i].function = function_name(&scopes.dies[i]);
            lines[i].is_in_helper = is_helper(&scopes.dies[i]);
            frames[count++].location = lines[i];
        }
    }
    return count;
}

/* Without debug information, only its name shows that a function comes from opencl.hpp. */
static bool is_library_code(const struct location *location)
{
    const char *name = location->function;
    if (location->file || !name)
        return is_system_header(location->file);
    return strncmp(name, "_ZN2cl", strlen("_ZN2cl")) == 0 || strncmp(name, "_ZNK2cl", strlen("_ZNK2cl")) == 0;
}

static void read_frames(void *argument)
{
    struct point *point = argument;
    if (point->frames)
        return;
    const struct module *module = point->module;
    struct source_frame frames[MAX_NESTING] = {0};
    size_t count = 1;
    if (module && module->binary && binary_is_intact(module->binary))
        count = read_locations(module->binary, point_file_address(point), frames);
    for (size_t i = 0; i < count; i++) {
        frames[i].location.module = module ? module->name : NULL;
        frames[i].location.offset = module ? point_file_address(point) : point->return_address;
        frames[i].is_library_code = is_library_code(&frames[i].location);
    }
    point->frames = duplicate(frames, count * sizeof *frames);
    point->frame_count = point->frames ? count : 0;
    atomic_store_explicit(&point->is_symbolized, point->frames != NULL, memory_order_release);
}

void symbolize(struct point *point)
{
    if (atomic_load_explicit(&point->is_symbolized, memory_order_acquire))
        return;
    run_libdw_task(read_frames, point);
}
