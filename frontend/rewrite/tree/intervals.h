/* The values that an integer expression can have, as far as the text alone shows. */
#pragma once

#include "rewrite/tree/tree.h"

struct interval {
    int64_t least, most;
};

/* False if nothing is known. */
bool interval_of(const struct node *expression, struct interval *interval);

/* `for (int counter = first; counter < limit; counter += step)`, or with <= or ++, in which nothing else assigns the
 * counter and the step is a positive constant. */
struct counted_loop {
    const struct variable *counter;
    struct node *first, *limit, *body;
    bool includes_limit;
    int64_t step;
};

bool is_counted_loop(const struct node *statement, struct counted_loop *loop);
