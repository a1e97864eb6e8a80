/* Finds the call that creates an object in the text of a statement, and reads where its result goes. */
#include "host/variables/result_name.h"

#include "base/intern.h"
#include "base/own_stack.h"
#include "base/text.h"
#include "host/dwarf/libdw_task.h"
#include "host/stack/point.h"
#include "host/variables/statement.h"
#include "report/wrappers.h"

#include <string.h>

enum { MAX_FRAMES = 6, MAX_NAME_LENGTH = 60, MAX_LINES_TO_RETURN = 60 };

/* A piece of the source. `start` is NULL for none. */
struct piece {
    const char *start, *end;
};

struct search {
    const struct site *site;
    struct location frames[MAX_FRAMES];
    size_t depth;
    const char *name;
};

static const char no_name[] = "";

static size_t length_of(struct piece piece)
{
    return (size_t)(piece.end - piece.start);
}

static bool starts_with(struct piece piece, const char *prefix)
{
    return length_of(piece) >= strlen(prefix) && memcmp(piece.start, prefix, strlen(prefix)) == 0;
}

static bool equals(struct piece piece, const char *text)
{
    return length_of(piece) == strlen(text) && starts_with(piece, text);
}

static const char *skip_space(const char *at)
{
    return at + strspn(at, " \t\r\n");
}

static const char *skip_space_back(const char *text, const char *at)
{
    while (at > text && strchr(" \t\r\n", at[-1]))
        at--;
    return at;
}

static struct piece word_at_start(const char *start)
{
    const char *end = start;
    while (is_word_character(*end))
        end++;
    return (struct piece){start, end};
}

static struct piece word_before(const char *text, const char *end)
{
    const char *start = end = skip_space_back(text, end);
    while (start > text && is_word_character(start[-1]))
        start--;
    return (struct piece){start, end};
}

/* `end` follows a closing bracket. Gives the opening one, or `text`. */
static const char *opening_bracket(const char *text, const char *end)
{
    for (int depth = 0; end > text;) {
        end--;
        depth += (*end == ')' || *end == ']') - (*end == '(' || *end == '[');
        if (!depth)
            break;
    }
    return end;
}

static const char *after_closing_bracket(const char *opening)
{
    int depth = 0;
    do
        depth += (*opening == '(' || *opening == '{') - (*opening == ')' || *opening == '}');
    while (*opening && *++opening && depth);
    return opening;
}

/* The variable, member or element that ends at `end`, or the qualified name of a function. */
static struct piece path_before(const char *text, const char *end)
{
    const char *start = end = skip_space_back(text, end);
    while (start > text) {
        if (is_word_character(start[-1]) || start[-1] == '.' || start[-1] == '%')
            start--;
        else if (start[-1] == ']')
            start = opening_bracket(text, start);
        else if (start - text >= 2 && (memcmp(start - 2, "->", 2) == 0 || memcmp(start - 2, "::", 2) == 0))
            start -= 2;
        else
            break;
    }
    return (struct piece){start, end};
}

/* OpenCL's own functions, and the classes and methods of opencl.hpp and PyOpenCL. */
static bool creates_object(struct piece word)
{
    static const char *const prefixes[] = {"clCreate", "clEnqueue", "clSVMAlloc", "clLinkProgram", "clCloneKernel"};
    static const char *const names[] = {"clHostMemAllocINTEL",
                                        "clDeviceMemAllocINTEL",
                                        "clSharedMemAllocINTEL",
                                        "Buffer",
                                        "Image",
                                        "Image1D",
                                        "Image2D",
                                        "Image3D",
                                        "Pipe",
                                        "Sampler",
                                        "Context",
                                        "CommandQueue",
                                        "Program",
                                        "Kernel",
                                        "UserEvent",
                                        "createSubBuffer",
                                        "get_sub_region",
                                        "create_image",
                                        "create_some_context",
                                        "to_device"};
    bool creates = false;
    for (size_t i = 0; i < LENGTH(prefixes); i++)
        creates |= starts_with(word, prefixes[i]);
    for (size_t i = 0; i < LENGTH(names); i++)
        creates |= equals(word, names[i]);
    return creates && !equals(word, "clCreateKernelsInProgram") && !starts_with(word, "clCreateSubDevices");
}

static const char *skip_template_arguments(const char *at)
{
    if (*at != '<')
        return at;
    int depth = 0;
    do
        depth += (*at == '<') - (*at == '>');
    while (*++at && *at != '\n' && depth);
    return at;
}

/* For a class, the variable in a declaration such as `cl::Buffer input(context, ...)`. Empty for a plain call. */
static struct piece declared_variable(struct piece callee)
{
    return word_at_start(skip_space(skip_template_arguments(callee.end)));
}

static const char *arguments_of(struct piece callee)
{
    return skip_space(declared_variable(callee).end);
}

/* The one call in the statement of `function`, or of any that creates an object if that is NULL. */
static struct piece find_only_call(const struct statement *statement, const char *function)
{
    struct piece found = {0};
    for (const char *at = statement->start; at < statement->end;) {
        struct piece word = word_at_start(at);
        if (*at == '"') {
            at += strcspn(at + 1, "\"\n") + 2;
        } else if (*at == '#' || *at == (statement->fortran ? '!' : '\0') || strncmp(at, "//", 2) == 0) {
            at += strcspn(at, "\n") + 1;
        } else if (!length_of(word)) {
            at++;
        } else {
            char next = *arguments_of(word);
            bool is_call = (next == '(' || next == '{') && (function ? equals(word, function) : creates_object(word));
            if (is_call && found.start)
                return (struct piece){0};
            found = is_call ? word : found;
            at = word.end;
        }
    }
    return found;
}

/* In `cl.Program(...).build().scale` the variable gets something else than the program. */
static bool is_whole_expression(struct piece callee)
{
    const char *end = after_closing_bracket(arguments_of(callee));
    if (strncmp(end, ".build(", strlen(".build(")) == 0)
        end = after_closing_bracket(end + strlen(".build"));
    end += strspn(end, " \t");
    return !*end || strchr(";,)}#!\r\n", *end) || strncmp(end, "//", 2) == 0 || strncmp(end, "/*", 2) == 0;
}

/* Where the expression starts whose value is that of the call: before its qualifiers and a cast. */
static const char *before_call(const char *text, struct piece callee)
{
    const char *at = skip_space_back(text, path_before(text, callee.end).start);
    if (at > text && at[-1] == ')' && !equals(word_before(text, opening_bracket(text, at)), "if"))
        at = skip_space_back(text, opening_bracket(text, at));
    return at;
}

/* An enqueue function stores its event through its last argument; in a map, that is the error code. */
static struct piece event_variable(const char *text, struct piece callee)
{
    struct piece path = path_before(text, after_closing_bracket(arguments_of(callee)) - 1);
    bool is_event = path.start > text && path.start[-1] == '&' && !starts_with(callee, "clEnqueueMap");
    return is_event ? path : (struct piece){0};
}

/* `*out = ...` stores through a pointer, while `float *data = ...` declares one. */
static bool is_dereferenced(const char *text, struct piece path)
{
    if (path.start == text || path.start[-1] != '*')
        return false;
    struct piece type = word_before(text, path.start - 1);
    return type.end[-1] != '*' && (!length_of(type) || equals(type, "else"));
}

static struct piece target_of(const char *text, struct piece callee)
{
    if (starts_with(callee, "clEnqueue"))
        return event_variable(text, callee);
    if (length_of(declared_variable(callee)))
        return declared_variable(callee);
    const char *at = before_call(text, callee);
    if (at - text < 2 || at[-1] != '=' || strchr("=!<>+-|&", at[-2]) || !is_whole_expression(callee))
        return (struct piece){0};
    struct piece path = path_before(text, at - 1);
    /* Python has keyword arguments, as in f(buffer=cl.Buffer(...)), and annotations, as in b: cl.Buffer = ... */
    const char *before = skip_space_back(text, path.start);
    bool is_keyword = path.end == at - 1 && before > text && strchr("(,", before[-1]);
    bool is_annotation = before > text && before[-1] == ':' && before + 1 == path.start;
    return is_keyword || is_annotation || is_dereferenced(text, path) ? (struct piece){0} : path;
}

static bool is_returned_at_once(const char *text, struct piece callee)
{
    return !starts_with(callee, "clEnqueue") && equals(word_before(text, before_call(text, callee)), "return") &&
           is_whole_expression(callee);
}

/* Only the rest of the statement's own block is searched, as its indentation shows it. */
static bool is_returned_later(const struct statement *statement, struct piece variable)
{
    size_t indentation = strspn(statement->start, " \t");
    for (unsigned number = statement->last_line + 1; number <= statement->last_line + MAX_LINES_TO_RETURN; number++) {
        const char *line = source_line(statement->file, number), *first = line + strspn(line, " \t");
        if (strchr("\r\n#", *first))
            continue;
        if ((size_t)(first - line) < indentation || *line == '}')
            break;
        const char *value = equals(word_at_start(first), "return") ? skip_space(first + strlen("return")) : "";
        if (strncmp(value, variable.start, length_of(variable)) == 0 && strchr("; \r\n", value[length_of(variable)]))
            return true;
    }
    return false;
}

static const char *intern_name(struct piece piece)
{
    char name[MAX_NAME_LENGTH + 1] = "";
    bool is_name = length_of(piece) <= MAX_NAME_LENGTH && is_word_character(*piece.start) &&
                   !memchr(piece.start, '\n', length_of(piece));
    return is_name ? intern(memcpy(name, piece.start, length_of(piece))) : NULL;
}

static void read_name(void *argument)
{
    struct search *search = argument;
    for (size_t i = 0; i < search->depth; i++) {
        struct plain_name inner = plain_function_name(i ? search->frames[i - 1].function : NULL);
        const char *unqualified = strrchr(inner.text, ':') ? strrchr(inner.text, ':') + 1 : inner.text;
        struct statement statement = read_statement(&search->frames[i]);
        struct piece callee = statement.file ? find_only_call(&statement, i ? unqualified : NULL) : (struct piece){0};
        if (!callee.start)
            return;
        struct piece target = target_of(statement.file->text, callee);
        if (length_of(target))
            search->name = intern_name(target);
        if (length_of(target) ? !is_returned_later(&statement, target)
                              : !is_returned_at_once(statement.file->text, callee))
            return;
    }
}

static void find_name(void *argument)
{
    struct search search = {.site = argument};
    search.depth = site_resolve(search.site, search.frames, MAX_FRAMES);
    run_libdw_task(read_name, &search);
    ((struct site *)argument)->result_name = search.name ? search.name : no_name;
}

const char *site_result_name(const struct site *site)
{
    if (site && !site->result_name)
        run_on_own_stack(find_name, (void *)site);
    const char *name = site ? site->result_name : NULL;
    return name == no_name ? NULL : name;
}
