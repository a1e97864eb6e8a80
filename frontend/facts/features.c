/* Finds the first use of each feature: types and qualifiers among the tokens, and the rest in the tree. */
#include "facts/features.h"

#include "base/macros.h"
#include "parse/location.h"
#include "parse/tokens.h"

#include <fnmatch.h>
#include <string.h>

enum feature {
    DOUBLES,
    HALVES,
    LONGS,
    LONG_ATOMICS,
    EXTENDED_LONG_ATOMICS,
    IMAGE_3D_WRITES,
    READ_WRITE_IMAGES,
    GENERIC_SPACE,
    GLOBAL_VARIABLES,
};

/* Any one of the extensions will do. The functions are patterns of built-ins, and the first row that matches counts. */
static const struct {
    const char *description, *extensions, *functions;
} features[] = {
    [DOUBLES] = {"double precision", "cl_khr_fp64 cl_amd_fp64", "convert_double*"},
    [HALVES] = {"arithmetic on half", "cl_khr_fp16", "convert_half* read_imageh write_imageh"},
    [LONGS] = {"64-bit integers", "__opencl_c_int64 cles_khr_int64", "convert_long* convert_ulong*"},
    [LONG_ATOMICS] = {"64-bit atomics", "cl_khr_int64_base_atomics", ""},
    [EXTENDED_LONG_ATOMICS] = {"extended 64-bit atomics", "cl_khr_int64_extended_atomics", ""},
    [IMAGE_3D_WRITES] = {"writes to a 3D image", "cl_khr_3d_image_writes", ""},
    [READ_WRITE_IMAGES] = {"a read_write image", "__opencl_c_read_write_images", ""},
    [GENERIC_SPACE] = {"the generic address space", "__opencl_c_generic_address_space",
                       "to_global to_local to_private"},
    [GLOBAL_VARIABLES] = {"a global variable", "__opencl_c_program_scope_global_variables", ""},
    {"pipes", "__opencl_c_pipes", "*read_pipe *write_pipe get_pipe_*"},
    {"enqueues from a kernel", "__opencl_c_device_enqueue", "enqueue_kernel enqueue_marker get_default_queue"},
    {"work-group functions", "__opencl_c_work_group_collective_functions",
     "work_group_all work_group_any work_group_broadcast work_group_reduce_* work_group_scan_*"},
    {"sub-group ballots", "cl_khr_subgroup_ballot", "sub_group_*ballot* sub_group_*broadcast_first"},
    {"sub-group votes", "cl_khr_subgroup_non_uniform_vote", "sub_group_elect sub_group_non_uniform_a*"},
    {"non-uniform sub-group arithmetic", "cl_khr_subgroup_non_uniform_arithmetic",
     "sub_group_non_uniform_reduce_* sub_group_non_uniform_scan_*"},
    {"relative sub-group shuffles", "cl_khr_subgroup_shuffle_relative", "sub_group_shuffle_up sub_group_shuffle_down"},
    {"sub-group shuffles", "cl_khr_subgroup_shuffle", "sub_group_shuffle*"},
    {"clustered sub-group reductions", "cl_khr_subgroup_clustered_reduce", "sub_group_clustered_reduce_*"},
    {"sub-groups", "cl_khr_subgroups cl_intel_subgroups __opencl_c_subgroups", "sub_group_* get_*sub_group*"},
    {"Intel's sub-group functions", "cl_intel_subgroups", "intel_sub_group_*"},
    {"integer dot products", "cl_khr_integer_dot_product", "dot_acc_sat* dot_4x8packed_*"},
    {"bit-field functions", "cl_khr_extended_bit_ops", "bitfield_* bit_reverse"},
    {"AMD's media functions", "cl_amd_media_ops cl_amd_media_ops2", "amd_*"},
    {"Arm's dot products", "cl_arm_integer_dot_product_int8", "arm_dot*"},
};

struct search {
    const struct unit *unit;
    struct span uses[LENGTH(features)]; /* empty until one is found */
};

static void found(struct search *search, size_t feature, struct span span)
{
    struct span *first = &search->uses[feature];
    if (span.end && (!first->end || span.start < first->start))
        *first = span;
}

static bool any_word_matches(const char *patterns, const char *name)
{
    for (size_t length; (length = strcspn(patterns, " ")); patterns += length + (patterns[length] == ' ')) {
        char pattern[64] = "";
        if (fnmatch(memcpy(pattern, patterns, length), name, 0) == 0)
            return true;
    }
    return false;
}

/* The type itself, or a vector of it. */
static bool names_type(struct token token, const char *scalar)
{
    static const char *const widths[] = {"", "2", "3", "4", "8", "16"};
    size_t length = strlen(scalar);
    if (token.length < length || memcmp(token.start, scalar, length) != 0)
        return false;
    struct token width = {token.start + length, token.length - length, false};
    for (size_t i = 0; i < LENGTH(widths); i++) {
        if (token_is(width, widths[i]))
            return true;
    }
    return false;
}

static bool is_qualifier(struct token token, const char *word)
{
    if (token.length > 2 && starts_with(token.start, "__"))
        token = (struct token){token.start + 2, token.length - 2, false};
    return token_is(token, word);
}

/* A literal such as 1.0 does not count: without doubles, compilers make a float of it. Nor does the type half, to which
 * any device may have a pointer. */
static void search_tokens(struct search *search)
{
    const char *text = search->unit->text;
    for (struct token token = token_at(text), next; token.length; token = next) {
        next = token_after(token);
        struct span span = {(unsigned)(token.start - text), (unsigned)(token.start - text + (ptrdiff_t)token.length)};
        if (names_type(token, "double") || names_type(token, "as_double"))
            found(search, DOUBLES, span);
        else if (names_type(token, "half") && !token_is(token, "half"))
            found(search, HALVES, span);
        else if (names_type(token, "long") || names_type(token, "ulong"))
            found(search, LONGS, span);
        else if (is_qualifier(token, "read_write") && starts_with(next.start, "image"))
            found(search, READ_WRITE_IMAGES, span);
        else if (is_qualifier(token, "write_only") && token_is(next, "image3d_t"))
            found(search, IMAGE_3D_WRITES, span);
    }
}

static void inspect_call(struct search *search, CXCursor call)
{
    CXCursor function = clang_getCursorReferenced(call);
    if (!is_builtin(search->unit, function))
        return;
    const char *name = name_of(function);
    struct span span = span_of(search->unit, call);
    if (starts_with(name, "atom") && clang_Cursor_getNumArguments(call) > 0 &&
        size_of(pointee_of(type_of(clang_Cursor_getArgument(call, 0)))) == sizeof(int64_t))
        found(search,
              any_word_matches("*_min* *_max* *_and* *_or* *_xor*", name) ? EXTENDED_LONG_ATOMICS : LONG_ATOMICS, span);
    for (size_t i = 0; i < LENGTH(features); i++) {
        if (any_word_matches(features[i].functions, name)) {
            found(search, i, span);
            break;
        }
    }
}

/* Without the generic space, a plain pointer is a private one. Built-ins then have an overload for each space. */
static bool makes_pointer_generic(const struct unit *unit, CXCursor cast, CXCursor parent)
{
    CXType to = pointee_of(type_of(cast)), from = pointee_of(type_of(last_child(cast)));
    if (to.kind == CXType_Invalid || from.kind == CXType_Invalid || space_of(to) != SPACE_GENERIC ||
        (space_of(from) != SPACE_GLOBAL && space_of(from) != SPACE_LOCAL))
        return false;
    return clang_getCursorKind(parent) != CXCursor_CallExpr || !is_builtin(unit, clang_getCursorReferenced(parent));
}

static enum CXChildVisitResult inspect(CXCursor cursor, CXCursor parent, CXClientData data)
{
    struct search *search = data;
    const struct unit *unit = search->unit;
    enum CXCursorKind kind = clang_getCursorKind(cursor);
    bool is_cast = kind == CXCursor_UnexposedExpr || kind == CXCursor_CStyleCastExpr;
    if (kind == CXCursor_CallExpr)
        inspect_call(search, cursor);
    else if ((is_cast || kind == CXCursor_VarDecl) && type_of(cursor).kind == CXType_Half)
        found(search, HALVES, span_of(unit, cursor));
    else if (is_cast && unit->has_generic_space && makes_pointer_generic(unit, cursor, parent))
        found(search, GENERIC_SPACE, span_of(unit, cursor));
    return CXChildVisit_Recurse;
}

/* Whether an #if or the like names the feature, so that the source may do without it. */
static bool is_tested(const struct unit *unit, const char *extensions, const char *alias)
{
    for (size_t i = 0; i < unit->files.count; i++) {
        bool is_condition = false;
        for (struct token token = token_at(unit->files.items[i].text); token.length; token = token_after(token)) {
            if (token.starts_line || token.start == unit->files.items[i].text) {
                struct token directive = token_after(token);
                is_condition = token_is(token, "#") &&
                               (starts_with(directive.start, "if") || starts_with(directive.start, "elif"));
            } else if (is_condition && token_is_identifier(token)) {
                const char *name = copy_text(token.start, token.length);
                if (any_word_matches(extensions, name) || any_word_matches(alias, name))
                    return true;
            }
        }
    }
    return false;
}

void write_features(struct text *out, const struct unit *unit)
{
    static const char *const aliases[LENGTH(features)] = {[DOUBLES] = "__opencl_c_fp64",
                                                          [HALVES] = "__opencl_c_fp16",
                                                          [LONGS] = "__EMBEDDED_PROFILE__",
                                                          [IMAGE_3D_WRITES] = "__opencl_c_3d_image_writes"};
    struct search search = {.unit = unit};
    search_tokens(&search);
    cursor_list declarations = declarations_of(unit);
    for (size_t i = 0; i < declarations.count; i++) {
        CXCursor declaration = declarations.items[i];
        if (clang_getCursorKind(declaration) == CXCursor_VarDecl && space_of(type_of(declaration)) == SPACE_GLOBAL)
            found(&search, GLOBAL_VARIABLES, span_of(unit, declaration));
        clang_visitChildren(declaration, inspect, &search);
    }
    for (size_t i = 0; i < LENGTH(features); i++) {
        if (!search.uses[i].end)
            continue;
        size_t record = wire_open(out, "feature");
        wire_put_string(out, format("uses %s", features[i].description));
        wire_put_string(out, features[i].extensions);
        wire_put_number(out, is_tested(unit, features[i].extensions, aliases[i] ? aliases[i] : ""));
        write_location(out, locate_span(unit, search.uses[i]));
        wire_close(out, record);
    }
}
