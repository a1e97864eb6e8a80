/* Creates a twin's kernel objects, and repeats on them what the application has set on its own. */
#include "instrument/twin/twin_kernel.h"

#include "base/allocate.h"
#include "driver/driver.h"
#include "instrument/hidden_references.h"
#include "instrument/twin/exec_info.h"
#include "objects/attachment.h"

#include <string.h>

struct idle_kernel {
    struct attachment attachment;
    _Atomic(struct twin_kernel *) kernel;
};

static void release_table(struct twin_kernel *kernel)
{
    if (kernel->table) {
        driver.clReleaseMemObject(kernel->table);
        hidden_references_add(&kernel->twin->context->object, -1);
    }
    free(kernel->table_words);
}

static void destroy(struct twin_kernel *kernel)
{
    if (!kernel)
        return;
    if (kernel->handle)
        driver.clReleaseKernel(kernel->handle);
    release_table(kernel);
    twin_drop(kernel->twin);
    free(kernel);
}

static void dispose(struct attachment *attachment, struct object *original)
{
    (void)original;
    destroy(atomic_exchange(&((struct idle_kernel *)attachment)->kernel, NULL));
}

static const struct attachment_kind kind = {sizeof(struct idle_kernel), dispose};

struct twin_kernel *twin_kernel_take(struct kernel *original, struct twin *twin)
{
    struct idle_kernel *idle = attachment_get(&original->object, &kind);
    struct twin_kernel *kernel = idle ? atomic_exchange(&idle->kernel, NULL) : NULL;
    if (kernel && kernel->twin == twin)
        return kernel;
    destroy(kernel); /* it was of another twin */
    kernel = idle ? allocate(1, sizeof *kernel) : NULL;
    if (!kernel)
        return NULL;
    kernel->twin = twin_hold(twin);
    kernel->handle =
        driver.clCreateKernel(twin->program, twin_string_at(twin, twin->description.header->kernel_name), NULL);
    if (kernel->handle)
        return kernel;
    destroy(kernel);
    return NULL;
}

void twin_kernel_put_back(struct kernel *original, struct twin_kernel *kernel)
{
    struct idle_kernel *idle = attachment_find(&original->object, &kind);
    destroy(atomic_exchange(&idle->kernel, kernel));
}

static cl_int copy_bytes(cl_kernel handle, struct kernel *original, cl_uint index)
{
    size_t size = LOAD(original->arguments[index].size);
    cl_ulong16 usual;
    void *value = size <= sizeof usual ? &usual : allocate(size, 1);
    cl_int status = value && kernel_load_value(original, index, 0, size, value)
                        ? driver.clSetKernelArg(handle, index, size, value)
                        : CL_INVALID_ARG_VALUE;
    if (value != &usual)
        free(value);
    return status;
}

static void *find_extension(const struct twin_kernel *kernel, const char *name)
{
    return driver.clGetExtensionFunctionAddressForPlatform(LOAD(kernel->twin->context->platform->object.handle), name);
}

static cl_int copy_pointer(const struct twin_kernel *kernel, cl_uint index, uint64_t address, const char *function)
{
    __typeof__(driver.clSetKernelArgSVMPointer) set = driver.clSetKernelArgSVMPointer;
    if (function)
        set = (__typeof__(set))find_extension(kernel, function);
    return set ? set(kernel->handle, index, (const void *)(uintptr_t)address) : CL_INVALID_OPERATION;
}

static cl_int copy_device_address(const struct twin_kernel *kernel, cl_uint index, cl_ulong address)
{
    cl_int(CL_API_CALL * set)(cl_kernel, cl_uint, cl_ulong) =
        (__typeof__(set))find_extension(kernel, "clSetKernelArgDevicePointerEXT");
    return set ? set(kernel->handle, index, address) : CL_INVALID_OPERATION;
}

static cl_int copy_argument(const struct twin_kernel *kernel, struct kernel *original, cl_uint index)
{
    const struct argument *argument = &original->arguments[index];
    switch (LOAD(argument->form)) {
    case FORM_BYTES:
        return copy_bytes(kernel->handle, original, index);
    case FORM_NULL:
        return driver.clSetKernelArg(kernel->handle, index, LOAD(argument->size), NULL);
    case FORM_SVM_POINTER:
        return copy_pointer(kernel, index, LOAD(argument->small_value), NULL);
    case FORM_USM_POINTER:
        return copy_pointer(kernel, index, LOAD(argument->small_value), "clSetKernelArgMemPointerINTEL");
    case FORM_ARM_SVM_POINTER:
        return copy_pointer(kernel, index, LOAD(argument->small_value), "clSetKernelArgSVMPointerARM");
    case FORM_DEVICE_ADDRESS:
        return copy_device_address(kernel, index, LOAD(argument->small_value));
    default:
        return CL_INVALID_ARG_VALUE;
    }
}

cl_int twin_kernel_copy_arguments(struct twin_kernel *kernel, struct kernel *original)
{
    cl_int status = CL_SUCCESS;
    for (cl_uint i = 0; status == CL_SUCCESS && i < original->signature->count; i++)
        status = copy_argument(kernel, original, i);
    unsigned version = exec_info_version(original);
    if (version == kernel->exec_info_version)
        return status;
    for (const struct exec_info *info = exec_info_first(original); status == CL_SUCCESS && info; info = info->next)
        status = driver.clSetKernelExecInfo(kernel->handle, info->name, info->size, info->value);
    if (status == CL_SUCCESS)
        kernel->exec_info_version = version;
    return status;
}

cl_int twin_kernel_set_table(struct twin_kernel *kernel, cl_ulong *words, size_t length)
{
    size_t size = length * sizeof *words;
    if (kernel->table && length == kernel->table_length && memcmp(words, kernel->table_words, size) == 0) {
        free(words);
        return CL_SUCCESS;
    }
    release_table(kernel);
    struct object *context = &kernel->twin->context->object;
    cl_int status = CL_SUCCESS;
    kernel->table =
        driver.clCreateBuffer(LOAD(context->handle), CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, size, words, &status);
    kernel->table_words = words;
    kernel->table_length = length;
    hidden_references_add(context, kernel->table != NULL);
    return status;
}
