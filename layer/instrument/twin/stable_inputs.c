/* Finds the buffers that a launch only reads, and of which every byte is written. */
#include "instrument/twin/stable_inputs.h"

#include "instrument/twin/unwritten/shadow.h"
#include "objects/kernel_body.h"
#include "source/twin_contract.h"

static bool is_only_read(const struct kernel *kernel, cl_uint index)
{
    const struct parameter *parameter = &kernel->signature->entries[index].parameter;
    const struct kernel_body *body = signature_body(kernel->signature);
    if (parameter->kind != PARAMETER_GLOBAL)
        return parameter->kind == PARAMETER_CONSTANT;
    unsigned use = body ? body_objects(body)[index].use : OBJECT_ESCAPES;
    return !(use & OBJECT_IS_WRITTEN) &&
           (!(use & OBJECT_ESCAPES) || (parameter->qualifiers & CL_KERNEL_ARG_TYPE_CONST));
}

static bool may_be_written(const struct kernel *kernel, const struct memory *root)
{
    for (cl_uint i = 0; i < kernel->signature->count; i++) {
        const struct memory *memory = argument_memory(&kernel->arguments[i]);
        if (memory && memory->root == root && !is_only_read(kernel, i))
            return true;
    }
    return false;
}

uint64_t find_stable_inputs(const struct kernel *kernel)
{
    uint64_t stable = 0;
    for (cl_uint i = 0; i < kernel->signature->count && i < TWIN_MOST_STABLE_INPUTS; i++) {
        const struct memory *memory = argument_memory(&kernel->arguments[i]);
        if (is_only_read(kernel, i) &&
            (!memory || !(has_unwritten_bytes(memory->root) || may_be_written(kernel, memory->root))))
            stable |= UINT64_C(1) << i;
    }
    return stable;
}
