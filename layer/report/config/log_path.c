/* Expands the % directives in the name of a log. */
#include "report/config/log_path.h"

#include "report/output/process.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SCRATCH_SIZE = 256 };

static const char *variable_value(const char **cursor, char scratch[SCRATCH_SIZE], const char **problem)
{
    const char *end = **cursor == '{' ? strchr(*cursor, '}') : NULL;
    if (!end) {
        *problem = "%q must be followed by {VARIABLE}";
        return NULL;
    }
    snprintf(scratch, SCRATCH_SIZE, "%.*s", (int)(end - *cursor - 1), *cursor + 1);
    *cursor = end + 1;
    /* The same options serve runs with and without a job launcher, so an unset variable is no fault. */
    const char *value = getenv(scratch);
    return value ? value : "";
}

/* What the directive after a % stands for. Moves the cursor past it. */
static const char *directive_value(const char **cursor, char scratch[SCRATCH_SIZE], const char **problem)
{
    struct process process = process_identify();
    switch (*(*cursor)++) {
    case 'p':
        snprintf(scratch, SCRATCH_SIZE, "%ld", process.pid);
        return scratch;
    case 'r':
        snprintf(scratch, SCRATCH_SIZE, "%ld", process.rank == NO_RANK ? 0 : process.rank);
        return scratch;
    case 'h':
        return process.host;
    case 'q':
        return variable_value(cursor, scratch, problem);
    case '%':
        return "%";
    default:
        *problem = "% must be followed by p, h, r, q{VARIABLE} or %";
        return NULL;
    }
}

const char *log_path_expand(const char *pattern, char path[PATH_MAX])
{
    const char *problem = NULL;
    size_t length = 0;
    *path = '\0';
    while (*pattern) {
        char scratch[SCRATCH_SIZE] = {*pattern++};
        const char *piece = *scratch == '%' ? directive_value(&pattern, scratch, &problem) : scratch;
        if (!piece)
            return problem;
        length += (size_t)snprintf(path + length, PATH_MAX - length, "%s", piece);
        if (length >= PATH_MAX)
            return "the path is too long";
    }
    return NULL;
}
