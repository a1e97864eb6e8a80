/* Matches the names of functions and kernels against the trace's filters. */
#include "trace/text/filter.h"

#include "base/ascii.h"

static bool leaves_out(const char *glob)
{
    return *glob == '-';
}

static bool matches(const char *glob, const char *name)
{
    return glob_matches(glob + leaves_out(glob), name, 0);
}

bool filter_passes(const struct strings *globs, const char *name)
{
    bool chooses = false, is_chosen = false;
    for (size_t i = 0; i < globs->count; i++) {
        const char *glob = globs->items[i];
        if (leaves_out(glob) && matches(glob, name))
            return false;
        chooses |= !leaves_out(glob);
        is_chosen |= !leaves_out(glob) && matches(glob, name);
    }
    return is_chosen || !chooses;
}

bool filter_functions(const struct strings *globs, bool passes[ENTRY_COUNT], problem_printer *print_problem)
{
    for (size_t id = 0; id < ENTRY_COUNT; id++)
        passes[id] = filter_passes(globs, entry_rows[id].name);
    bool all_match = true;
    for (size_t i = 0; i < globs->count; i++) {
        size_t id = 0;
        while (id < ENTRY_COUNT && !matches(globs->items[i], entry_rows[id].name))
            id++;
        if (id == ENTRY_COUNT) {
            print_problem("option 'trace_functions': no function that Focal sees matches '%s'", globs->items[i]);
            all_match = false;
        }
    }
    return all_match;
}
