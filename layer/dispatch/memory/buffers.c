/* Creating buffers and pipes, and what all memory objects have in common. */
#include "dispatch/memory/buffers.h"

#include "call/finding.h"
#include "dispatch/areas.h"
#include "dispatch/callback.h"
#include "dispatch/extensions.h"
#include "dispatch/query.h"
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
    return memory;
}

cl_mem end_import(struct call *call, cl_int *errcode_ret)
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
        STORE(memory->is_written, true);
    if (type == CL_MEM_OBJECT_BUFFER && call->result && options.features.guard_zones)
        report_count_unguarded();
    return call_end_create(call, OBJECT_MEMORY, errcode_ret);
}

/* The parameters that all functions which create a buffer have. */
struct buffer_request {
    cl_context context;
    struct property_list properties;
    cl_mem_flags flags;
    size_t size;
    void *host_ptr;
    struct number_type content;
    struct allocation allocation;
};

static void check_request(struct call *call, struct buffer_request *request)
{
    check_handle(call, "context", request->context, OBJECT_CONTEXT);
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

/* Whether it has made the call's result, which is then padded. */
static bool pad_request(struct call *call, struct buffer_request *request, const cl_mem_properties *properties)
{
    return !request->properties.count && instrument_create_buffer(&request->allocation, call, properties,
                                                                  request->flags, request->size, request->host_ptr);
}

static cl_mem end_request(struct call *call, struct buffer_request *request, cl_int *errcode_ret)
{
    if (!request->properties.count)
        instrument_fill_buffer(&request->allocation, call, request->flags, request->size);
    struct memory *buffer =
        record_memory(call, CL_MEM_OBJECT_BUFFER, request->flags, request->size, NULL, request->host_ptr);
    instrument_new_memory(buffer, &request->allocation);
    if (buffer && request->content.class)
        memory_set_content(buffer, request->content, buffer->object.created);
    /* Properties and vendors' flags can bring memory in from elsewhere. */
    if (buffer && (request->properties.count || request->flags >= CL_MEM_KERNEL_READ_AND_WRITE))
        STORE(buffer->root->is_written, true);
    explain_properties(call, &request->properties, 0, 0);
    explain_memory_flags(call, request->flags);
    return call_end_create(call, OBJECT_MEMORY, errcode_ret);
}

static cl_mem CL_API_CALL create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host_ptr,
                                        cl_int *errcode_ret)
{
    struct call call = CALL(clCreateBuffer);
    struct buffer_request request = {context, {0}, flags, size, host_ptr, {0}, {0}};
    check_request(&call, &request);
    if (!pad_request(&call, &request, NULL))
        FORWARD_CREATE(&call, clCreateBuffer, context, flags, size, host_ptr);
    return end_request(&call, &request, errcode_ret);
}

#define CREATE_WITH_PROPERTIES(name, function, forward)                                                         \
    static cl_mem CL_API_CALL name(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags, \
                                   size_t size, void *host_ptr, cl_int *errcode_ret)                            \
    {                                                                                                           \
        struct call call = CALL(function);                                                                      \
        struct buffer_request request = {context, PROPERTY_LIST(properties), flags, size, host_ptr, {0}, {0}};  \
        check_request(&call, &request);                                                                         \
        if (!pad_request(&call, &request, properties))                                                          \
            forward(&call, function, context, properties, flags, size, host_ptr);                               \
        return end_request(&call, &request, errcode_ret);                                                       \
    }

CREATE_WITH_PROPERTIES(create_buffer_with_properties, clCreateBufferWithProperties, FORWARD_CREATE)
CREATE_WITH_PROPERTIES(wrap_clCreateBufferWithPropertiesINTEL, clCreateBufferWithPropertiesINTEL,
                       FORWARD_CREATE_EXTENSION)

static cl_mem CL_API_CALL wrap_clCreateBufferNV(cl_context context, cl_mem_flags flags, cl_bitfield flags_nv,
                                                size_t size, void *host_ptr, cl_int *errcode_ret)
{
    struct call call = CALL(clCreateBufferNV);
    struct buffer_request request = {context, {0}, flags, size, host_ptr, {0}, {0}};
    check_request(&call, &request);
    if (flags_nv || !pad_request(&call, &request, NULL))
        FORWARD_CREATE_EXTENSION(&call, clCreateBufferNV, context, flags, flags_nv, size, host_ptr);
    request.flags |= flags_nv ? CL_MEM_ALLOC_HOST_PTR : 0; /* they all ask for pinned memory */
    return end_request(&call, &request, errcode_ret);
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

static cl_mem CL_API_CALL create_sub_buffer(cl_mem buffer, cl_mem_flags flags, cl_buffer_create_type buffer_create_type,
                                            const void *buffer_create_info, cl_int *errcode_ret)
{
    struct call call = CALL(clCreateSubBuffer);
    const cl_buffer_region *region = buffer_create_info;
    struct memory *parent = check_memory(&call, "buffer", buffer, CL_MEM_OBJECT_BUFFER);
    check_sub_buffer(&call, parent, flags, buffer_create_type, region);
    cl_buffer_region rebased;
    bool is_rebased = !call.refusal && instrument_real_buffer(parent, buffer) != buffer;
    if (is_rebased && region && buffer_create_type == CL_BUFFER_CREATE_TYPE_REGION) {
        rebased = instrument_real_region(parent, *region);
        buffer_create_info = &rebased;
    }
    buffer = instrument_real_buffer(parent, buffer);
    FORWARD_CREATE(&call, clCreateSubBuffer, buffer, flags, buffer_create_type, buffer_create_info);
    explain_memory_flags(&call, flags);
    if (!parent)
        return end_import(&call, errcode_ret);
    if (call.result && region)
        memory_add(call.result, CL_MEM_OBJECT_BUFFER, flags, region->size, call.context, parent, region->origin,
                   call.api, call_site(&call));
    return call_end_create(&call, OBJECT_MEMORY, errcode_ret);
}

static cl_mem CL_API_CALL create_pipe(cl_context context, cl_mem_flags flags, cl_uint packet_size, cl_uint max_packets,
                                      const cl_pipe_properties *properties, cl_int *errcode_ret)
{
    struct call call = CALL(clCreatePipe);
    CHECK(&call, context);
    check_pipe(&call, flags, packet_size, max_packets, properties);
    FORWARD_CREATE(&call, clCreatePipe, context, flags, packet_size, max_packets, properties);
    record_memory(&call, CL_MEM_OBJECT_PIPE, flags, (size_t)packet_size * max_packets, NULL, NULL);
    explain_memory_flags(&call, flags);
    explain_unsupported(&call, "pipes");
    return call_end_create(&call, OBJECT_MEMORY, errcode_ret);
}

static cl_int CL_API_CALL get_memory_info(cl_mem memobj, QUERY_PARAMETERS)
{
    struct call call = CALL(clGetMemObjectInfo);
    const struct memory *memory = CHECK(&call, memobj);
    memobj = instrument_memory_to_ask(memory, memobj, param_name);
    FORWARD_QUERY(&call, clGetMemObjectInfo, CL_MEM_TYPE, CL_IMAGE_FORMAT - 1, memobj);
    if (call.status == CL_SUCCESS)
        instrument_correct_memory_info(memory, param_name, param_value);
    return call_end(&call);
}

static cl_int CL_API_CALL set_destructor_callback(cl_mem memobj, void(CL_CALLBACK *pfn_notify)(cl_mem, void *),
                                                  void *user_data)
{
    struct call call = CALL(clSetMemObjectDestructorCallback);
    struct memory *memory = CHECK(&call, memobj);
    check_not_null(&call, "pfn_notify", (void *)pfn_notify);
    struct relay relay = relay_prepare_for(memobj, (object_callback)pfn_notify, user_data);
    memobj = instrument_real_buffer(memory, memobj);
    pfn_notify = (void(CL_CALLBACK *)(cl_mem, void *))relay.function;
    if (FORWARD(&call, clSetMemObjectDestructorCallback, memobj, pfn_notify, relay.user_data) != CL_SUCCESS)
        relay_cancel(relay);
    else if (memory)
        memory->has_destructor = true;
    return call_end(&call);
}

void install_buffers(cl_icd_dispatch *table)
{
    table->clCreateBuffer = create_buffer;
    table->clCreateBufferWithProperties = create_buffer_with_properties;
    table->clCreateSubBuffer = create_sub_buffer;
    table->clCreatePipe = create_pipe;
    table->clGetMemObjectInfo = get_memory_info;
    table->clSetMemObjectDestructorCallback = set_destructor_callback;
    WRAP(clCreateBufferWithPropertiesINTEL);
    WRAP(clCreateBufferNV);
}
