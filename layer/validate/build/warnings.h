/* Reports what the front end has found in the source of a program that builds. */
#pragma once

#include "call/call.h"
#include "objects/program.h"

/* Once the program has its translations. Each warning is made only once. `program` may be NULL. */
void report_source_warnings(struct call *call, struct program *program);
