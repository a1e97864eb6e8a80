/* Contexts, and the simple objects that live in them: queues, samplers and semaphores. */
#include "driver.h"

typedef void(CL_CALLBACK *context_callback)(const char *, const void *, size_t, void *);

struct _cl_sampler {
    struct object object;
    cl_bool normalized;
    cl_addressing_mode addressing;
    cl_filter_mode filter;
};

static cl_properties property(const cl_properties *properties, cl_properties key, cl_properties otherwise)
{
    for (; properties && *properties; properties += 2) {
        if (*properties == key)
            return properties[1];
    }
    return otherwise;
}

static void destroy_context(void *handle)
{
    cl_context context = handle;
    for (cl_uint i = 0; i < context->device_count; i++)
        drop(context->devices[i]);
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint count, const cl_device_id *devices,
                           context_callback notify, void *data, cl_int *status)
{
    if (!devices || count == 0 || count > MAX_DEVICES || (data && !notify))
        return refuse(status, CL_INVALID_VALUE);
    for (cl_uint i = 0; i < count; i++) {
        if (!is(devices[i], DEVICE))
            return refuse(status, DEVICE);
    }
    size_t length = 0;
    while (properties && properties[length])
        length += 2;
    if (length >= LENGTH(((cl_context)NULL)->properties))
        return refuse(status, CL_INVALID_PROPERTY);
    cl_context context = object_create(CONTEXT, sizeof *context, NULL, destroy_context, status);
    if (!context)
        return NULL;
    context->object.context = context;
    context->notify = notify;
    context->notify_data = data;
    for (cl_uint i = 0; i < count; i++)
        context->devices[context->device_count++] = hold(devices[i]);
    if (properties) {
        context->properties_size = (length + 1) * sizeof *properties;
        memcpy(context->properties, properties, context->properties_size);
    }
    return context;
}

cl_context clCreateContextFromType(const cl_context_properties *properties, cl_device_type type,
                                   context_callback notify, void *data, cl_int *status)
{
    cl_device_id devices[MAX_DEVICES];
    cl_uint count = 0;
    cl_int error = clGetDeviceIDs(NULL, type, MAX_DEVICES, devices, &count);
    return error ? refuse(status, error) : clCreateContext(properties, count, devices, notify, data, status);
}

cl_int clGetContextInfo(cl_context context, QUERY)
{
    if (!is(context, CONTEXT))
        return CONTEXT;
    const struct answer answers[] = {
        VALUE(CL_CONTEXT_REFERENCE_COUNT, cl_uint, context->object.references),
        VALUE(CL_CONTEXT_NUM_DEVICES, cl_uint, context->device_count),
        {CL_CONTEXT_DEVICES, context->device_count * sizeof(cl_device_id), context->devices},
        {CL_CONTEXT_PROPERTIES, context->properties_size, context->properties},
    };
    return REPLY(answers);
}

static bool has_device(cl_context context, cl_device_id device)
{
    for (cl_uint i = 0; i < context->device_count; i++) {
        if (context->devices[i] == device)
            return true;
    }
    return false;
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device, cl_command_queue_properties properties,
                                      cl_int *status)
{
    if (!is(context, CONTEXT))
        return refuse(status, CONTEXT);
    if (!has_device(context, device))
        return refuse(status, DEVICE);
    if (settings.personality->drops_queue_properties)
        properties &= CL_QUEUE_PROFILING_ENABLE;
    if (properties > (CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE))
        return refuse(status, CL_INVALID_QUEUE_PROPERTIES);
    cl_command_queue queue = object_create(QUEUE, sizeof *queue, context, NULL, status);
    if (queue) {
        queue->device = device;
        queue->properties = properties;
    }
    return queue;
}

cl_command_queue clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                    const cl_queue_properties *properties, cl_int *status)
{
    return clCreateCommandQueue(context, device, property(properties, CL_QUEUE_PROPERTIES, 0), status);
}

cl_int clSetCommandQueueProperty(cl_command_queue queue, cl_command_queue_properties properties, cl_bool enable,
                                 cl_command_queue_properties *old)
{
    if (!is(queue, QUEUE))
        return QUEUE;
    cl_command_queue_properties before = queue->properties;
    queue->properties = enable ? before | properties : before & ~properties;
    if (old)
        *old = before;
    return CL_SUCCESS;
}

cl_int clSetDefaultDeviceCommandQueue(cl_context context, cl_device_id device, cl_command_queue queue)
{
    return is(context, CONTEXT) ? CL_INVALID_OPERATION : CONTEXT;
}

cl_int clGetCommandQueueInfo(cl_command_queue queue, QUERY)
{
    if (!is(queue, QUEUE))
        return QUEUE;
    const struct answer answers[] = {
        VALUE(CL_QUEUE_REFERENCE_COUNT, cl_uint, queue->object.references),
        VALUE(CL_QUEUE_CONTEXT, cl_context, queue->object.context),
        VALUE(CL_QUEUE_DEVICE, cl_device_id, queue->device),
        VALUE(CL_QUEUE_PROPERTIES, cl_bitfield, queue->properties),
        VALUE(CL_QUEUE_DEVICE_DEFAULT, cl_command_queue, NULL),
    };
    return REPLY(answers);
}

cl_sampler clCreateSampler(cl_context context, cl_bool normalized, cl_addressing_mode addressing, cl_filter_mode filter,
                           cl_int *status)
{
    if (!is(context, CONTEXT))
        return refuse(status, CONTEXT);
    if (addressing < CL_ADDRESS_NONE || addressing > CL_ADDRESS_MIRRORED_REPEAT ||
        (filter != CL_FILTER_NEAREST && filter != CL_FILTER_LINEAR))
        return refuse(status, CL_INVALID_VALUE);
    cl_sampler sampler = object_create(SAMPLER, sizeof *sampler, context, NULL, status);
    if (sampler) {
        sampler->normalized = normalized;
        sampler->addressing = addressing;
        sampler->filter = filter;
    }
    return sampler;
}

cl_sampler clCreateSamplerWithProperties(cl_context context, const cl_sampler_properties *properties, cl_int *status)
{
    return clCreateSampler(context, (cl_bool)property(properties, CL_SAMPLER_NORMALIZED_COORDS, CL_TRUE),
                           (cl_uint)property(properties, CL_SAMPLER_ADDRESSING_MODE, CL_ADDRESS_CLAMP),
                           (cl_uint)property(properties, CL_SAMPLER_FILTER_MODE, CL_FILTER_NEAREST), status);
}

cl_int clGetSamplerInfo(cl_sampler sampler, QUERY)
{
    if (!is(sampler, SAMPLER))
        return SAMPLER;
    const struct answer answers[] = {
        VALUE(CL_SAMPLER_REFERENCE_COUNT, cl_uint, sampler->object.references),
        VALUE(CL_SAMPLER_CONTEXT, cl_context, sampler->object.context),
        VALUE(CL_SAMPLER_NORMALIZED_COORDS, cl_bool, sampler->normalized),
        VALUE(CL_SAMPLER_ADDRESSING_MODE, cl_uint, sampler->addressing),
        VALUE(CL_SAMPLER_FILTER_MODE, cl_uint, sampler->filter),
    };
    return REPLY(answers);
}

cl_semaphore_khr clCreateSemaphoreWithPropertiesKHR(cl_context context, const cl_semaphore_properties_khr *properties,
                                                    cl_int *status)
{
    if (!is(context, CONTEXT))
        return refuse(status, CONTEXT);
    return object_create(SEMAPHORE, sizeof(struct _cl_semaphore_khr), context, NULL, status);
}

cl_int clGetSemaphoreInfoKHR(cl_semaphore_khr semaphore, QUERY)
{
    if (!is(semaphore, SEMAPHORE))
        return SEMAPHORE;
    const struct answer answers[] = {
        VALUE(CL_SEMAPHORE_REFERENCE_COUNT_KHR, cl_uint, semaphore->object.references),
        VALUE(CL_SEMAPHORE_CONTEXT_KHR, cl_context, semaphore->object.context),
        VALUE(CL_SEMAPHORE_TYPE_KHR, cl_uint, CL_SEMAPHORE_TYPE_BINARY_KHR),
    };
    return REPLY(answers);
}
