/* Level full: writes by the host to coarse-grained SVM that is not mapped. */
#pragma once

#include "call/command.h"

/* For a new allocation of any kind, which may be NULL. */
void watch_unmapped_svm(struct call *call, struct memory *allocation);

/* Before a command goes to the driver. */
void check_unmapped_svm(struct command *command);

/* Before the allocation is freed. */
void check_freed_unmapped_svm(struct call *call, struct memory *allocation);
