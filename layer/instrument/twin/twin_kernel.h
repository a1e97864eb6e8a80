/* A kernel object of a twin. Each of the application's kernels keeps one, and a launch takes it while it sets the
 * arguments, so that threads may launch the same kernel at once. */
#pragma once

#include "instrument/twin/twin.h"

struct twin_kernel {
    struct twin *twin; /* held */
    cl_kernel handle;
    unsigned exec_info_version;

    /* The last TWIN_INPUT_TABLE. It never changes, so launches share it for as long as it is right. */
    cl_mem table;
    cl_ulong *table_words;
    size_t table_length;
};

/* NULL if the driver cannot create one. */
struct twin_kernel *twin_kernel_take(struct kernel *original, struct twin *twin);
void twin_kernel_put_back(struct kernel *original, struct twin_kernel *kernel);

/* Gives it the original's arguments and execution information. */
cl_int twin_kernel_copy_arguments(struct twin_kernel *kernel, struct kernel *original);

/* Makes `table` a buffer with these words. Takes them. */
cl_int twin_kernel_set_table(struct twin_kernel *kernel, cl_ulong *words, size_t length);
