/* Writes a record for each kernel, and one for each error or else each warning. */
#include "facts/facts.h"

#include "facts/body/body.h"
#include "facts/signature.h"
#include "facts/warnings/warnings.h"

enum { MOST_ERRORS = 200 };

static void write_kernel(struct text *out, struct type_table *types, const struct unit *unit, CXCursor kernel,
                         int64_t *steps_left)
{
    size_t record = wire_open(out, "kernel");
    unsigned name = offset_of(unit, clang_getCursorLocation(kernel));
    wire_put_string(out, name_of(kernel));
    write_location(out, locate_span(unit, (struct span){name, name}));
    write_parameters(out, types, kernel);
    write_body(out, unit, kernel, steps_left);
    wire_close(out, record);
}

void write_kernels(struct text *out, const struct unit *unit)
{
    struct type_table types = {.unit = unit, .out = out};
    struct text kernels = {0};
    int64_t steps_left = BODY_STEPS_FOR_UNIT;
    cursor_list declarations = declarations_of(unit);
    for (size_t i = 0; i < declarations.count; i++) {
        if (is_kernel(declarations.items[i]))
            write_kernel(&kernels, &types, unit, declarations.items[i], &steps_left);
    }
    text_append(out, text_string(&kernels), kernels.length);
}

void write_diagnostics(struct text *out, const struct unit *unit)
{
    unsigned errors = 0;
    for (unsigned i = 0; i < clang_getNumDiagnostics(unit->tree) && errors < MOST_ERRORS; i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(unit->tree, i);
        if (clang_getDiagnosticSeverity(diagnostic) < CXDiagnostic_Error)
            continue;
        errors++;
        unsigned offset = offset_of(unit, clang_getDiagnosticLocation(diagnostic));
        write_diagnostic(out, true, take_string(clang_getDiagnosticOption(diagnostic, NULL)),
                         take_string(clang_getDiagnosticSpelling(diagnostic)),
                         locate_span(unit, (struct span){offset, offset}));
    }
    if (!errors)
        write_warnings(out, unit);
}
