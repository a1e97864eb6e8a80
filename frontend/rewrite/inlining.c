#include "rewrite/inlining.h"

enum { MOST_INLINED_SITES_ON_CPU = 24, MOST_INLINED_SITES_ON_GPU = 256, MOST_SITES_OF_INLINED_FUNCTION = 15 };

bool is_compact(const struct rewriter *rewriter)
{
    size_t most_sites = rewriter->wishes->is_cpu ? MOST_INLINED_SITES_ON_CPU : MOST_INLINED_SITES_ON_GPU;
    return rewriter->sites.count > most_sites ||
           (rewriter->wishes->copies_barrier_tails && rewriter->kernel->has_barrier);
}

/* Some compilers can use an image, a sampler or an event only where they see where it comes from. */
static bool takes_only_values(const struct function *function)
{
    for (const struct variable *variable = function->variables; variable; variable = variable->next)
        if (variable->parameter >= 0 && !is_value(variable->shape))
            return false;
    return true;
}

/* A GPU's compiler would inline everything. A CPU's stops by itself. */
bool stays_out_of_line(const struct rewriter *rewriter, const struct function *function)
{
    if (rewriter->wishes->is_cpu || !is_compact(rewriter) || function->may_wait || !takes_only_values(function))
        return false;
    size_t count = 0;
    for (size_t i = 0; i < rewriter->sites.count; i++)
        count += rewriter->sites.items[i].function == function->number;
    return count > MOST_SITES_OF_INLINED_FUNCTION;
}
