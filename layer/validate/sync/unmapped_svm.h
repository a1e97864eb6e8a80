/* Level full: writes by the host to coarse-grained SVM that is not mapped. */
#pragma once

#include "call/command.h"

/* For a new allocation of any kind, which may be NULL. */
void watch_unmapped_svm(struct call *call, struct memory *allocation);

/* Before a command goes to the driver. */
void check_unmapped_svm(struct command *command);

/* Before the allocation is freed. */
void check_freed_unmapped_svm(struct call *call, struct memory *allocation);

/* From now on it may change without a command on record. */
void unwatch_svm(struct memory *allocation);

/* Kernels may reach the allocations behind these pointers without having them as arguments. */
void unwatch_indirect_svm(void *const *pointers, size_t count);
