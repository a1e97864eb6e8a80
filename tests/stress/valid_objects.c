/* Replaces the objects of a correct program, which commands may still be using. */
#include "valid_model.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void randomise(unsigned char *bytes, size_t size)
{
    size_t start = below(256), step = 1 + 2 * below(128);
    for (size_t i = 0; i < size; i++)
        bytes[i] = (unsigned char)(start + i * step + i / 256);
}

void renew_lane(struct model *model, struct lane *lane)
{
    if (lane->queue)
        OK(clReleaseCommandQueue(lane->queue));
    lane->in_order = !one_in(3);
    lane->renewals++;
    cl_command_queue_properties properties = one_in(2) ? CL_QUEUE_PROFILING_ENABLE : 0;
    properties |= lane->in_order ? 0 : CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    cl_device_id device = model->devices[below(model->device_count)];
    EXPECT(lane->queue = clCreateCommandQueue(model->context, device, properties, NULL));
}

static void CL_CALLBACK free_backing(cl_mem memory, void *backing)
{
    (void)memory;
    free(backing);
}

void release_store(struct model *model, struct store *store)
{
    if (store->kind != STORE_SVM) {
        forget_users(store);
        if (store->memory)
            OK(clReleaseMemObject(store->memory));
        return;
    }
    struct plan plan = plan_begin(model, false);
    plan_writes(&plan, store);
    bool is_enqueued = one_in(2);
    OK(is_enqueued ? clEnqueueSVMFree(plan.queue, 1, (void *[]){store->pointer}, NULL, NULL, PLANNED(plan))
                   : clEnqueueMarkerWithWaitList(plan.queue, PLANNED(plan)));
    plan_end(&plan);
    await(model, store->writer.event);
    forget_users(store);
    if (!is_enqueued)
        clSVMFree(model->context, store->pointer);
}

static void create_svm(struct model *model, struct store *store)
{
    EXPECT(store->pointer = clSVMAlloc(model->context, CL_MEM_READ_WRITE, STORE_SIZE, ONE_OF(cl_uint, 0, 16, 128)));
    open_gate(model);
    OK(clEnqueueSVMMemcpy(model->lanes[0].queue, CL_TRUE, store->pointer, store->expected, STORE_SIZE, 0, NULL, NULL));
}

static void create_memory_object(struct model *model, struct store *store)
{
    static const cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT32};
    static const cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = SIDE, .image_height = SIDE};
    cl_mem_flags flags =
        ONE_OF(cl_mem_flags, CL_MEM_COPY_HOST_PTR, CL_MEM_USE_HOST_PTR, CL_MEM_COPY_HOST_PTR | CL_MEM_ALLOC_HOST_PTR);
    flags |= one_in(4) ? CL_MEM_READ_ONLY : CL_MEM_READ_WRITE;
    if (flags & CL_MEM_USE_HOST_PTR) {
        EXPECT(store->pointer = aligned_alloc(STORE_SIZE, STORE_SIZE));
        memcpy(store->pointer, store->expected, STORE_SIZE);
    }
    void *host = store->pointer ? store->pointer : store->expected;
    EXPECT(store->memory = store->kind == STORE_IMAGE
                               ? clCreateImage(model->context, flags, &format, &shape, host, NULL)
                               : clCreateBuffer(model->context, flags, STORE_SIZE, host, NULL));
    if (store->pointer)
        OK(clSetMemObjectDestructorCallback(store->memory, free_backing, store->pointer));

    cl_mem_flags stated = 0;
    OK(clGetMemObjectInfo(store->memory, CL_MEM_FLAGS, sizeof stated, &stated, NULL));
    OK(clGetMemObjectInfo(store->memory, CL_MEM_HOST_PTR, sizeof host, &host, NULL));
    EXPECT(stated == flags && host == store->pointer);
}

void renew_store(struct model *model, struct store *store)
{
    release_store(model, store);
    *store = (struct store){.kind = ONE_OF(enum store_kind, STORE_BUFFER, STORE_BUFFER, STORE_IMAGE, STORE_SVM)};
    if ((store->kind == STORE_IMAGE && !model->has_images) || (store->kind == STORE_SVM && !model->has_svm))
        store->kind = STORE_BUFFER;
    randomise(store->expected, STORE_SIZE);
    (store->kind == STORE_SVM ? create_svm : create_memory_object)(model, store);
}

static void CL_CALLBACK note_built(cl_program program, void *flag)
{
    cl_uint references = 0;
    OK(clGetProgramInfo(program, CL_PROGRAM_REFERENCE_COUNT, sizeof references, &references, NULL));
    *(atomic_bool *)flag = true;
}

static cl_program build(struct model *model)
{
    /* It changes nothing, so that it has the same result on a driver that runs no code. */
    const char *source = "typedef float real;\n"
                         "kernel void idle(global const int *in, global int *out, real scale, local int *scratch)\n"
                         "{ if (scale < 0) out[0] = scratch[0] = in[0]; }";
    cl_program program = clCreateProgramWithSource(model->context, 1, &source, NULL, NULL);
    if (one_in(4)) {
        OK(clCompileProgram(program, 0, NULL, NULL, 0, NULL, NULL, NULL, NULL));
        cl_program linked = clLinkProgram(model->context, 0, NULL, NULL, 1, &program, NULL, NULL, NULL);
        OK(clReleaseProgram(program));
        return linked;
    }
    atomic_bool is_built = one_in(2);
    OK(clBuildProgram(program, 0, NULL, one_in(2) ? "-DUNUSED" : NULL, is_built ? NULL : note_built,
                      is_built ? NULL : &is_built));
    while (!is_built)
        usleep(NAP_US);
    return program;
}

void renew_kernel(struct model *model)
{
    if (model->kernel)
        OK(clReleaseKernel(model->kernel));
    if (model->program && one_in(8)) {
        OK(clReleaseProgram(model->program));
        model->program = NULL;
    }
    if (!model->program)
        model->program = build(model);
    EXPECT(model->kernel = clCreateKernel(model->program, "idle", NULL));
}
