/* Writes a record for each kernel, and one for each of clang's diagnostics. */
#include "facts/facts.h"

#include "facts/body/body.h"
#include "facts/signature.h"
#include "parse/location.h"

enum { MOST_DIAGNOSTICS = 200 };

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
    struct type_table types = {.out = out};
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
    for (unsigned i = 0; i < clang_getNumDiagnostics(unit->tree) && i < MOST_DIAGNOSTICS; i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(unit->tree, i);
        unsigned offset = offset_of(unit, clang_getDiagnosticLocation(diagnostic));
        size_t record = wire_open(out, "diagnostic");
        wire_put_number(out, clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error);
        wire_put_string(out, take_string(clang_getDiagnosticOption(diagnostic, NULL)));
        wire_put_string(out, take_string(clang_getDiagnosticSpelling(diagnostic)));
        write_location(out, locate_span(unit, (struct span){offset, offset}));
        wire_close(out, record);
    }
}
