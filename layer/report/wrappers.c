/* Matches frames against the option `wrappers`. */
#include "report/wrappers.h"

#include "base/ascii.h"
#include "report/config/suppressions.h"

#include <string.h>

struct plain_name plain_function_name(const char *function)
{
    static const char anonymous[] = "(anonymous namespace)::";
    struct plain_name name = {""};
    size_t length = 0;
    int depth = 0;
    for (const char *at = function; at && *at && length < sizeof name.text - 1; at++) {
        if (strncmp(at, anonymous, strlen(anonymous)) == 0) {
            at += strlen(anonymous) - 1;
        } else if (at > function && strchr("<>[]", *at)) {
            depth += strchr("<[", *at) ? 1 : -1;
        } else if (depth == 0 && *at == '(') {
            break;
        } else if (depth == 0 && *at == ' ') {
            length = 0; /* that was the return type */
        } else if (depth == 0) {
            name.text[length++] = *at;
        }
    }
    name.text[length] = '\0';
    return name;
}

/* A function in a namespace or class may be given without it. */
static bool names_function(const char *glob, const char *function)
{
    struct plain_name name = plain_function_name(function);
    for (const char *part = name.text; *part; part += strspn(part, ":")) {
        if (glob_matches(glob, part, 0))
            return true;
        part += strcspn(part, ":");
    }
    return false;
}

bool is_wrapper(const struct strings *globs, const struct location *frame)
{
    for (size_t i = 0; i < globs->count; i++) {
        if (frame_matches(globs->items[i], frame) || names_function(globs->items[i], frame->function))
            return true;
    }
    return false;
}

size_t count_wrappers(const struct strings *globs, const struct location *frames, size_t depth)
{
    size_t count = 0;
    while (count < depth && is_wrapper(globs, &frames[count]))
        count++;
    return count < depth ? count : 0;
}

static bool is_same_string(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static bool is_same_place(const struct location *a, const struct location *b)
{
    if (a->file || a->line)
        return a->line == b->line && a->column == b->column && is_same_string(a->file, b->file);
    return !b->file && !b->line && a->offset == b->offset && is_same_string(a->module, b->module);
}

size_t position_in_stack(const struct diagnostic *diagnostic)
{
    size_t position = 0;
    while (position < diagnostic->depth && !is_same_place(&diagnostic->location, &diagnostic->stack[position]))
        position++;
    return position;
}

struct diagnostic diagnostic_from_frame(const struct diagnostic *diagnostic, size_t count)
{
    struct diagnostic view = *diagnostic;
    if (count != position_in_stack(diagnostic))
        view.source = NULL;
    view.location = diagnostic->stack[count];
    view.stack += count;
    view.depth -= count;
    return view;
}
