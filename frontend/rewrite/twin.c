/* Puts a twin together: definitions, the runtime, and the program with checked copies of the kernel's functions. */
#include "rewrite/twin.h"

#include "rewrite/functions.h"
#include "rewrite/inlining.h"
#include "rewrite/inputs.h"
#include "rewrite/pass.h"
#include "rewrite/reach.h"
#include "rewrite/stable_inputs.h"

#include <string.h>

#define DEFINE(rewriter, name) put(rewriter, "#define FOCAL_" #name " %uu\n", (unsigned)TWIN_##name)
#define DEFINE_CHECK(rewriter, name) \
    put(rewriter, "#define FOCAL_CHECKS_" #name " %d\n", is_wanted(rewriter, TWIN_CHECK_##name))

static void put_definitions(struct rewriter *rewriter)
{
    DEFINE(rewriter, OUT_OF_BOUNDS);
    DEFINE(rewriter, OUT_OF_DIMENSION);
    DEFINE(rewriter, NULL);
    DEFINE(rewriter, MISALIGNED);
    DEFINE(rewriter, READ_ONLY);
    DEFINE(rewriter, IMAGE_COORDINATES);
    DEFINE(rewriter, DIVISION_BY_ZERO);
    DEFINE(rewriter, RACE);
    DEFINE(rewriter, COPY_NOT_AWAITED);
    DEFINE(rewriter, COPY_DIFFERS);
    DEFINE(rewriter, BARRIER_MISSED);
    DEFINE(rewriter, BARRIER_WITHOUT_OTHERS);
    DEFINE(rewriter, RACE_BETWEEN_GROUPS);
    DEFINE(rewriter, RACE_IDENTIFIED);
    DEFINE(rewriter, RACE_LACKS_FENCE);
    DEFINE(rewriter, RACE_IN_LOCAL_MEMORY);
    DEFINE(rewriter, PART);
    DEFINE(rewriter, NO_OBJECT);
    DEFINE(rewriter, ALLOCATION);
    DEFINE(rewriter, SAMPLER_ADDRESS_NONE);
    DEFINE(rewriter, SAMPLER_NORMALIZED);
    DEFINE_CHECK(rewriter, BOUNDS);
    DEFINE_CHECK(rewriter, NULL);
    DEFINE_CHECK(rewriter, ALIGNMENT);
    DEFINE_CHECK(rewriter, READ_ONLY);
    put(rewriter, "#define FOCAL_PRIVATE %d\n#define FOCAL_GLOBAL %d\n#define FOCAL_CONSTANT %d\n", SPACE_PRIVATE,
        SPACE_GLOBAL, SPACE_CONSTANT);
    put(rewriter, "#define FOCAL_LOCAL %d\n#define FOCAL_GENERIC %d\n", SPACE_LOCAL, SPACE_GENERIC);
    put(rewriter, "#define FOCAL_SITES %zu\n", rewriter->sites.count);
    put(rewriter, "#define FOCAL_IMPROVEMENTS %u\n", improvement_capacity(rewriter));
    put(rewriter, "#define FOCAL_ON_CPU %d\n", rewriter->wishes->is_cpu);
    put(rewriter, "#define FOCAL_IS_COMPACT %d\n", is_compact(rewriter));
    put(rewriter, "#define FOCAL_SEARCHES %d\n", rewriter->searches);
    put(rewriter, "#define FOCAL_CONTEXT_MEMBERS%s\n", text_string(&rewriter->context_members));
    put(rewriter, "#define FOCAL_BOUNDS_MEMBERS%s\n", text_string(&rewriter->bounds_members));
    put(rewriter, "%s\n", text_string(&rewriter->definitions));
}

static void put_runtime(struct rewriter *rewriter)
{
    put(rewriter, "%s\n%s\n", runtime_file("runtime.cl"), runtime_file("pointers.cl"));
    FOR_EACH_PASS (pass, rewriter)
        if ((*pass)->runtime)
            put(rewriter, "%s\n", runtime_file((*pass)->runtime));
    put(rewriter, "%s", text_string(&rewriter->functions));
}

static void put_definition(struct rewriter *rewriter, const struct function *function, const char *body,
                           const struct input_code *inputs)
{
    bool is_twin = function == rewriter->kernel, names_itself = strstr(body, "__func__");
    if (names_itself)
        put(rewriter, "\n#define __func__ \"%s\"\n", function->name);
    put(rewriter, "{");
    put_text(rewriter, function->body->start + 1, end_of_leading_pragmas(rewriter, function));
    put(rewriter, "\n");
    if (is_twin)
        put(rewriter, "    FOCAL_BEGIN;\n%s", inputs->statements);
    put(rewriter, "%s}\n%s", body, names_itself ? "#undef __func__\n" : "");
}

/* Each function loses its body, and each that the kernel reaches is followed by its copy. */
static void put_program(struct rewriter *rewriter, const char *const *bodies, const struct input_code *inputs)
{
    unsigned at = 0;
    for (size_t i = 0; i < rewriter->program.function_texts.count; i++) {
        const struct function_text *text = &rewriter->program.function_texts.items[i];
        if (text->body < at)
            continue;
        put_text(rewriter, at, text->body);
        at = text->end;
        if (text->function->is_reached) {
            put(rewriter, ";\n");
            put_heading(rewriter, text, inputs->parameters);
        }
        if (text->function->is_reached && text->body < text->end)
            put_definition(rewriter, text->function, bodies[text->function->number], inputs);
        else if (text->body < text->end)
            put(rewriter, ";");
    }
    put_text(rewriter, at, (unsigned)rewriter->program.unit->length);
}

static struct function *find_kernel(const struct program *program, const char *name)
{
    /* PoCL renames a kernel that has a built-in function's name. */
    const char *unprefixed = starts_with(name, "_cl_") ? name + strlen("_cl_") : name;
    for (struct function *function = program->functions; function; function = function->next)
        if (function->is_kernel && (strcmp(function->name, name) == 0 || strcmp(function->name, unprefixed) == 0))
            return function;
    return NULL;
}

const char *write_twin(struct text *out, const struct unit *unit)
{
    struct rewriter rewriter = {.program = read_program(unit), .wishes = &unit->request->wishes};
    rewriter.kernel = find_kernel(&rewriter.program, unit->request->kernel);
    if (!rewriter.kernel)
        return "it is not defined in this source";
    find_reached_functions(&rewriter);
    if (rewriter.refusal)
        return rewriter.refusal;
    find_stable_pointers(&rewriter);
    choose_passes(&rewriter);

    const char **bodies = NEW(const char *, rewriter.reached.count);
    for (size_t i = 0; i < rewriter.program.function_texts.count; i++) {
        const struct function_text *text = &rewriter.program.function_texts.items[i];
        if (text->function->is_reached && text->body < text->end)
            bodies[text->function->number] = copy_body(&rewriter, text->function);
    }
    FOR_EACH_PASS (pass, &rewriter)
        if ((*pass)->finish)
            (*pass)->finish(&rewriter);
    if (rewriter.searches)
        use_input(&rewriter, (struct twin_input){.kind = TWIN_INPUT_TABLE});
    struct input_code inputs = place_inputs(&rewriter);

    struct text source = {0};
    rewriter.out = &source;
    put_definitions(&rewriter);
    put_runtime(&rewriter);
    put_program(&rewriter, bodies, &inputs);
    if (!rewriter.refusal)
        write_description(out, &rewriter, source.bytes, inputs.spilled_count);
    return rewriter.refusal;
}
