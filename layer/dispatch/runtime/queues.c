#include "dispatch/areas.h"
#include "dispatch/extensions.h"
#include "driver/unseen_effects.h"
#include "objects/queue.h"
#include "validate/api/setup.h"

static struct device *check_creation(struct call *call, cl_context context, cl_device_id device,
                                     cl_command_queue_properties properties)
{
    CHECK(call, context);
    struct device *record = check_device(call, "device", device);
    check_queue_properties(call, properties);
    return record;
}

static cl_command_queue end_creation(struct call *call, struct device *device, cl_command_queue_properties properties,
                                     cl_int *errcode_ret)
{
    /* There is one default queue on a device, and asking for it again retains it. */
    struct object *same = properties & CL_QUEUE_ON_DEVICE_DEFAULT ? registry_find(call->result) : NULL;
    if (same && same->kind == OBJECT_QUEUE && object_exists(same))
        object_retain(same);
    else if (call->result && call->context && device)
        queue_add(call->result, call->context, device, call->api, call_site(call));
    else if (call->result)
        unseen_effects_add(UNSEEN_OBJECTS);
    explain_queue_properties(call, device, properties);
    return call_end_create(call, OBJECT_QUEUE, errcode_ret);
}

static cl_command_queue CL_API_CALL create_queue(cl_context context, cl_device_id device,
                                                 cl_command_queue_properties properties, cl_int *errcode_ret)
{
    struct call call = CALL(clCreateCommandQueue);
    struct device *record = check_creation(&call, context, device, properties);
    FORWARD_CREATE(&call, clCreateCommandQueue, context, device, properties);
    return end_creation(&call, record, properties, errcode_ret);
}

static cl_command_queue_properties check_property_list(struct call *call, struct property_list *list)
{
    list->has_only_pairs = true;
    check_properties(call, list);
    return property_value(list, CL_QUEUE_PROPERTIES, 0);
}

#define CREATE_WITH_PROPERTIES(name, function, forward)                                                  \
    static cl_command_queue CL_API_CALL name(cl_context context, cl_device_id device,                    \
                                             const cl_queue_properties *properties, cl_int *errcode_ret) \
    {                                                                                                    \
        struct call call = CALL(function);                                                               \
        struct property_list list = PROPERTY_LIST(properties);                                           \
        cl_command_queue_properties bits = check_property_list(&call, &list);                            \
        struct device *record = check_creation(&call, context, device, bits);                            \
        check_queue_size(&call, record, bits, property_value(&list, CL_QUEUE_SIZE, 0));                  \
        forward(&call, function, context, device, properties);                                           \
        explain_properties(&call, &list, CL_QUEUE_PROPERTIES, CL_QUEUE_SIZE);                            \
        return end_creation(&call, record, bits, errcode_ret);                                           \
    }

CREATE_WITH_PROPERTIES(create_queue_with_properties, clCreateCommandQueueWithProperties, FORWARD_CREATE)
CREATE_WITH_PROPERTIES(wrap_clCreateCommandQueueWithPropertiesKHR, clCreateCommandQueueWithPropertiesKHR,
                       FORWARD_CREATE_EXTENSION)

static cl_int CL_API_CALL set_queue_property(cl_command_queue command_queue, cl_command_queue_properties properties,
                                             cl_bool enable, cl_command_queue_properties *old_properties)
{
    struct call call = CALL(clSetCommandQueueProperty);
    struct queue *queue = CHECK(&call, command_queue);
    if (FORWARD(&call, clSetCommandQueueProperty, command_queue, properties, enable, old_properties) == CL_SUCCESS &&
        queue) {
        queue->properties = enable ? queue->properties | properties : queue->properties & ~properties;
        if (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) {
            unseen_effects_add(UNSEEN_ORDER);
            queue->object.context->may_stall = true;
        }
    }
    explain_queue_properties(&call, NULL, properties);
    explain_unsupported(&call, "queues whose properties can change");
    return call_end(&call);
}

void install_queues(cl_icd_dispatch *table)
{
    table->clCreateCommandQueue = create_queue;
    table->clCreateCommandQueueWithProperties = create_queue_with_properties;
    table->clSetCommandQueueProperty = set_queue_property;
    WRAP(clCreateCommandQueueWithPropertiesKHR);
}
