/* Passes changes to programs and kernels on to their twins. */
#include "instrument/kernels.h"

#include "instrument/twin/exec_info.h"
#include "instrument/twin/twin.h"
#include "report/config/options.h"

void instrument_new_build(struct program *program)
{
    twins_forget(program);
}

void instrument_exec_info(struct kernel *kernel, cl_kernel_exec_info name, size_t size, const void *value)
{
    if (kernel && options.features.kernel_twins)
        exec_info_record(kernel, name, size, value);
}

void instrument_clone(struct kernel *clone, const struct kernel *original)
{
    if (clone)
        exec_info_copy(clone, original);
}
