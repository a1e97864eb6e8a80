/* Findings for people, in the form that compilers use. */
#pragma once

#include "base/text.h"
#include "report/config/options.h"
#include "report/diagnostic.h"

struct text_style {
    bool color;
    const char *folder; /* files under it get relative names; may be NULL */
};

bool color_is_wanted(enum color choice, int descriptor);

/* `path` relative to `folder` if it is inside, or else as it is. */
const char *path_within(const char *path, const char *folder);

/* file:line, or module+offset without debug information. Returns false if it knows neither. */
bool format_place(struct text *text, const struct location *location, const char *folder);

/* A whole finding, its first line alone, and one note. */
void format_diagnostic(struct text *text, const struct diagnostic *diagnostic, const struct text_style *style);
void format_headline(struct text *text, const struct diagnostic *diagnostic, const struct text_style *style);
void format_note(struct text *text, const struct note *note, const struct text_style *style);

/* "not checked: ..., because ...", without a line end. */
void format_unchecked(struct text *text, const struct unchecked *unchecked);

/* What went unchecked or may be lost, and then one line of counts, which `scope`, such as " in 3 processes", follows.
 */
void format_summary(struct text *text, const struct totals *totals, const struct process *process, const char *scope);
