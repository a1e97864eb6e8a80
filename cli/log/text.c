/* Merged findings as text, in the form that the layer prints. */
#include "base/allocate.h"
#include "log/formats.h"
#include "log/occurrences.h"
#include "message.h"
#include "report/output/leftovers.h"

#include <string.h>

void format_entry(struct text *text, const struct entry *entry, const struct text_style *style)
{
    struct text occurrences = {0};
    occurrences_describe(&occurrences, entry);

    struct whole_diagnostic whole;
    struct diagnostic *merged = entry_unpack(entry, &whole);
    struct note *notes = checked(allocate(merged->note_count + 1, sizeof *notes));
    merged->notes = memcpy(notes, merged->notes, merged->note_count * sizeof *notes);
    if (occurrences.length)
        notes[merged->note_count++].message = occurrences.bytes;
    merged->process.rank = NO_RANK;
    format_diagnostic(text, merged, style);
    free(notes);
    text_free(&occurrences);
}

static void print_entries(const struct findings *findings, const struct printing *printing, bool only_unseen)
{
    struct text text = {0};
    struct leftovers leftovers = {0};
    for (size_t i = 0; i < findings->count; i++) {
        const struct entry *entry = &findings->entries[i];
        struct whole_diagnostic whole;
        if ((only_unseen && !entry_is_unseen(findings, entry)) ||
            leftovers_add(&leftovers, entry_unpack(entry, &whole), &printing->style))
            continue;
        format_entry(&text, entry, &printing->style);
        print_text(&text, printing->stream);
    }
    leftovers_format(&text, &leftovers, findings->has_failed_process, &printing->style);
    print_text(&text, printing->stream);
}

void print_unseen(const struct findings *findings, const struct printing *printing)
{
    for (size_t i = 0; i < findings->count; i++) {
        if (entry_is_unseen(findings, &findings->entries[i])) {
            fputs("focal: findings of processes whose stderr went elsewhere:\n", printing->stream);
            print_entries(findings, printing, true);
            return;
        }
    }
}

void print_as_text(const struct findings *findings, const struct printing *printing)
{
    print_entries(findings, printing, false);
    struct text text = {0};
    struct totals totals = findings_totals(findings);
    format_summary(&text, &totals, NULL, "");
    print_text(&text, printing->stream);
}
