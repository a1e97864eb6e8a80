#include "state/doubt.h"

#include "base/allocate.h"
#include "base/relaxed.h"

static atomic_uint doubted;

void doubt_add(unsigned doubts)
{
    if (~LOAD(doubted) & doubts)
        doubted |= doubts;
}

bool in_doubt(enum doubt doubt)
{
    return (LOAD(doubted) & doubt) || memory_ran_out();
}
