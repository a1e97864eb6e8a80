/* Has the front end write a twin, and the driver build it. */
#pragma once

#include "instrument/twin/twin.h"

/* Fills in the twin for the first launch of `kernel`. If it returns false, it has told the summary why. */
bool twin_build(struct twin *twin, struct kernel *kernel);
