/* The words for the operation that makes a NaN or an infinity. */
#pragma once

#include "instrument/twin/findings/problems.h"

void describe_nan(const struct fault_report *report);
