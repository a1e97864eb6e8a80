/* Collects the names of macros that the driver may define. */
#include "parse/questions.h"

#include "parse/options.h"
#include "parse/tokens.h"

#include <string.h>

struct question {
    const char *name;
    bool needs_value;
};

static LIST(struct question) questions;

const char *const predefined_by_clang[] = {"__OPENCL_VERSION__",
                                           "__OPENCL_C_VERSION__",
                                           "__ENDIAN_LITTLE__",
                                           "__IMAGE_SUPPORT__",
                                           "__FAST_RELAXED_MATH__",
                                           "__STDC_VERSION__",
                                           "__STDC__",
                                           "CL_VERSION_1_0",
                                           "CL_VERSION_1_1",
                                           "CL_VERSION_1_2",
                                           "CL_VERSION_2_0",
                                           "CL_VERSION_3_0",
                                           NULL};

void ask_about(const char *name, bool needs_value)
{
    APPEND(questions, (struct question){name, needs_value});
}

void ask_about_language(void)
{
    static const char *const features[] = {"cl_khr_fp64", "cl_khr_subgroups", "__opencl_c_generic_address_space",
                                           "__opencl_c_subgroups", "__NV_CL_C_VERSION"};
    ask_about("__OPENCL_C_VERSION__", true);
    for (size_t i = 0; i < LENGTH(features); i++)
        ask_about(features[i], false);
}

static bool is_in_line(struct token token)
{
    return token.length && !token.starts_line;
}

/* Also in branches that are not taken, so that one probe usually answers all. */
static void scan_directive(struct token token)
{
    bool is_condition = starts_with(token.start, "if") || starts_with(token.start, "elif");
    if (!is_condition && !token_is(token, "define"))
        return;
    bool follows_defined = is_condition && !token_is(token, "if") && !token_is(token, "elif");
    while (is_in_line(token = token_after(token))) {
        if (token_is(token, "defined")) {
            follows_defined = true;
        } else if (starts_with(token.start, "__has_")) {
            while (!follows_defined && !token_is(token, ")") && is_in_line(token_after(token)))
                token = token_after(token);
            follows_defined = false;
        } else if (token_is_identifier(token)) {
            if (is_condition || follows_defined)
                ask_about(copy_text(token.start, token.length), !follows_defined);
            follows_defined = false;
        }
    }
}

static void scan_file(const char *text)
{
    for (const char *const *name = predefined_by_clang; *name; name++) {
        if (strstr(text, *name))
            ask_about(*name, true);
    }
    struct token token = token_at(text);
    for (token.starts_line = true; token.length; token = token_after(token)) {
        if (token.starts_line && token_is(token, "#") && is_in_line(token_after(token)))
            scan_directive(token_after(token));
    }
}

void ask_about_conditions(const struct unit *unit, const char *clang_messages)
{
    for (size_t i = 0; i < unit->files.count; i++)
        scan_file(unit->files.items[i].text);
    for (const char *at = clang_messages; (at = strstr(at, "warning: '"));) {
        struct token name = token_at(at + strlen("warning: '"));
        at = name.start + name.length;
        if (token_is_identifier(name) && starts_with(at, "' is not defined"))
            ask_about(copy_text(name.start, name.length), true);
    }
}

static int compare_questions(const void *left, const void *right)
{
    const struct question *a = left, *b = right;
    int order = strcmp(a->name, b->name);
    return order ? order : b->needs_value - a->needs_value;
}

static bool is_set_by_option(const struct build_options *options, const char *name)
{
    for (size_t i = 0; i < options->definitions.count; i++) {
        if (token_is(token_at(options->definitions.items[i] + strlen("-D")), name))
            return true;
    }
    return false;
}

static bool is_open(const struct question *question, const struct request *request, const struct build_options *options)
{
    const struct macro *macro = driver_macro(request, question->name);
    return (!macro || (question->needs_value && macro->state == MACRO_DEFINED)) &&
           !is_set_by_option(options, question->name) && strcmp(question->name, "__LINE__") != 0 &&
           strcmp(question->name, "__FILE__") != 0 && strcmp(question->name, "__COUNTER__") != 0;
}

void write_questions(struct text *out, const struct request *request)
{
    if (!questions.count)
        return;
    struct build_options options = read_build_options(request);
    qsort(questions.items, questions.count, sizeof *questions.items, compare_questions);
    for (size_t i = 0; i < questions.count; i++) {
        const struct question *question = &questions.items[i];
        if ((i && strcmp(question->name, question[-1].name) == 0) || !is_open(question, request, &options))
            continue;
        size_t record = wire_open(out, "question");
        wire_put_string(out, question->name);
        wire_put_number(out, question->needs_value);
        wire_close(out, record);
    }
}
