#include "state/doubt.h"

#include "base/allocate.h"
#include "base/relaxed.h"

static atomic_uint doubted;

void doubt_add(unsigned doubts)
{
    if (~LOAD(doubted) & doubts)
        doubted |= doubts;
}

bool in_doubt(unsigned doubts)
{
    return (LOAD(doubted) & doubts) || memory_ran_out();
}
