/* The commands on SVM and USM. */
#include "dispatch/handlers.h"
#include "report/config/options.h"
#include "validate/api/memory_flags.h"
#include "validate/api/pointer.h"
#include "validate/api/setup.h"
#include "validate/api/svm.h"
#include "validate/sync/map.h"

static cl_int submit(struct command *command)
{
    command_submit(command);
    explain_unsupported(&command->call, "SVM");
    return command->call.status;
}

void enqueue_svm_copy(struct command *command, void *destination, const void *source, size_t size)
{
    command->kind = COMMAND_COPY;
    command_uses_pointer(command, "src_ptr", source, box_of_range(0, size), USE_READ);
    command_uses_pointer(command, "dst_ptr", destination, box_of_range(0, size), USE_WRITE);
    submit(command);
}

void enqueue_svm_fill(struct command *command, void *pointer, const void *pattern, size_t pattern_size, size_t size)
{
    command_uses_svm(command, pointer, size, USE_WRITE);
    check_fill_pattern(&command->call, pattern, pattern_size, (uintptr_t)pointer, size);
    submit(command);
}

void enqueue_svm_map(struct command *command, cl_map_flags flags, void *pointer, size_t size)
{
    struct memory *allocation = command_uses_svm(command, pointer, size, command_maps(command, flags));
    if (submit(command) == CL_SUCCESS && allocation)
        record_mapping(command, pointer, box_of_range(0, size));
}

void enqueue_svm_unmap(struct command *command, void *pointer)
{
    struct mapping mapping;
    struct memory *allocation = check_svm_pointer(&command->call, pointer);
    bool was_mapped = command_unmaps(command, allocation, pointer, &mapping);
    if (submit(command) != CL_SUCCESS && was_mapped)
        mapping_add(allocation, &mapping);
}

void enqueue_svm_migrate(struct command *command, cl_uint count, const void **pointers, const size_t *sizes,
                         cl_mem_migration_flags flags)
{
    struct call *call = &command->call;
    bool are_readable = check_list(call, "svm_pointers", pointers, count, sizeof(void *), LIST_REQUIRED) &&
                        (!sizes || check_array(call, "sizes", sizes, count, sizeof *sizes));
    for (cl_uint i = 0; are_readable && i < count; i++)
        check_svm_range(call, pointers[i], sizes ? sizes[i] : 0);
    check_migration_flags(call, flags);
    command_validate(command);
    struct sent_arguments sent = copy_arguments(call);
    if (options.features.guard_zones) /* or the guard zones might be discarded too */
        SENT(&sent, MIGRATION_FLAGS) &= ~(cl_mem_migration_flags)CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED;
    forward_with(call, &sent);
    explain_unsupported(call, "SVM");
}

void enqueue_usm_set(struct command *command, void *pointer, size_t size)
{
    command_uses_svm(command, pointer, size, USE_WRITE);
    submit(command);
}

/* Advice or a migration, neither of which touches the contents. */
void enqueue_usm_hint(struct command *command, const void *pointer, size_t size)
{
    check_svm_range(&command->call, pointer, size);
    submit(command);
}
