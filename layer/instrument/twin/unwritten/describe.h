/* The words for the use of a value that nothing has written. */
#pragma once

#include "instrument/twin/findings/problems.h"

void describe_unwritten(const struct fault_report *report);
