/* Checks the flags and sizes of buffers, pipes and SVM, and what those flags forbid later. */
#include "validate/api/memory_flags.h"

#include "call/finding.h"
#include "call/names.h"
#include "objects/context.h"
#include "validate/api/handle.h"
#include "validate/api/not_offered.h"
#include "validate/api/pointer.h"

#include <inttypes.h>

enum {
    DEVICE_ACCESS = CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY,
    HOST_ACCESS = CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS,
    /* Lifts the device's stated limit. */
    UNRESTRICTED_SIZE_INTEL = 1 << 23,
    WRITABLE = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_HOST_WRITE_ONLY,
    LARGEST_TYPE = sizeof(cl_long16),
};

/* With Qualcomm's and Xilinx's flags, host_ptr points at a structure that describes the memory. */
#define DESCRIPTOR_AS_HOST_POINTER (1U << 29 | 1U << 31)

/* No device has this much memory: such a size is a negative number, or was never set. */
#define IMPOSSIBLE_SIZE (1ULL << 47)

static bool is_immutable(const struct call *call, cl_mem_flags flags)
{
    return (flags & MEMORY_IMMUTABLE) && call->context && call->context->loosest.immutable_memory;
}

static bool has_several_bits(cl_bitfield bits)
{
    return bits & (bits - 1);
}

void check_memory_flags(struct call *call, cl_mem_flags flags)
{
    static const cl_mem_flags exclusive[] = {DEVICE_ACCESS, HOST_ACCESS, CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR,
                                             CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR};
    for (size_t i = 0; i < LENGTH(exclusive); i++) {
        if (UNLIKELY(has_several_bits(flags & exclusive[i]))) {
            REPORT(call, RULE_PARAM_FLAGS, "the flags %s exclude each other",
                   memory_flags_name(flags & exclusive[i]).text);
            return;
        }
    }
    if (UNLIKELY(is_immutable(call, flags)) && (flags & WRITABLE))
        REPORT(call, RULE_PARAM_FLAGS, "the flags %s exclude each other",
               memory_flags_name(flags & (WRITABLE | MEMORY_IMMUTABLE)).text);
}

void check_immutable_contents(struct call *call, cl_mem_flags flags)
{
    if (UNLIKELY(is_immutable(call, flags)) && !(flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)))
        REPORT(call, RULE_PARAM_FLAGS, "CL_MEM_IMMUTABLE_EXT needs CL_MEM_COPY_HOST_PTR or CL_MEM_USE_HOST_PTR");
}

void explain_memory_flags(struct call *call, cl_mem_flags flags)
{
    cl_mem_flags unknown = flags & ~(cl_mem_flags)(DEVICE_ACCESS | HOST_ACCESS | HOST_POINTER);
    if (unknown && call_failed_with(call, CL_INVALID_VALUE))
        REPORT_REFUSAL(call,
                       unknown == MEMORY_IMMUTABLE && !is_immutable(call, flags)
                           ? RULE_PARAM_NOT_OFFERED
                           : unless_probing(call, RULE_PARAM_FLAGS),
                       "%s does not take the flags %s", call->api, memory_flags_name(unknown).text);
}

bool host_pointer_has_contents(cl_mem_flags flags)
{
    return (flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)) && !(flags & DESCRIPTOR_AS_HOST_POINTER);
}

void check_host_pointer(struct call *call, cl_mem_flags flags, const void *host_ptr)
{
    cl_mem_flags wanting = flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR);
    if (call->is_invalid)
        return;
    if (wanting && !host_ptr)
        REPORT(call, RULE_PARAM_HOST_POINTER, "host_ptr is NULL, but the flags have %s",
               memory_flags_name(wanting).text);
    else if (!wanting && host_ptr && flags < FIRST_VENDOR_FLAG) /* which may give it another meaning */
        REPORT(call, RULE_PARAM_HOST_POINTER,
               "host_ptr is given, but the flags have neither CL_MEM_COPY_HOST_PTR nor CL_MEM_USE_HOST_PTR");
}

void check_allocation_size(struct call *call, cl_mem_flags flags, size_t size)
{
    if (!size)
        REPORT(call, RULE_PARAM_SIZE, "the size given to %s is 0", call->api);
    else if (call->context && size > call->context->loosest.allocation && !(flags & UNRESTRICTED_SIZE_INTEL))
        REPORT_REFUSAL(call, size >= IMPOSSIBLE_SIZE ? RULE_PARAM_SIZE : unless_probing(call, RULE_PARAM_SIZE),
                       "%s asks for %zu bytes, but CL_DEVICE_MAX_MEM_ALLOC_SIZE is %" PRIu64, call->api, size,
                       (uint64_t)call->context->loosest.allocation);
}

void check_pipe(struct call *call, cl_mem_flags flags, cl_uint packet_size, cl_uint max_packets, const void *properties)
{
    cl_uint limit = call->context ? call->context->loosest.pipe_packet : 0;
    check_memory_flags(call, flags);
    if (flags & HOST_POINTER)
        REPORT(call, RULE_PARAM_FLAGS, "a pipe cannot have %s", memory_flags_name(flags & HOST_POINTER).text);
    else if (!packet_size || !max_packets)
        REPORT(call, RULE_PARAM_SIZE, "the pipe is to have %u packets of %u bytes, but neither may be 0", max_packets,
               packet_size);
    else if (limit && packet_size > limit)
        REPORT_REFUSAL(call, unless_probing(call, RULE_PARAM_SIZE),
                       "pipe_packet_size is %u, but CL_DEVICE_PIPE_MAX_PACKET_SIZE is %u", packet_size, limit);
    else if (properties)
        REPORT(call, RULE_PARAM_PROPERTIES, "the properties of a pipe must be NULL");
}

static void report_against(struct call *call, enum rule rule, const char *wish, const struct memory *memory,
                           cl_mem_flags obstacle)
{
    struct finding *finding = finding_open(call, rule);
    if (!finding)
        return;
    finding_message(finding, "%s %s, but the %s was created with %s", call->api, wish, memory_name(memory),
                    memory_flags_name(obstacle).text);
    relate_object(finding, &memory->object);
    finding_close(finding);
}

void check_view_flags(struct call *call, cl_mem_flags flags, const struct memory *whole)
{
    cl_mem_flags device = whole->flags & (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY), host = whole->flags & HOST_ACCESS;
    if (flags & HOST_POINTER)
        REPORT(call, RULE_PARAM_FLAGS, "%s cannot be given for a view of a %s, which inherits its host pointer",
               memory_flags_name(flags & HOST_POINTER).text, memory_name(whole));
    else if ((flags | whole->flags) & MEMORY_UNRESTRICTED_INTEL)
        return;
    else if ((whole->flags & MEMORY_IMMUTABLE) && (flags & WRITABLE))
        report_against(call, RULE_PARAM_FLAGS, "asks for a writable view", whole, MEMORY_IMMUTABLE);
    else if (device && (flags & DEVICE_ACCESS & ~device))
        report_against(call, RULE_PARAM_FLAGS, "asks for more access by kernels", whole, device);
    else if (host && (flags & HOST_ACCESS & ~(host | CL_MEM_HOST_NO_ACCESS)))
        report_against(call, RULE_PARAM_FLAGS, "asks for more access by the host", whole, host);
}

void check_host_access(struct call *call, const struct memory *memory, bool host_reads, bool host_writes)
{
    if (UNLIKELY(host_reads && (memory->flags & (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS))))
        report_against(call, RULE_PARAM_HOST_ACCESS, "reads from the host", memory, memory->flags & HOST_ACCESS);
    else if (UNLIKELY(host_writes && (memory->flags & (CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS))))
        report_against(call, RULE_PARAM_HOST_ACCESS, "writes from the host", memory, memory->flags & HOST_ACCESS);
}

void report_immutable_written(struct call *call, const struct memory *memory)
{
    report_against(call, RULE_PARAM_IMMUTABLE, "would change memory", memory, MEMORY_IMMUTABLE);
}

void check_map_flags(struct call *call, cl_map_flags flags)
{
    if (flags & ~(cl_map_flags)(CL_MAP_READ | CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION))
        REPORT(call, RULE_PARAM_FLAGS, "map_flags is %#" PRIx64 ", which is no combination of CL_MAP_* flags",
               (uint64_t)flags);
    else if ((flags & CL_MAP_WRITE_INVALIDATE_REGION) && has_several_bits(flags))
        REPORT(call, RULE_PARAM_FLAGS, "CL_MAP_WRITE_INVALIDATE_REGION excludes CL_MAP_READ and CL_MAP_WRITE");
}

void check_migration_flags(struct call *call, cl_mem_migration_flags flags)
{
    if (flags & ~(cl_mem_migration_flags)(CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED))
        REPORT(call, RULE_PARAM_FLAGS, "flags is %#" PRIx64 ", which is no combination of CL_MIGRATE_* flags",
               (uint64_t)flags);
}

void check_svm_allocation(struct call *call, cl_svm_mem_flags flags, size_t size, cl_uint alignment)
{
    cl_device_svm_capabilities has = call->context ? call->context->loosest.svm : ~(cl_device_svm_capabilities)0;
    cl_svm_mem_flags lacking = (has & CL_DEVICE_SVM_FINE_GRAIN_BUFFER ? 0 : CL_MEM_SVM_FINE_GRAIN_BUFFER) |
                               (has & CL_DEVICE_SVM_ATOMICS ? 0 : CL_MEM_SVM_ATOMICS);
    check_memory_flags(call, flags);
    check_allocation_size(call, flags, size);
    if ((flags & CL_MEM_SVM_ATOMICS) && !(flags & CL_MEM_SVM_FINE_GRAIN_BUFFER))
        REPORT(call, RULE_PARAM_FLAGS, "CL_MEM_SVM_ATOMICS needs CL_MEM_SVM_FINE_GRAIN_BUFFER");
    else if (flags & (HOST_ACCESS | HOST_POINTER | MEMORY_IMMUTABLE))
        REPORT(call, RULE_PARAM_FLAGS, "%s does not take %s", call->api,
               memory_flags_name(flags & (HOST_ACCESS | HOST_POINTER | MEMORY_IMMUTABLE)).text);
    else if (!has || (flags & lacking))
        REPORT_NOT_OFFERED(call, "no device of the context supports %s",
                           has ? memory_flags_name(flags & lacking).text : "SVM");
    if (has_several_bits(alignment))
        REPORT(call, RULE_PARAM_VALUE, "alignment is %u, which is not a power of two", alignment);
}

void explain_svm_allocation(struct call *call, cl_svm_mem_flags flags, cl_uint alignment)
{
    if (call->result || call->explained)
        return;
    if (flags >= CL_MEM_KERNEL_READ_AND_WRITE)
        REPORT(call, RULE_PARAM_FLAGS, "%s does not take the flags %s", call->api, memory_flags_name(flags).text);
    else if (alignment > LARGEST_TYPE)
        REPORT_NOT_OFFERED(call, "alignment is %u, but a driver need not support more than %d", alignment,
                           LARGEST_TYPE);
}

void check_fill_pattern(struct call *call, const void *pattern, size_t pattern_size, size_t offset, size_t size)
{
    if (!pattern_size || pattern_size > LARGEST_TYPE || has_several_bits(pattern_size))
        REPORT(call, RULE_PARAM_PATTERN, "pattern_size is %zu, but must be a power of two up to %d", pattern_size,
               LARGEST_TYPE);
    else if (!check_array(call, "pattern", pattern, pattern_size, 1))
        return;
    else if (size % pattern_size)
        REPORT(call, RULE_PARAM_PATTERN, "size is %zu, which is no multiple of the pattern's %zu bytes", size,
               pattern_size);
    else if (offset % pattern_size)
        REPORT(call, RULE_PARAM_PATTERN, "the fill starts at %zu, which is no multiple of the pattern's %zu bytes",
               offset, pattern_size);
}
