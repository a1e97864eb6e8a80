/* Records of kernels and of their arguments. */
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
        kernel->argument_threads = allocate(signature->count, sizeof *kernel->argument_threads);
    signature->program->kernel_count++;
    return kernel;
}

struct kernel *kernel_add(cl_kernel handle, struct program *program, const char *api, const struct site *site)
{
    return add(handle, signature_learn(program, handle), api, site);
}

static bool has_value(enum argument_form form)
{
    return form != FORM_UNKNOWN && form != FORM_NULL;
}

static void copy_value(struct kernel *clone, struct kernel *original, cl_uint index)
{
    const struct argument *argument = &original->arguments[index];
    enum argument_form form = LOAD(argument->form);
    size_t size = LOAD(argument->size);
    void *value = has_value(form) ? allocate(1, size) : NULL;
    if (form == FORM_NULL || (value && kernel_load_value(original, index, 0, size, value)))
        kernel_store_value(clone, index, form, value, size);
    free(value);
}

struct kernel *kernel_add_clone(cl_kernel handle, struct kernel *original, const char *api, const struct site *site)
{
    struct kernel *clone = add(handle, original->signature, api, site);
    for (cl_uint i = 0; clone && i < clone->signature->count; i++) {
        const struct argument *argument = &original->arguments[i];
        argument_set(&clone->arguments[i], LOAD(argument->object), LOAD(argument->amount), LOAD(argument->site));
        STORE(clone->arguments[i].state, LOAD(argument->state));
        copy_value(clone, original, i);
    }
    return clone;
}

void kernel_dispose(struct object *object)
{
    struct kernel *kernel = (struct kernel *)object;
    for (cl_uint i = 0; i < kernel->signature->count; i++) {
        object_drop(LOAD(kernel->arguments[i].object));
        free(kernel->arguments[i].large_value);
    }
    kernel->signature->program->kernel_count--;
    free(kernel->arguments);
    free(kernel->argument_threads);
    footprint_drop(kernel->last_footprint);
}

void kernel_store_unusual_value(struct kernel *kernel, cl_uint index, enum argument_form form, const void *value,
                                size_t size)
{
    struct argument *argument = &kernel->arguments[index];
    uint64_t small = 0;
    unsigned char *large = NULL;
    if (!value)
        form = form == FORM_BYTES ? FORM_NULL : form;
    else if (size <= sizeof small)
        memcpy(&small, value, size);
    else if (!(large = duplicate(value, size)))
        form = FORM_UNKNOWN;

    lock_acquire(&kernel->object.lock);
    unsigned char *replaced = argument->large_value;
    argument->large_value = large;
    STORE(argument->small_value, small);
    STORE(argument->size, size);
    STORE(argument->form, form);
    lock_release(&kernel->object.lock);
    free(replaced);
}

bool kernel_load_value(struct kernel *kernel, cl_uint index, size_t offset, size_t size, void *destination)
{
    const struct argument *argument = &kernel->arguments[index];
    enum argument_form form = LOAD(argument->form);
    uint64_t small = LOAD(argument->small_value);
    size_t end = size_add(offset, size), stored = LOAD(argument->size);
    if (!has_value(form) || end > stored)
        return false;
    if (stored <= sizeof small) {
        memcpy(destination, (const char *)&small + offset, size);
        return true;
    }
    lock_acquire(&kernel->object.lock);
    bool is_known = argument->large_value && LOAD(argument->size) == stored;
    if (is_known)
        memcpy(destination, argument->large_value + offset, size);
    lock_release(&kernel->object.lock);
    return is_known;
}

enum use parameter_use(const struct parameter *parameter, const struct memory *memory)
{
    bool only_reads = parameter->kind == PARAMETER_CONSTANT || (memory->flags & CL_MEM_READ_ONLY) ||
                      (parameter->kind == PARAMETER_GLOBAL && (parameter->qualifiers & CL_KERNEL_ARG_TYPE_CONST)) ||
                      (parameter->kind == PARAMETER_IMAGE && parameter->access == CL_KERNEL_ARG_ACCESS_READ_ONLY);
    return only_reads ? USE_READ : USE_MAYBE_WRITE;
}

struct memory *kernel_reached_memory(const struct kernel *kernel, cl_uint index)
{
    struct memory *memory = argument_memory(&kernel->arguments[index]);
    if (!memory || memory->type != CL_MEM_OBJECT_BUFFER || !object_exists(&memory->object) ||
        memory->root->object.kind != OBJECT_SVM)
        return memory;
    for (cl_uint i = 0; i < kernel->signature->count; i++) {
        const struct memory *other = argument_memory(&kernel->arguments[i]);
        if (other && other != memory && other->root == memory->root)
            return memory->root;
    }
    return memory;
}
