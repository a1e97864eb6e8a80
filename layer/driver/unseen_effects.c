/* Collects what may have happened out of the layer's sight. */
#include "driver/unseen_effects.h"

#include "base/allocate.h"
#include "base/relaxed.h"

static atomic_uint doubted;

void unseen_effects_add(unsigned effects)
{
    if (~LOAD(doubted) & effects)
        doubted |= effects;
}

bool may_have_unseen(unsigned effects)
{
    return (LOAD(doubted) & effects) || memory_ran_out();
}
