/* The forms in which findings can be printed. */
#pragma once

#include "log/findings.h"
#include "report/output/text_format.h"

#include <stdio.h>

struct printing {
    FILE *stream;
    struct text_style style;
    enum severity failing; /* the least severity that fails a JUnit test case */
};

void print_as_text(const struct findings *findings, const struct printing *printing);
void print_as_sarif(const struct findings *findings, const struct printing *printing);
void print_as_junit(const struct findings *findings, const struct printing *printing);

/* For `focal run`: test runners keep the stderr of a passing test to themselves. */
void print_unseen(const struct findings *findings, const struct printing *printing);

/* As the layer prints it, with a note on where and how often it occurred. */
void format_entry(struct text *text, const struct entry *entry, const struct text_style *style);
