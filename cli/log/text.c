#include "base/allocate.h"
#include "log/formats.h"
#include "log/spread.h"
#include "message.h"

#include <string.h>

void format_entry(struct text *text, const struct entry *entry, const struct text_style *style)
{
    struct text spread = {0};
    spread_describe(&spread, entry);

    struct diagnostic merged = entry->diagnostic;
    struct note *notes = checked(allocate(merged.note_count + 1, sizeof *notes));
    merged.notes = memcpy(notes, merged.notes, merged.note_count * sizeof *notes);
    if (spread.length)
        notes[merged.note_count++].message = spread.bytes;
    merged.process.rank = NO_RANK;
    format_diagnostic(text, &merged, style);
    free(notes);
    text_free(&spread);
}

void print_as_text(const struct findings *findings, const struct printing *printing)
{
    struct text text = {0};
    for (size_t i = 0; i < findings->count; i++) {
        format_entry(&text, &findings->entries[i], &printing->style);
        print_text(&text, printing->stream);
    }
    struct totals totals = findings_totals(findings);
    format_summary(&text, &totals, NULL, "");
    print_text(&text, printing->stream);
}
