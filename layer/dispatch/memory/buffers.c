/* Creating buffers and pipes, and asking about any memory object. */
#include "dispatch/memory/buffers.h"

#include "call/finding.h"
#include "dispatch/handlers.h"
#include "history/backing.h"
#include "instrument/memory.h"
#include "objects/svm.h"
#include "report/config/options.h"
#include "report/report.h"
#include "validate/api/memory_flags.h"
#include "validate/api/pointer.h"
#include "validate/api/range.h"
#include "validate/api/setup.h"
#include "validate/host/memory.h"

static void record_backing(struct call *call, struct memory *memory, const void *host_ptr)
{
    backing_add(memory, host_ptr,
                options.features.host_lifetimes ? lifetime_of(&call->caller, host_ptr) : (struct lifetime){0});
}

struct memory *record_memory(struct call *call, cl_mem_object_type type, cl_mem_flags flags, size_t size,
                             struct memory *whole, const void *host_ptr)
{
    if (!call->result)
        return NULL;
    size_t offset = 0;
    host_ptr = (flags & CL_MEM_USE_HOST_PTR) && host_pointer_has_contents(flags) ? host_ptr : NULL;
    if (host_ptr && !whole && (whole = svm_find(host_ptr)))
        offset = svm_offset(whole, host_ptr);
    struct memory *memory =
        memory_add(call->result, type, flags, size, call->context, whole, offset, call->api, call_site(call));
    if (memory && memory_is_image(memory))
        memory_learn_image_shape(memory);
    if (memory && host_ptr && !whole)
        record_backing(call, memory, host_ptr);
    call->created = (struct object *)memory;
    return memory;
}

void record_imported_memory(struct call *call)
{
    cl_mem_object_type type = CL_MEM_OBJECT_BUFFER;
    cl_mem_flags flags = 0;
    size_t size = SIZE_MAX;
    if (call->result) {
        (void)QUERY(type, driver.clGetMemObjectInfo, call->result, CL_MEM_TYPE);
        (void)QUERY(flags, driver.clGetMemObjectInfo, call->result, CL_MEM_FLAGS);
        (void)QUERY(size, driver.clGetMemObjectInfo, call->result, CL_MEM_SIZE);
    }
    struct memory *memory = record_memory(call, type, flags, size, NULL, NULL);
    if (memory)
        memory_mark_external(memory);
    if (type == CL_MEM_OBJECT_BUFFER && call->result && options.features.guard_zones)
        report_count_unguarded();
}

/* The parameters that all functions which create a buffer have. */
struct buffer_request {
    struct property_list properties;
    cl_mem_flags flags;
    size_t size;
    void *host_ptr;
    struct content content;
    struct allocation allocation;
};

static void check_request(struct call *call, struct buffer_request *request)
{
    check_properties(call, &request->properties);
    /* Intel's properties can carry the flags. */
    if (request->properties.count && !request->flags)
        return;
    check_memory_flags(call, request->flags);
    check_allocation_size(call, request->flags, request->size);
    check_host_pointer(call, request->flags, request->host_ptr);
    if (!request->properties.count)
        check_immutable_contents(call, request->flags);
    if (call->is_invalid || !host_pointer_has_contents(request->flags))
        return;
    const struct memory *shared = svm_find(request->host_ptr);
    if (shared)
        check_inside(call, "takes", shared, box_of_range(svm_offset(shared, request->host_ptr), request->size));
    else
        request->content =
            check_host_transfer(call, &(struct host_transfer){"host_ptr", request->host_ptr, request->size, false, 0});
    /* The driver knows only the size with the guard zones. */
    if (shared && instrument_is_padded(shared) && call->is_invalid)
        call_refuse(call, CL_INVALID_BUFFER_SIZE);
}

static void record_buffer(struct call *call, struct buffer_request *request)
{
    if (!request->properties.count)
        instrument_fill_buffer(&request->allocation, call, request->flags, request->size);
    struct memory *buffer =
        record_memory(call, CL_MEM_OBJECT_BUFFER, request->flags, request->size, NULL, request->host_ptr);
    instrument_new_memory(buffer, &request->allocation);
    if (buffer && content_has_type(request->content))
        memory_set_content(buffer, request->content, buffer->object.created);
    /* Properties and vendors' flags can bring memory in from elsewhere. */
    if (buffer && (request->properties.count || request->flags >= CL_MEM_KERNEL_READ_AND_WRITE))
        memory_mark_external(buffer);
}

void create_buffer(struct call *call, const cl_mem_properties *properties, cl_mem_flags flags, cl_bitfield nvidia_flags,
                   size_t size, void *host_ptr)
{
    struct buffer_request request = {
        .properties = PROPERTY_LIST(properties), .flags = flags, .size = size, .host_ptr = host_ptr};
    check_request(call, &request);
    bool is_padded = !request.properties.count && !nvidia_flags &&
                     instrument_create_buffer(&request.allocation, call, properties, flags, size, host_ptr);
    if (!is_padded)
        forward(call);
    request.flags |= nvidia_flags ? CL_MEM_ALLOC_HOST_PTR : 0; /* they all ask for pinned memory */
    record_buffer(call, &request);
    explain_properties(call, &request.properties, 0, 0);
    explain_memory_flags(call, request.flags);
}

static void check_sub_buffer(struct call *call, const struct memory *parent, cl_mem_flags flags,
                             cl_buffer_create_type type, const cl_buffer_region *region)
{
    check_memory_flags(call, flags);
    if (parent && memory_is_sub_buffer(parent)) {
        struct finding *finding = finding_open(call, RULE_HANDLE_WRONG_KIND);
        finding_message(finding, "buffer of %s is a sub-buffer itself", call->api);
        relate_object(finding, &parent->object);
        finding_help(finding, "make it of the parent, with the two offsets added");
        finding_close(finding);
    } else if (parent) {
        check_view_flags(call, flags, parent);
    }
    if (type != CL_BUFFER_CREATE_TYPE_REGION)
        REPORT(call, RULE_PARAM_VALUE, "buffer_create_type is %#x, and not CL_BUFFER_CREATE_TYPE_REGION", type);
    else if (check_array(call, "buffer_create_info", region, 1, sizeof *region) && parent)
        check_sub_buffer_region(call, parent, region);
}

void create_sub_buffer(struct call *call, struct memory *parent, cl_mem_flags flags, cl_buffer_create_type type,
                       const cl_buffer_region *region)
{
    check_sub_buffer(call, parent, flags, type, region);
    /* The driver knows a padded buffer by another handle, in which the contents start later. */
    cl_buffer_region real_region;
    struct sent_arguments sent = copy_arguments(call);
    SENT(&sent, BUFFER) = instrument_real_buffer(parent, GIVEN(call, BUFFER));
    if (SENT(&sent, BUFFER) != GIVEN(call, BUFFER) && !call->refusal && region &&
        type == CL_BUFFER_CREATE_TYPE_REGION) {
        real_region = instrument_real_region(parent, *region);
        SENT(&sent, BUFFER_REGION) = &real_region;
    }
    forward_with(call, &sent);
    explain_memory_flags(call, flags);
    if (!parent)
        record_imported_memory(call);
    else if (call->result && region)
        call->created = (struct object *)memory_add(call->result, CL_MEM_OBJECT_BUFFER, flags, region->size,
                                                    call->context, parent, region->origin, call->api, call_site(call));
}

void create_pipe(struct call *call, cl_mem_flags flags, cl_uint packet_size, cl_uint max_packets,
                 const cl_pipe_properties *properties)
{
    check_pipe(call, flags, packet_size, max_packets, properties);
    forward(call);
    record_memory(call, CL_MEM_OBJECT_PIPE, flags, (size_t)packet_size * max_packets, NULL, NULL);
    explain_memory_flags(call, flags);
    explain_unsupported(call, "pipes");
}

void get_memory_info(struct call *call, const struct memory *memory, cl_uint name, void *answer)
{
    cl_mem asked = instrument_memory_to_ask(memory, GIVEN(call, MEMORY), name);
    if (forward_query_about(call, asked, CL_MEM_TYPE, CL_IMAGE_FORMAT - 1) == CL_SUCCESS)
        instrument_correct_memory_info(memory, name, answer);
}
