/* Fills new buffers, images and SVM for poison=1. */
#include "instrument/guard/poison.h"

#include "base/sizes.h"
#include "driver/driver.h"
#include "instrument/fill.h"
#include "instrument/guard/padding.h"
#include "validate/api/driver_error.h"
#include "validate/api/handle.h"
#include "validate/api/memory_flags.h"

#include <stdlib.h>
#include <string.h>

static bool is_wanted(const struct call *call, cl_mem_flags flags)
{
    return call->result && call->context && !call->is_invalid && flags < FIRST_VENDOR_FLAG &&
           !(flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR));
}

/* A buffer, unless there is a format. */
static struct guard *replace(struct call *call, cl_mem_flags flags, size_t size, const cl_image_format *format,
                             const cl_image_desc *shape)
{
    cl_context context = LOAD(call->context->object.handle);
    void *poison = malloc(size);
    struct guard *guard = poison ? guard_create(call->context) : NULL;
    cl_mem filled = NULL;
    if (guard) {
        memset(poison, POISON, size);
        guard->added_flags = CL_MEM_COPY_HOST_PTR;
        (void)QUERY(flags, driver.clGetMemObjectInfo, call->result, CL_MEM_FLAGS); /* with the driver's defaults */
        driver_is_muted = true;
        filled = format ? driver.clCreateImage(context, flags | CL_MEM_COPY_HOST_PTR, format, shape, poison, NULL)
                        : driver.clCreateBuffer(context, flags | CL_MEM_COPY_HOST_PTR, size, poison, NULL);
        driver_is_muted = false;
    }
    free(poison);
    if (!filled) {
        if (guard)
            guard_drop(guard);
        return NULL;
    }
    driver.clReleaseMemObject(call->result);
    call->result = filled;
    return guard;
}

struct guard *poison_buffer(struct call *call, cl_mem_flags flags, size_t size)
{
    return is_wanted(call, flags) ? replace(call, flags, size, NULL, NULL) : NULL;
}

struct guard *poison_image(struct call *call, cl_mem_flags flags, const cl_image_format *format,
                           const cl_image_desc *shape)
{
    if (!is_wanted(call, flags) || call->context->platform->version < 120 || shape->buffer || shape->num_mip_levels ||
        shape->image_row_pitch || shape->image_slice_pitch)
        return NULL;
    struct memory image = {.object.handle = call->result, .type = shape->image_type, .root = &image};
    memory_learn_image_shape(&image);
    free(image.image);
    return image.size ? replace(call, flags, image.size, format, shape) : NULL;
}

/* On a queue of its own, which nothing of the application's can hold up. */
static void fill_on_device(const struct context *context, void *pointer, size_t size)
{
    static const cl_uchar pattern = POISON;
    cl_command_queue queue =
        driver.clCreateCommandQueue(LOAD(context->object.handle), LOAD(context->devices[0]->object.handle), 0, NULL);
    if (!queue)
        return;
    for (size_t done = 0; done < size; done += LARGEST_FILL)
        driver.clEnqueueSVMMemFill(queue, (char *)pointer + done, &pattern, sizeof pattern,
                                   size_min(size - done, LARGEST_FILL), 0, NULL, NULL);
    driver.clFinish(queue);
    driver.clReleaseCommandQueue(queue);
}

void poison_svm(const struct call *call, cl_svm_mem_flags flags, size_t size)
{
    if (!call->result || !call->context)
        return;
    if ((flags & CL_MEM_SVM_FINE_GRAIN_BUFFER) || guards_are_on_host(call->context))
        memset(call->result, POISON, size);
    else if (!callback_subject)
        fill_on_device(call->context, call->result, size);
}
