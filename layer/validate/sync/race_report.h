/* How grave a race is, and how it is put to the user. */
#pragma once

#include "call/names.h"
#include "history/accesses.h"
#include "report/rules/rules.h"

struct race {
    struct touch earlier, later;
    struct name what;
    const struct site *created; /* the memory */
    size_t base;                /* the offset of its first byte in the boxes */
    unsigned argument_number;   /* of the later kernel: the index plus 1, or 0 for none */
};

enum rule race_rule(const struct touch *a, const struct touch *b);

/* `opened` is where a user event let one of the commands go, or NULL. */
void report_race(const struct race *race, const struct site *opened);

const char *use_verb(enum use use);
