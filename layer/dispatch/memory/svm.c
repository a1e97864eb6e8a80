/* Allocating and freeing shared virtual memory, and Intel's unified shared memory, which is the same without maps. */
#include "objects/svm.h"
#include "base/allocate.h"
#include "dispatch/areas.h"
#include "dispatch/command.h"
#include "dispatch/extensions.h"
#include "history/accesses.h"
#include "instrument/memory.h"
#include "report/config/options.h"
#include "validate/api/memory_flags.h"
#include "validate/api/pointer.h"
#include "validate/api/setup.h"
#include "validate/api/svm.h"

enum { FEW_POINTERS = 64 };

typedef void(CL_CALLBACK *free_function)(cl_command_queue queue, cl_uint count, void **pointers, void *user_data);

static void *end_allocation(struct call *call, cl_mem_object_type type, cl_mem_flags flags, size_t size,
                            const struct allocation *allocation, cl_int *errcode_ret)
{
    if (call->result)
        instrument_new_memory(svm_add(call->result, type, flags, size, call->context, call->api, call_site(call)),
                              allocation);
    return call_end_create(call, OBJECT_SVM, errcode_ret);
}

/* Gives clSVMAlloc the error code that it lacks. */
static void *allocate_with_status(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment,
                                  cl_int *status)
{
    void *pointer = driver.clSVMAlloc(context, flags, size, alignment);
    *status = pointer ? CL_SUCCESS : CL_MEM_OBJECT_ALLOCATION_FAILURE;
    return pointer;
}

static void *CL_API_CALL svm_alloc(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment)
{
    struct call call = CALL(clSVMAlloc);
    CHECK(&call, context);
    check_svm_allocation(&call, flags, size, alignment);
    struct allocation allocation = {0};
    if (!instrument_create_svm(&allocation, &call, flags, size, alignment))
        FORWARD_CREATE_TO(&call, SINCE(clSVMAlloc), allocate_with_status, context, flags, size, alignment);
    explain_svm_allocation(&call, flags, alignment);
    instrument_fill_svm(&call, flags, size);
    return end_allocation(&call, MEMORY_SVM, flags, size, &allocation, NULL);
}

static void retire(struct call *call, struct memory *allocation)
{
    if (allocation && !call->refusal)
        svm_remove(allocation, call_site(call));
}

static void CL_API_CALL svm_free(cl_context context, void *svm_pointer)
{
    struct call call = CALL(clSVMFree);
    CHECK(&call, context);
    struct memory *allocation = check_svm_free(&call, svm_pointer, NULL);
    bool is_freed_later = instrument_free_svm(allocation);
    retire(&call, allocation);
    if (call_may_proceed(&call, SINCE(clSVMFree)) && !is_freed_later)
        driver.clSVMFree(context, svm_pointer);
    call_end(&call);
}

/* Returns the pointers as the driver knows them, in `few` if they fit, or NULL if none is padded. */
static void **retire_all(struct call *call, void *const *pointers, cl_uint count, void *few[FEW_POINTERS])
{
    void **real_pointers = NULL;
    if (options.features.guard_zones && !call->refusal) {
        real_pointers = count <= FEW_POINTERS ? few : allocate(count, sizeof *pointers);
        if (!real_pointers)
            call_refuse(call, CL_OUT_OF_HOST_MEMORY);
    }
    for (cl_uint i = 0; i < count; i++) {
        struct memory *allocation = svm_find(pointers[i]);
        if (real_pointers)
            real_pointers[i] = allocation ? instrument_enqueue_free_svm(allocation) : pointers[i];
        retire(call, allocation);
    }
    return real_pointers;
}

static cl_int CL_API_CALL enqueue_svm_free(cl_command_queue queue, cl_uint num_svm_pointers, void **svm_pointers,
                                           free_function pfn_free_func, void *user_data, WAIT_PARAMETERS)
{
    struct command command;
    struct call *call = &command.call;
    command_begin(&command, CALL(clEnqueueSVMFree), queue, CL_FALSE, WAIT_ARGUMENTS);
    /* A function of the application's does the freeing, perhaps of memory that is not OpenCL's. */
    command.hands_over = pfn_free_func;
    command.is_empty = !num_svm_pointers;
    bool frees = check_list(call, "svm_pointers", svm_pointers, num_svm_pointers, sizeof(void *), LIST_OPTIONAL) &&
                 !pfn_free_func;
    command_validate(&command);
    for (cl_uint i = 0; frees && i < num_svm_pointers; i++)
        check_svm_free(call, svm_pointers[i], &command);
    void *few[FEW_POINTERS], **real_pointers = frees ? retire_all(call, svm_pointers, num_svm_pointers, few) : NULL;
    svm_pointers = real_pointers && num_svm_pointers ? real_pointers : svm_pointers;
    FORWARD(call, clEnqueueSVMFree, queue, num_svm_pointers, svm_pointers, pfn_free_func, user_data, num_waits, waits,
            command.event);
    if (real_pointers != few)
        free(real_pointers);
    explain_unsupported(call, "SVM");
    return command_record(&command);
}

static void *CL_API_CALL wrap_clHostMemAllocINTEL(cl_context context, const cl_properties *properties, size_t size,
                                                  cl_uint alignment, cl_int *errcode_ret)
{
    struct call call = CALL(clHostMemAllocINTEL);
    CHECK(&call, context);
    check_usm_allocation(&call, NULL, size, alignment);
    FORWARD_CREATE_EXTENSION(&call, clHostMemAllocINTEL, context, properties, size, alignment);
    return end_allocation(&call, MEMORY_USM, 0, size, &(struct allocation){0}, errcode_ret);
}

#define ALLOCATE_FOR_DEVICE(function)                                                                                  \
    static void *CL_API_CALL wrap_##function(cl_context context, cl_device_id device, const cl_properties *properties, \
                                             size_t size, cl_uint alignment, cl_int *errcode_ret)                      \
    {                                                                                                                  \
        struct call call = CALL(function);                                                                             \
        CHECK(&call, context);                                                                                         \
        check_usm_allocation(&call, device, size, alignment);                                                          \
        FORWARD_CREATE_EXTENSION(&call, function, context, device, properties, size, alignment);                       \
        return end_allocation(&call, MEMORY_USM, 0, size, &(struct allocation){0}, errcode_ret);                       \
    }

ALLOCATE_FOR_DEVICE(clDeviceMemAllocINTEL)
ALLOCATE_FOR_DEVICE(clSharedMemAllocINTEL)

static cl_int CL_API_CALL wrap_clMemFreeINTEL(cl_context context, void *ptr)
{
    struct call call = CALL(clMemFreeINTEL);
    CHECK(&call, context);
    retire(&call, check_svm_free(&call, ptr, NULL));
    FORWARD_EXTENSION(&call, clMemFreeINTEL, context, ptr);
    return call_end(&call);
}

static cl_int CL_API_CALL wrap_clMemBlockingFreeINTEL(cl_context context, void *ptr)
{
    struct call call = CALL(clMemBlockingFreeINTEL);
    CHECK(&call, context);
    /* It waits for the commands that use the memory. */
    struct memory *allocation = svm_find(ptr);
    if (allocation)
        history_forget(allocation);
    retire(&call, check_svm_free(&call, ptr, NULL));
    FORWARD_EXTENSION(&call, clMemBlockingFreeINTEL, context, ptr);
    return call_end(&call);
}

void install_svm(cl_icd_dispatch *table)
{
    table->clSVMAlloc = svm_alloc;
    table->clSVMFree = svm_free;
    table->clEnqueueSVMFree = enqueue_svm_free;
    WRAP(clHostMemAllocINTEL);
    WRAP(clDeviceMemAllocINTEL);
    WRAP(clSharedMemAllocINTEL);
    WRAP(clMemFreeINTEL);
    WRAP(clMemBlockingFreeINTEL);
}
