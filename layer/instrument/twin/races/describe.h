/* The words for races between work-items, for barriers that not all reach, and for misused asynchronous copies. */
#pragma once

#include "instrument/twin/findings/problems.h"

void describe_race(const struct fault_report *report);
void describe_copy_not_awaited(const struct fault_report *report);
void describe_differing_copy(const struct fault_report *report);
void describe_missed_barrier(const struct fault_report *report);
void describe_barrier_without_others(const struct fault_report *report);
