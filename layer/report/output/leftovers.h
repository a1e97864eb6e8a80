/* Objects that were created once and left at exit. Nearly every program has some, so the text folds them into one
 * short list, beside which a leak in a loop stands out. */
#pragma once

#include "report/output/text_format.h"

/* Start from {0}. */
struct leftovers {
    size_t count;
    struct text first; /* as a finding of its own, in case it stays the only one */
    struct text lines;
};

/* Returns false if the finding is to be printed in full instead. */
bool leftovers_add(struct leftovers *leftovers, const struct diagnostic *diagnostic, const struct text_style *style);

/* Empties the list. A program that has failed seldom cleans up, so then they get one line. */
void leftovers_format(struct text *text, struct leftovers *leftovers, bool has_failed, const struct text_style *style);
