/* What the compiler must not see while it compiles the scenarios. */
#include "kernels.h"

cl_double defined_elsewhere[4] = {1, 2, 3, 4};

void *choose(bool first, void *if_first, void *otherwise)
{
    return first ? if_first : otherwise;
}
