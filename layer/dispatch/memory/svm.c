/* Allocating and freeing shared virtual memory, and Intel's unified shared memory, which is the same without maps. */
#include "objects/svm.h"
#include "base/allocate.h"
#include "dispatch/handlers.h"
#include "history/accesses.h"
#include "instrument/memory.h"
#include "report/config/options.h"
#include "validate/api/memory_flags.h"
#include "validate/api/pointer.h"
#include "validate/api/setup.h"
#include "validate/api/svm.h"
#include "validate/sync/unmapped_svm.h"

enum { FEW_POINTERS = 64 };

static void record_allocation(struct call *call, cl_mem_object_type type, cl_mem_flags flags, size_t size,
                              const struct allocation *allocation)
{
    if (!call->result)
        return;
    struct memory *memory = svm_add(call->result, type, flags, size, call->context, call->api, call_site(call));
    instrument_new_memory(memory, allocation);
    watch_unmapped_svm(call, memory);
    call->created = (struct object *)memory;
}

void allocate_svm(struct call *call, cl_svm_mem_flags flags, size_t size, cl_uint alignment)
{
    check_svm_allocation(call, flags, size, alignment);
    struct allocation allocation = {0};
    if (!instrument_create_svm(&allocation, call, flags, size, alignment) && forward(call) == CL_SUCCESS &&
        !call->result)
        call->status = CL_MEM_OBJECT_ALLOCATION_FAILURE; /* the function has no error code of its own */
    explain_svm_allocation(call, flags, alignment);
    instrument_fill_svm(call, flags, size);
    record_allocation(call, MEMORY_SVM, flags, size, &allocation);
}

void allocate_usm(struct call *call, size_t size, cl_uint alignment)
{
    check_usm_allocation(call, size, alignment);
    forward(call);
    record_allocation(call, MEMORY_USM, 0, size, &(struct allocation){0});
}

/* Before the driver is called, which may reuse the address at once. */
static void record_free(struct call *call, struct memory *allocation)
{
    if (allocation && !call->refusal)
        svm_remove(allocation, call_site(call));
}

void free_svm(struct call *call, void *pointer)
{
    struct memory *allocation = check_svm_free(call, pointer, NULL);
    bool is_freed_later = instrument_free_svm(allocation);
    record_free(call, allocation);
    if (!is_freed_later)
        forward(call);
}

void free_usm(struct call *call, void *pointer)
{
    record_free(call, check_svm_free(call, pointer, NULL));
    forward(call);
}

/* The driver first waits for the commands that use the memory. */
void wait_and_free_usm(struct call *call, void *pointer)
{
    struct memory *allocation = svm_find(pointer);
    if (allocation)
        history_forget(allocation);
    free_usm(call, pointer);
}

/* Returns the pointers as the driver knows them, in `few` if they fit, or NULL if none is padded. */
static void **record_frees(struct call *call, void *const *pointers, cl_uint count, void *few[FEW_POINTERS])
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
        record_free(call, allocation);
    }
    return real_pointers;
}

void enqueue_svm_free(struct command *command, cl_uint count, void **pointers, free_callback function)
{
    struct call *call = &command->call;
    /* A function of the application's does the freeing, perhaps of memory that is not OpenCL's. */
    command->hands_over = function;
    command->is_empty = !count;
    bool frees = check_list(call, "svm_pointers", pointers, count, sizeof(void *), LIST_OPTIONAL) && !function;
    command_validate(command);
    for (cl_uint i = 0; frees && i < count; i++)
        check_svm_free(call, pointers[i], command);
    void *few[FEW_POINTERS], **real_pointers = frees ? record_frees(call, pointers, count, few) : NULL;
    struct sent_arguments sent = copy_arguments(call);
    if (real_pointers && count)
        SENT(&sent, POINTERS) = real_pointers;
    forward_with(call, &sent);
    if (real_pointers != few)
        free(real_pointers);
    explain_unsupported(call, "SVM");
}
