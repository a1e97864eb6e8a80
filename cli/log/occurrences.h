/* In which processes, and how often, a finding occurred. */
#pragma once

#include "log/findings.h"

/* New arrays, sorted and without duplicates. */
json_t *occurrence_ranks(const struct entry *entry);
json_t *occurrence_hosts(const struct entry *entry);
json_t *occurrence_commands(const struct entry *entry);

/* Such as "in ranks 0-2, 5 on a, b; repeated 7 times". Adds nothing for one occurrence outside MPI. */
void occurrences_describe(struct text *text, const struct entry *entry);
