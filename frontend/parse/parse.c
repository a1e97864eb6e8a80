/* Parses the preprocessed text with libclang, in the dialect of the driver. */
#include "parse/location.h"
#include "parse/options.h"
#include "parse/questions.h"
#include "parse/syntax.h"

#include <glob.h>
#include <string.h>

#define TEXT_NAME "<preprocessed>.cl"

static bool driver_lacks(const struct request *request, const char *name)
{
    const struct macro *macro = driver_macro(request, name);
    return macro && macro->state == MACRO_UNDEFINED;
}

static bool driver_has(const struct request *request, const char *name)
{
    return driver_macro(request, name) && !driver_lacks(request, name);
}

/* Structs have one layout on SPIR, x86-64 and the GPUs. An ARM processor aligns large vectors less. */
static const char *target_for(const struct request *request)
{
#ifdef __aarch64__
    ask_about("__aarch64__", false);
#endif
    if (driver_has(request, "__aarch64__"))
        return "aarch64-linux-gnu";
    return request->address_bits == 32 ? "spir" : "spir64";
}

/* All that the driver is not known to lack. A source may have a function of its own in place of a missing one. */
static const char *extensions(const struct request *request)
{
    /* Clang insists that these go together. */
    static const char *const dependents[][2] = {
        {"cl_khr_fp64", ",-cl_khr_fp64,-__opencl_c_fp64"},
        {"__opencl_c_generic_address_space",
         ",-__opencl_c_generic_address_space,-__opencl_c_pipes,-__opencl_c_device_enqueue"},
        {"__opencl_c_subgroups", ",-__opencl_c_subgroups"},
    };
    struct text list = {0};
    text_printf(&list, "-cl-ext=+all");
    for (size_t i = 0; i < LENGTH(dependents); i++) {
        if (driver_lacks(request, dependents[i][0]))
            text_printf(&list, "%s", dependents[i][1]);
    }
    for (size_t i = 0; i < request->macros.count; i++) {
        const struct macro *macro = &request->macros.items[i];
        /* Without cl_khr_fp16, clang 14 hides vload_half. */
        if (macro->state == MACRO_UNDEFINED && starts_with(macro->name, "cl_") &&
            strcmp(macro->name, "cl_khr_fp16") != 0 && strcmp(macro->name, "cl_khr_3d_image_writes") != 0)
            text_printf(&list, ",-%s", macro->name);
    }
    return list.bytes;
}

/* Looked up now, since the folder's name changes with each update of some releases. */
static const char *clang_headers(void)
{
    glob_t found;
    if (glob(LLVM_ROOT "/lib*/clang/*/include/opencl-c-base.h", 0, NULL, &found) != 0)
        return LLVM_ROOT;
    const char *path = found.gl_pathv[found.gl_pathc - 1];
    return copy_text(path, (size_t)(strrchr(path, '/') - path));
}

static const char *first_error(const struct unit *unit)
{
    for (unsigned i = 0; i < clang_getNumDiagnostics(unit->tree); i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(unit->tree, i);
        if (clang_getDiagnosticSeverity(diagnostic) < CXDiagnostic_Error)
            continue;
        unsigned offset = offset_of(unit, clang_getDiagnosticLocation(diagnostic));
        struct source_location at = locate_span(unit, (struct span){offset, offset});
        return format("%s%s%u: %s", at.file, *at.file ? ":" : "line ", at.line,
                      take_string(clang_getDiagnosticSpelling(diagnostic)));
    }
    return NULL;
}

static const char *parse_with(struct unit *unit, const string_list *arguments)
{
    struct CXUnsavedFile text = {TEXT_NAME, unit->text, unit->length};
    if (unit->tree)
        clang_disposeTranslationUnit(unit->tree);
    unit->tree = clang_parseTranslationUnit(clang_createIndex(0, 0), TEXT_NAME, arguments->items, (int)arguments->count,
                                            &text, 1, CXTranslationUnit_VisitImplicitAttributes);
    if (!unit->tree)
        return "libclang crashed";
    unit->file = clang_getFile(unit->tree, TEXT_NAME);
    return first_error(unit);
}

const char *parse(struct unit *unit)
{
    const struct request *request = unit->request;
    struct build_options options = read_build_options(request);
    unit->version = options.version;
    unit->has_generic_space =
        unit->version == 200 || (unit->version >= 300 && !driver_lacks(request, "__opencl_c_generic_address_space"));
    bool has_ptx = driver_has(request, "__NV_CL_C_VERSION") && strstr(unit->text, "asm");

    string_list arguments = options.language;
    APPEND_STRINGS(arguments, "-target", has_ptx ? "nvptx64-nvidia-nvcl" : target_for(request), "-Xclang",
                   extensions(request), "-isystem", clang_headers(), "-fno-spell-checking", "-Wuninitialized");
    /* Newer releases make errors of what the compilers in drivers let pass. */
    APPEND_STRINGS(arguments, "-Wno-error=int-conversion", "-Wno-error=incompatible-function-pointer-types",
                   "-Wno-error=implicit-int", "-Wno-error=return-type", "-Wno-error=incompatible-pointer-types");
    if (has_ptx)
        APPEND(arguments, "-Dasm=__asm__");
    if (!parse_with(unit, &arguments))
        return NULL;

    /* The full header is slow, and knows the vendors' built-in functions. */
    ask_about_language();
    APPEND_STRINGS(arguments, "-cl-no-stdinc", "-include", "opencl-c.h");
    return parse_with(unit, &arguments);
}
