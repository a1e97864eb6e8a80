/* The findings of many processes, each listed once. */
#pragma once

#include "report/config/suppressions.h"
#include "report/diagnostic.h"

#include <jansson.h>

struct entry {
    struct diagnostic diagnostic; /* as the first process gave it; its strings belong to `record` */
    json_t *record;
    json_t *processes; /* that had it: their names are the keys, their ranks the values */
    json_t *hosts;     /* as keys */
    uint64_t repeats;
    bool numbers_differ; /* between ranks */
    bool unseen;         /* its text went to a stderr other than that of `focal run` */
};

struct findings {
    struct entry *entries;
    size_t count, capacity;
    const struct suppressions *suppressions; /* may be NULL */

    uint64_t suppressed, unguarded;
    size_t started_processes;
    char *module_without_debug_information;
    bool is_incomplete; /* a line could not be read */

    /* Indices into `entries`, and how many findings of each shape each process has had. */
    json_t *by_id, *by_words, *by_shape, *shape_counts;
};

void findings_init(struct findings *findings);
void findings_free(struct findings *findings);

/* Takes in one line of a log. Returns what is wrong with it, or NULL. */
const char *findings_add(struct findings *findings, json_t *record);

struct totals findings_totals(const struct findings *findings);
bool findings_reach(const struct findings *findings, enum severity severity);
