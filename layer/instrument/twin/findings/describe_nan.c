/* Puts the recorded operands into the site's formula. */
#include "instrument/twin/findings/describe_nan.h"

#include <string.h>

static void add_operand(const struct fault_report *report, uint64_t bits)
{
    double wide = 0;
    float narrow = 0;
    memcpy(&wide, &bits, sizeof wide);
    memcpy(&narrow, &(uint32_t){(uint32_t)bits}, sizeof narrow);
    finding_message(report->finding, "%g", report->site->element_size == sizeof wide ? wide : (double)narrow);
}

void describe_nan(const struct fault_report *report)
{
    const struct twin_record *record = report->record;
    const char *formula = twin_string_at(report->launch->twin, report->site->name);
    finding_message(report->finding, "makes %s from ", record->problem == TWIN_NAN ? "a NaN" : "an infinity");
    for (size_t i = 0; *formula; i++) {
        size_t length = strcspn(formula, "#");
        finding_message(report->finding, "%.*s", (int)length, formula);
        if (formula[length] && i < LENGTH(record->values))
            add_operand(report, record->values[i]);
        formula += length + (formula[length] != '\0');
    }
    finding_message(report->finding, ", and it reaches memory");
}
