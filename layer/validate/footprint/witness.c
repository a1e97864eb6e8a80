/* Searches for a witness by halving the domain, and dropping the halves in which the access cannot be as asked. */
#include "validate/footprint/witness.h"

enum {
    MAX_STEPS = 160,
    MAX_STEPS_WITH_UNKNOWNS = 4, /* halving seldom helps where values come from memory */
};

struct search {
    struct solver *solver;
    const struct body_access *access;
    struct interval offsets;
    enum preference preference;
    unsigned variables;
    int steps_left;
    struct witness *witness;
};

/* Runs the access's terms for one work-item and iteration, assuming nothing. */
static bool try_corner(struct search *search, const struct domain *domain, enum preference corner)
{
    struct domain point;
    for (int i = 0; i < VARIABLE_COUNT; i++) {
        bool is_high = corner == PREFER_HIGH && (search->variables >> i & 1);
        point.of[i] = interval_of(is_high ? domain->of[i].high : domain->of[i].low);
    }
    solver_restart(search->solver, &point);
    if (!interval_is(solver_value(search->solver, search->access->condition), true))
        return false;
    struct interval offset = solver_value(search->solver, search->access->offset);
    bool takes_any = interval_covers(search->offsets, interval_of_type(LONG_TYPE));
    if (!takes_any && !(interval_is_single(offset) && interval_covers(search->offsets, offset)))
        return false;
    const struct interval *id = &point.of[VARIABLE_ID];
    *search->witness =
        (struct witness){search->access, offset.low, interval_is_single(offset), {id[0].low, id[1].low, id[2].low}};
    return true;
}

/* Ids come first, and then loops from the outside in, since the limits of a loop depend on what is around it. */
static int variable_to_halve(const struct search *search, const struct domain *domain)
{
    int chosen = VARIABLE_UNKNOWN;
    int64_t widest = 0;
    for (int i = VARIABLE_ID; i < VARIABLE_COUNT && !(widest && i >= VARIABLE_COUNTER); i++) {
        int64_t width = domain->of[i].high - domain->of[i].low;
        if ((search->variables >> i & 1) && width > widest) {
            chosen = i;
            widest = width;
        }
    }
    return chosen;
}

static enum answer search_in(struct search *search, struct domain domain)
{
    struct solver *solver = search->solver;
    if (search->steps_left-- <= 0 || solver->budget < 0)
        return ANSWER_UNSURE;
    solver_restart(solver, &domain);
    if (!solver_assume(solver, search->access->condition, interval_of(true)) ||
        !solver_assume(solver, search->access->offset, search->offsets))
        return ANSWER_NEVER;
    domain = solver->domain;
    if (try_corner(search, &domain, search->preference) || try_corner(search, &domain, !search->preference))
        return ANSWER_CERTAINLY;

    int variable = variable_to_halve(search, &domain);
    if (variable == VARIABLE_UNKNOWN)
        return ANSWER_UNSURE;
    struct interval whole = domain.of[variable];
    int64_t middle = whole.low + (whole.high - whole.low) / 2;
    struct interval halves[2] = {{whole.low, middle}, {middle + 1, whole.high}};
    domain.of[variable] = halves[search->preference];
    enum answer first = search_in(search, domain);
    if (first == ANSWER_CERTAINLY)
        return first;
    domain.of[variable] = halves[!search->preference];
    enum answer second = search_in(search, domain);
    return second == ANSWER_NEVER ? first : second;
}

enum answer find_witness(struct solver *solver, const struct body_access *access, struct interval offsets,
                         enum preference preference, struct witness *witness)
{
    unsigned variables = solver->terms[access->condition].variables | solver->terms[access->offset].variables;
    int steps = variables >> VARIABLE_UNKNOWN & 1 ? MAX_STEPS_WITH_UNKNOWNS : MAX_STEPS;
    struct search search = {solver, access, offsets, preference, variables, steps, witness};
    return interval_is_empty(offsets) ? ANSWER_NEVER : search_in(&search, solver_whole_domain(solver));
}
