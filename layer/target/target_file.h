/* The output of `focal devices --json`, read back as targets. */
#pragma once

#include "target/target.h"

/* What the file lacks is not known, and what the layer has no use for is passed over. */
bool read_target_file(struct targets *list, const char *path, problem_printer *print_problem);
