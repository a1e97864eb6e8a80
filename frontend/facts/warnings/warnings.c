/* Gathers the warnings, and walks the code only if there may be one. */
#include "facts/warnings/warnings.h"

#include "parse/options.h"

#include <string.h>

void write_diagnostic(struct text *out, bool is_error, const char *flag, const char *message,
                      struct source_location location)
{
    size_t record = wire_open(out, "diagnostic");
    wire_put_number(out, is_error);
    wire_put_string(out, flag);
    wire_put_string(out, message);
    write_location(out, location);
    wire_close(out, record);
}

/* NULL if there is none. */
static const char *option_against_nan(const struct request *request)
{
    string_list flags = read_build_options(request).language;
    for (size_t i = 0; i < flags.count; i++) {
        if (strcmp(flags.items[i], "-cl-fast-relaxed-math") == 0 || strcmp(flags.items[i], "-cl-finite-math-only") == 0)
            return flags.items[i];
    }
    return NULL;
}

void write_warnings(struct text *out, const struct unit *unit)
{
    write_redefinitions(out, unit);
    const char *option = option_against_nan(unit->request);
    if (!option && !clang_getNumDiagnostics(unit->tree))
        return;
    struct live_code live = find_live_code(unit);
    write_clang_warnings(out, unit, &live);
    if (option)
        write_nan_tests(out, unit, &live, option);
}
