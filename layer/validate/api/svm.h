/* Pointers that must lie in an SVM or USM allocation. Each check returns that allocation, if it is known. */
#pragma once

#include "call/command.h"

/* Whether a command may be given a pointer that is in no allocation. If so, any host memory may change from now on. */
bool admit_system_pointer(const struct call *call, const void *pointer);

struct memory *check_svm_pointer(struct call *call, const void *pointer);
void explain_svm_pointers(struct call *call, void *const *pointers, size_t count);
struct memory *check_svm_range(struct call *call, const void *pointer, size_t size);
struct memory *command_uses_svm(struct command *command, const void *pointer, size_t size, enum use use);

/* Before the host frees it, or else the command. */
struct memory *check_svm_free(struct call *call, const void *pointer, const struct command *command);

void check_usm_allocation(struct call *call, size_t size, cl_uint alignment);
