/* Makes terms. Equal terms are one term, and what is constant is folded. */
#pragma once

#include "memory.h"
#include "objects/kernel_body.h"

#define ULONG_TYPE ((struct integer_type){64, false})

struct terms {
    LIST(struct term) all;
    term_id *table; /* by hash; 0 for a free place */
    size_t table_size;
    unsigned open_loops; /* around the code that is being described */

    LIST(struct replacement) replacements; /* by term */
    unsigned substitution, replaced_counter;
};

void terms_open(struct terms *terms);
void terms_close(struct terms *terms);

static inline struct term term_at(const struct terms *terms, term_id id)
{
    return terms->all.items[id];
}

bool term_is_constant(const struct terms *terms, term_id id, int64_t *value);

/* Whether it is this operation. */
bool term_applies(const struct terms *terms, term_id id, enum operation operation);

term_id term_constant(struct terms *terms, int64_t value);

/* Each is a new value, which may differ between the iterations of the open loops. */
term_id term_unknown(struct terms *terms, struct integer_type type);

/* An argument, a work-item function or a counter. */
term_id term_leaf(struct terms *terms, enum term_kind kind, struct integer_type type, unsigned index, int64_t value);

term_id term_iterations(struct terms *terms, unsigned loop, term_id goes_on);
term_id term_operation(struct terms *terms, enum operation operation, struct integer_type type, term_id a, term_id b);
term_id term_convert(struct terms *terms, struct integer_type type, term_id a);
term_id term_is_not_zero(struct terms *terms, term_id a);

/* These take truth values. */
term_id term_not(struct terms *terms, term_id a);
term_id term_and(struct terms *terms, term_id a, term_id b);
term_id term_or(struct terms *terms, term_id a, term_id b);
term_id term_select(struct terms *terms, term_id test, term_id a, term_id b);

/* Two conditions that grew by term_and() from a common one: returns that, and leaves in each what was added to it. */
term_id split_conditions(struct terms *terms, term_id *a, term_id *b);

/* A substitution replaces chosen terms, all of which depend on the counter of one loop. */
void substitution_begin(struct terms *terms, unsigned loop);
void substitution_add(struct terms *terms, term_id old, term_id new);
term_id substitute(struct terms *terms, term_id id);
