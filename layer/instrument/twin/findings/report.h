/* Makes a finding of a fault that a twin has recorded. */
#pragma once

#include "instrument/twin/faults.h"
#include "instrument/twin/launch.h"

void twin_report_fault(const struct twin_launch *launch, const struct twin_fault *fault);
