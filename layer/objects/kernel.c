#include "objects/kernel.h"

#include "base/allocate.h"
#include "report/config/options.h"

static struct kernel *add(cl_kernel handle, struct signature *signature, const char *api, const struct site *site)
{
    struct argument *arguments = signature ? allocate(signature->count, sizeof *arguments) : NULL;
    struct kernel *kernel =
        arguments ? object_add(OBJECT_KERNEL, handle, &signature->program->object, api, site) : NULL;
    if (!kernel) {
        free(arguments);
        return NULL;
    }
    kernel->signature = signature;
    kernel->arguments = arguments;
    if (options.features.guard_zones)
        kernel->turns = allocate(signature->count, sizeof *kernel->turns);
    signature->program->kernel_count++;
    return kernel;
}

struct kernel *kernel_add(cl_kernel handle, struct program *program, const char *api, const struct site *site)
{
    return add(handle, signature_learn(program, handle), api, site);
}

struct kernel *kernel_add_clone(cl_kernel handle, const struct kernel *original, const char *api,
                                const struct site *site)
{
    struct kernel *clone = add(handle, original->signature, api, site);
    for (cl_uint i = 0; clone && i < clone->signature->count; i++) {
        const struct argument *argument = &original->arguments[i];
        argument_set(&clone->arguments[i], LOAD(argument->object), LOAD(argument->amount), LOAD(argument->site));
        STORE(clone->arguments[i].state, LOAD(argument->state));
    }
    return clone;
}

void kernel_dispose(struct object *object)
{
    struct kernel *kernel = (struct kernel *)object;
    for (cl_uint i = 0; i < kernel->signature->count; i++)
        object_drop(LOAD(kernel->arguments[i].object));
    kernel->signature->program->kernel_count--;
    free(kernel->arguments);
    free(kernel->turns);
}

enum use parameter_use(const struct parameter *parameter, const struct memory *memory)
{
    bool only_reads = parameter->kind == PARAMETER_CONSTANT || (memory->flags & CL_MEM_READ_ONLY) ||
                      (parameter->kind == PARAMETER_GLOBAL && (parameter->qualifiers & CL_KERNEL_ARG_TYPE_CONST)) ||
                      (parameter->kind == PARAMETER_IMAGE && parameter->access == CL_KERNEL_ARG_ACCESS_READ_ONLY);
    return only_reads ? USE_READ : USE_MAYBE_WRITE;
}
