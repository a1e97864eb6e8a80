/* Finds threads that set arguments of one kernel without a lock between them. */
#include "validate/launch/shared_kernel.h"

#include "base/hash.h"
#include "base/thread.h"
#include "call/finding.h"
#include "validate/api/handle.h"
#include "validate/launch/argument.h"

void report_concurrent_setter(struct call *call, const struct kernel *kernel)
{
    struct finding *finding = finding_open_for_kernel(call, RULE_SYNC_CONCURRENT_ARGUMENTS, kernel->signature->name);
    finding_message(finding, "%s is called on kernel '%s' while another thread is setting an argument of it", call->api,
                    kernel->signature->name);
    relate_object(finding, &kernel->object);
    finding_close(finding);
}

void record_setter(struct kernel *kernel, cl_uint index, const void *value, size_t size)
{
    unsigned thread = thread_number();
    uint64_t hash = value ? hash_bytes(value, size, 0) : size;
    lock_acquire(&kernel->object.lock);
    struct argument_threads *threads = &kernel->argument_threads[index];
    if (threads->replaced_thread == thread)
        threads->replaced_thread = 0;
    if (threads->setter && threads->setter != thread && !threads->is_used) {
        threads->replaced_thread = threads->setter;
        threads->replaced_value = threads->value;
        threads->replaced_site = LOAD(kernel->arguments[index].site);
        threads->replacer_has_launched = false;
    }
    threads->setter = thread;
    threads->value = hash;
    threads->is_used = false;
    lock_release(&kernel->object.lock);
}

void check_replaced_arguments(struct call *call, struct kernel *kernel)
{
    unsigned thread = thread_number();
    cl_uint count = kernel->signature->count, replaced = count;
    const struct site *own_site = NULL;
    lock_acquire(&kernel->object.lock);
    for (cl_uint i = 0; i < count; i++) {
        struct argument_threads *threads = &kernel->argument_threads[i];
        if (threads->replaced_thread == thread && threads->replacer_has_launched &&
            threads->value != threads->replaced_value) {
            replaced = i;
            own_site = threads->replaced_site;
        }
        threads->replaced_thread = threads->replaced_thread == thread ? 0 : threads->replaced_thread;
        threads->replacer_has_launched |= threads->setter == thread;
        threads->is_used = true;
    }
    lock_release(&kernel->object.lock);
    if (replaced == count)
        return;
    struct finding *finding =
        finding_about_parameter(call, RULE_SYNC_ARGUMENT_REPLACED, &kernel->signature->entries[replaced].parameter);
    finding_message(finding,
                    " is launched with the value of another thread, which replaced this thread's before it was used");
    finding_related(finding, own_site, "this thread set it here");
    finding_related(finding, LOAD(kernel->arguments[replaced].site), "the other thread replaced it here");
    finding_close(finding);
}
