/* The findings of many processes, each listed once. */
#pragma once

#include "log/record.h"
#include "report/config/suppressions.h"
#include "report/unchecked.h"

struct entry {
    struct diagnostic diagnostic; /* as the first process gave it, but without `stack`: see entry_unpack() */
    const struct location *const *frames;
    const struct process **processes; /* that had it */
    size_t process_count, process_capacity;
    uint64_t repeats;
    bool numbers_differ; /* between ranks */
    bool unseen;         /* its text went to a stderr other than that of `focal run` */
};

struct findings {
    struct entry *entries;
    size_t count, capacity;
    const struct suppressions *suppressions; /* may be NULL */

    uint64_t suppressed, unguarded;
    struct unchecked_list unchecked;
    size_t started_processes;
    bool has_failed_process;
    const char *module_without_debug_information;
    const char *loss;                   /* see findings_loss() */
    uint64_t lines_read, lines_claimed; /* findings in the logs, and findings that their summaries count */

    struct pool pool;
    struct hash_map by_id, by_words, by_shape; /* to indices into `entries`, from 1 */
    struct hash_map shape_counts;              /* how many findings of each shape each process has had */
    struct hash_map occurrences;               /* 1 for each pair of an entry and a process that had it */
    struct hash_map unseen_leftovers;          /* 1 for each process whose list of them was unseen */
};

/* Start from {0}. */
void findings_free(struct findings *findings);

/* Takes in one line of a log. Returns what is wrong with it, or NULL. */
const char *findings_add(struct findings *findings, json_t *record);

/* Keeps the first reason why findings may be missing. */
PRINTF_LIKE(2) void findings_add_loss(struct findings *findings, const char *format, ...);

/* Why findings may be missing, or NULL. */
const char *findings_loss(const struct findings *findings);

struct totals findings_totals(const struct findings *findings);
bool findings_reach(const struct findings *findings, enum severity severity);

/* Puts the entry's diagnostic and its stack together in `whole`, and returns the diagnostic. */
struct diagnostic *entry_unpack(const struct entry *entry, struct whole_diagnostic *whole);

bool entry_is_unseen(const struct findings *findings, const struct entry *entry);
