/* Works out the values that a kernel's terms can take in one launch, and narrows them by what is assumed to hold. */
#pragma once

#include "objects/kernel_body.h"

/* A launch's work sizes, as if it had three dimensions. */
struct work_sizes {
    int64_t dimensions, offset[3], global[3];
    int64_t local[3]; /* 0 where the driver chooses */
};

/* An interval for each variable: a set of work-items, and of iterations of their loops. */
struct domain {
    struct interval of[VARIABLE_COUNT];
};

struct solver {
    const struct term *terms;
    const struct work_sizes *sizes;
    struct slot *slots; /* for each term */
    struct domain domain;
    uint32_t clock, changed_at[VARIABLE_COUNT]; /* so that a term is evaluated again only if it may have changed */
    uint32_t round;                             /* assumptions of earlier rounds are void */
    unsigned probed;                            /* the counters whose loops are being counted */
    int64_t budget;                             /* of evaluations; below zero, answers become vague, but stay true */
};

/* `arguments` has the value of each input, in the order of the terms. Returns false without memory. */
bool solver_open(struct solver *solver, const struct kernel_body *body, const struct work_sizes *sizes,
                 const struct interval *arguments, int64_t budget);
void solver_close(struct solver *solver);

/* Every work-item and every iteration. */
struct domain solver_whole_domain(const struct solver *solver);

/* Forgets all assumptions. */
void solver_restart(struct solver *solver, const struct domain *domain);

/* Every value that the term has in the domain where the assumptions hold, and perhaps more. */
struct interval solver_value(struct solver *solver, term_id id);

/* Assumes that the term lies in the interval, which may shrink the domain. Returns false if it cannot. */
bool solver_assume(struct solver *solver, term_id id, struct interval interval);

/* The variable that the term is, or VARIABLE_UNKNOWN. */
enum launch_variable term_variable(const struct term *term);
