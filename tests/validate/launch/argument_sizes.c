/* The sizes of values: built-in types by their names, and all others through the front end. */
#include "harness/fixture.h"

#include <ftw.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const unsigned char zeros[256];

/* A macro, so that the call is on the scenario's own line. */
#define SET_SIZE(kernel, index, size) clSetKernelArg(kernel, index, size, zeros)

static const struct {
    const char *name;
    size_t size;
} scalars[] = {{"char", 1}, {"uchar", 1}, {"short", 2}, {"ushort", 2}, {"int", 4},
               {"uint", 4}, {"long", 8},  {"ulong", 8}, {"float", 4},  {"double", 8}};
static const struct {
    const char *suffix;
    size_t lanes;
} widths[] = {{"", 1}, {"2", 2}, {"3", 4}, {"4", 4}, {"8", 8}, {"16", 16}};
enum { SCALARS = sizeof scalars / sizeof *scalars, WIDTHS = sizeof widths / sizeof *widths };

/* A kernel for each scalar type, which takes it in every width. */
static cl_program program_of_all_types(bool through_typedefs)
{
    char *source = NULL;
    FILE *text = open_memstream(&source, &(size_t){0});
    for (size_t i = 0; i < SCALARS; i++) {
        const char *name = scalars[i].name;
        for (size_t w = 0; w < WIDTHS; w++)
            fprintf(text, "typedef %s%s my_%s%s;\n", name, widths[w].suffix, name, widths[w].suffix);
        fprintf(text, "kernel void k%zu(", i);
        for (size_t w = 0; w < WIDTHS; w++)
            fprintf(text, "%s%s%s%s p%zu", w ? ", " : "", through_typedefs ? "my_" : "", name, widths[w].suffix, w);
        fprintf(text, ") {}\n");
    }
    fclose(text);
    cl_program program = make_program(source, NULL);
    free(source);
    return program;
}

static void set_all_types(bool through_typedefs, bool faulty)
{
    cl_program program = program_of_all_types(through_typedefs);
    for (size_t i = 0; i < SCALARS; i++) {
        char name[8];
        snprintf(name, sizeof name, "k%zu", i);
        cl_kernel kernel = make_named_kernel(program, name);
        for (cl_uint w = 0; w < WIDTHS; w++)
            BLAME(SET_SIZE(kernel, w,
                           scalars[i].size * (!faulty  ? widths[w].lanes
                                              : w == 2 ? 3
                                                       : widths[w].lanes * 2)));
    }
    EXPECT(scenario_findings(", but is given") == (faulty ? SCALARS * WIDTHS : 0));
}

SCENARIO(every_built_in_type, .rule = "arg/size", .says = {"is float3 and has 16 bytes, but is given 12", "cl_float3"},
         .options = "print_repeats=1")
{
    set_all_types(false, faulty);
}

SCENARIO(every_type_behind_a_typedef, .rule = "arg/size", .says = {"is my_ushort8 (ushort8) and has 16 bytes"},
         .options = "print_repeats=1:cache=0")
{
    set_all_types(true, faulty);
}

SCENARIO(halves, .rule = "arg/size", .says = {"is half3 and has 8 bytes"}, .driver = "plain")
{
    BLAME(SET_SIZE(make_kernel("kernel void k(half3 h) {}"), 0, faulty ? 6 : 8));
}

SCENARIO(composite_types, .rule = "arg/size", .says = {"is struct padded and has 32 bytes, but is given 33"},
         .options = "print_repeats=1:cache=0")
{
    static const size_t sizes[] = {32, 5, 8, 4, 4, 12, 4};
    const cl_uint count = sizeof sizes / sizeof *sizes;
    cl_kernel kernel = make_kernel("struct padded { int count; float4 centre; };\n"
                                   "typedef struct __attribute__((packed)) { char tag; int value; } packed;\n"
                                   "union either { char small; long big; };\n"
                                   "enum mode { FAST, EXACT };\n"
                                   "typedef enum { LEFT = -1, RIGHT } side;\n"
                                   "typedef struct { float v[3]; } inner; typedef inner outer;\n"
                                   "typedef struct opaque opaque;\n"
                                   "kernel void k(struct padded a, packed b, union either c, enum mode d, side e,\n"
                                   "    const outer f, unsigned g, global opaque *h, global float (*i)[4]) {}");
    for (cl_uint i = 0; i < count; i++)
        BLAME(SET_SIZE(kernel, i, sizes[i] + faulty));
    EXPECT(scenario_findings(", but is given") == (faulty ? count : 0));
    EXPECT(faulty || scenario_prints("") == 0);
}

SCENARIO(pointer_for_struct, .rule = "arg/size", .says = {"has 12 bytes, but is given 8", "not of a pointer to it"})
{
    cl_kernel kernel = make_kernel("struct point { float x, y, z; }; kernel void k(struct point p) {}");
    BLAME(SET_SIZE(kernel, 0, faulty ? sizeof(void *) : 3 * sizeof(cl_float)));
}

static const char real_source[] = "typedef REAL real; kernel void k(real x) {}";

SCENARIO(options_decide_the_type, .rule = "arg/size", .says = {"is real (double) and has 8 bytes"})
{
    SET_SIZE(make_named_kernel(make_program(real_source, "-DREAL=float"), "k"), 0, 4);
    BLAME(SET_SIZE(make_named_kernel(make_program(real_source, "-DREAL=double"), "k"), 0, faulty ? 4 : 8));
}

SCENARIO(rebuild_changes_the_type, .rule = "arg/size", .says = {"(short)"})
{
    cl_program program = make_program(real_source, "-DREAL=int");
    cl_kernel first = clCreateKernel(program, "k", NULL);
    SET_SIZE(first, 0, 4);
    clReleaseKernel(first);
    EXPECT(clBuildProgram(program, 1, &device, "-DREAL=short", NULL, NULL) == CL_SUCCESS);
    BLAME(SET_SIZE(make_named_kernel(program, "k"), 0, faulty ? 4 : 2));
}

SCENARIO(macro_hides_a_built_in_type, .rule = "arg/size", .says = {"(double)"}, .options = "cache=0")
{
    cl_kernel kernel = make_kernel("#define float double\ntypedef float real; kernel void k(real x) {}");
    BLAME(SET_SIZE(kernel, 0, faulty ? 4 : 8));
}

SCENARIO(program_released_first, .rule = "arg/size", .says = {"(long)"}, .options = "cache=0")
{
    const char *source = real_source;
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 0, NULL, "-DREAL=long -Werror", NULL, NULL);
    cl_kernel kernel = make_named_kernel(program, "k");
    clReleaseProgram(program);
    BLAME(SET_SIZE(kernel, 0, faulty ? 4 : 8));
}

SCENARIO(signed_char, .rule = "arg/size", .says = {"is int8_t (char)"})
{
    BLAME(SET_SIZE(make_kernel("typedef signed char int8_t; kernel void k(int8_t x) {}"), 0, faulty ? 4 : 1));
}

SCENARIO(own_type_with_the_name_of_a_later_built_in, .rule = "arg/size", .says = {"is queue_t and has 12 bytes"})
{
    skip_on("NVIDIA", "the compiler has a queue_t in every version of the language");
    cl_kernel kernel = make_kernel("typedef struct { int head, tail, size; } queue_t; kernel void k(queue_t q) {}");
    if (BLAME(SET_SIZE(kernel, 0, faulty ? 16 : 12)) != CL_SUCCESS && !faulty)
        scenario_skip("the driver goes by the name");
}

static const char hidden_source[] = "typedef sampler_t filter; typedef image2d_t input;\n"
                                    "typedef write_only image2d_t output;\n"
                                    "kernel void k(filter f, input in, output out) {}";

SCENARIO(typedef_hides_a_sampler, .rule = "arg/object-kind", .says = {"is a sampler"}, .options = "cache=0",
         .leaks = true)
{
    void *handle = clCreateSampler(context, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, NULL);
    handle = faulty ? make_buffer(0, BYTES) : handle;
    BLAME(SET_ARGUMENT(make_kernel(hidden_source), 0, handle));
    EXPECT(faulty || scenario_prints("") == 0);
}

SCENARIO(typedef_hides_an_image, .rule = "arg/image-dimension", .says = {"is output, but"})
{
    cl_kernel kernel = make_kernel(hidden_source);
    cl_mem in = make_image(CL_MEM_READ_ONLY, 4, 4, 0), out = make_image(CL_MEM_WRITE_ONLY, 4, 4, faulty ? 4 : 0);
    SET_ARGUMENT(kernel, 1, in);
    BLAME(SET_ARGUMENT(kernel, 2, out));
}

static cl_program compile(const char *source, const char *header_text)
{
    const char *name = "types.h";
    cl_program header = clCreateProgramWithSource(context, 1, &header_text, NULL, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    EXPECT(clCompileProgram(program, 0, NULL, NULL, 1, &header, &name, NULL, NULL) == CL_SUCCESS);
    clReleaseProgram(header);
    return program;
}

SCENARIO(linked_units_have_their_own_types, .rule = "arg/size", .says = {"'second' is real (long)"}, .leaks = true)
{
    cl_program parts[] = {
        compile("#include \"types.h\"\nint helper(void); kernel void first(real x) { helper(); }", "typedef int real;"),
        compile("#include \"types.h\"\nint helper(void) { return 1; } kernel void second(real x) {}",
                "typedef long real;")};
    cl_program program = clLinkProgram(context, 0, NULL, "", 2, parts, NULL, NULL, NULL);
    SET_SIZE(make_named_kernel(program, "first"), 0, 4);
    BLAME(SET_SIZE(make_named_kernel(program, "second"), 0, faulty ? 4 : 8));
}

static char folder[] = "/tmp/focal-types-XXXXXX";

static int remove_entry(const char *path, __attribute__((unused)) const struct stat *status,
                        __attribute__((unused)) int type, __attribute__((unused)) struct FTW *place)
{
    return remove(path);
}

static void remove_folder(void)
{
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static void write_file(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    EXPECT(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

/* It has the headers, and the layer's cache. */
static void enter_folder(void)
{
    EXPECT(mkdtemp(folder) && chdir(folder) == 0 && mkdir("headers", S_IRWXU) == 0);
    atexit(remove_folder);
    setenv("XDG_CACHE_HOME", folder, 1);
    write_file("headers/outer.h", "#pragma once\n#include \"outer.h\"\n  # include \"inner.h\"\n");
}

static cl_kernel kernel_with_header(const char *header)
{
    write_file("headers/inner.h", header);
    return make_named_kernel(make_program("#include <outer.h>\nkernel void k(real x) {}", "-I headers"), "k");
}

SCENARIO(cache_follows_included_files, .rule = "arg/size", .says = {"(long)"})
{
    enter_folder();
    SET_SIZE(kernel_with_header("typedef uint real;"), 0, 4);
    BLAME(SET_SIZE(kernel_with_header("typedef long real;"), 0, faulty ? 4 : 8));
}

SCENARIO(header_changes_after_the_build, .rule = NULL)
{
    enter_folder();
    cl_kernel narrow = kernel_with_header("typedef uint real;"), wide = kernel_with_header("typedef long real;");
    EXPECT(SET_SIZE(narrow, 0, 4) == CL_SUCCESS);
    EXPECT(remove("headers/inner.h") == 0 && SET_SIZE(wide, 0, 8) == CL_SUCCESS);
    EXPECT(scenario_prints("") == 0);
}

SCENARIO(header_named_by_a_macro_changes, .rule = NULL)
{
    enter_folder();
    write_file("headers/chosen.h", "typedef uint real;");
    cl_kernel kernel = kernel_with_header("#define CHOICE \"chosen.h\"\n#include CHOICE\n");
    write_file("headers/chosen.h", "typedef long real;");
    EXPECT(SET_SIZE(kernel, 0, 4) == CL_SUCCESS);
}

static struct timespec cache_written(const char *path)
{
    struct stat status;
    EXPECT(stat(path, &status) == 0);
    return status.st_mtim;
}

SCENARIO(cache_is_used_and_survives_damage, .rule = "arg/size", .says = {"(short)"})
{
    static const char source[] = "typedef short real; kernel void k(real x) {}";
    glob_t entries;
    enter_folder();
    SET_SIZE(make_kernel(source), 0, 2);
    EXPECT(glob("focal/source/*", 0, NULL, &entries) == 0 && entries.gl_pathc == 1);
    struct timespec first = cache_written(entries.gl_pathv[0]);
    SET_SIZE(make_kernel(source), 0, 2);
    EXPECT(cache_written(entries.gl_pathv[0]).tv_nsec == first.tv_nsec);
    write_file(entries.gl_pathv[0], "as long as a true entry, but not one");
    globfree(&entries);
    BLAME(SET_SIZE(make_kernel(source), 0, faulty ? 4 : 2));
}
