/* Has the driver confirm the layout of a struct, which the front end has worked out for another target. */
#pragma once

#include "objects/signature.h"

/* For the type of a parameter, or what it points at. It takes as long as a build, so call it only before a finding. */
bool driver_confirms_layout(const struct signature *signature, cl_uint index);
