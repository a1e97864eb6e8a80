/* Races that a user event may yet prevent: until it is set, the host can still order the commands behind it. */
#pragma once

#include "call/call.h"
#include "validate/sync/race_report.h"

void defer_race(const struct race *race);

/* The user event is about to be set. */
void check_races_behind(struct call *call, struct stamp user_event, bool is_cancelled);
