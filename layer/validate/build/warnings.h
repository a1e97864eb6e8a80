/* Reports what the front end has found in the source of a program that builds. */
#pragma once

#include "call/call.h"
#include "objects/program.h"

/* After a build or a compilation has succeeded, in this run or an earlier one. `program` may be NULL. */
void report_source_warnings(struct call *call, struct program *program);
