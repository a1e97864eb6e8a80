/* Remembers what clSetKernelExecInfo has told a kernel, so that its twin can be told the same. */
#pragma once

#include "objects/kernel.h"

struct exec_info {
    struct exec_info *next;
    cl_kernel_exec_info name;
    size_t size;
    _Alignas(void *) unsigned char value[];
};

/* After the driver has accepted it. */
void exec_info_record(struct kernel *kernel, cl_kernel_exec_info name, size_t size, const void *value);
void exec_info_copy(struct kernel *clone, const struct kernel *original);

/* The latest value of each name. */
const struct exec_info *exec_info_first(const struct kernel *kernel);

/* Rises with each change; 0 if there has been none. */
unsigned exec_info_version(const struct kernel *kernel);
