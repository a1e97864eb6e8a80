/* The commands of a correct program. Each does to `expected` what the driver will do to the memory. */
#include "valid.h"

#include "valid_model.h"

#include <stdlib.h>
#include <string.h>

/* Rows of a store, in bytes. */
struct area {
    size_t offset, width, rows;
};

#define BYTE_ORIGIN(area) ((size_t[]){(area).offset % ROW, (area).offset / ROW, 0})
#define BYTE_REGION(area) ((size_t[]){(area).width, (area).rows, 1})
#define PIXEL_ORIGIN(area) ((size_t[]){(area).offset % ROW / PIXEL, (area).offset / ROW, 0})
#define PIXEL_REGION(area) ((size_t[]){(area).width / PIXEL, (area).rows, 1})

static const size_t corner[3];

static struct store *any_store(struct model *model)
{
    return &model->stores[below(STORE_COUNT)];
}

static struct area any_range(void)
{
    size_t pixels = 1 + below((size_t)SIDE * SIDE);
    return (struct area){below(SIDE * SIDE - pixels + 1) * PIXEL, pixels * PIXEL, 1};
}

static struct area any_rectangle(void)
{
    size_t width = 1 + below(SIDE), rows = 1 + below(SIDE), column = below(SIDE - width + 1);
    return (struct area){below(SIDE - rows + 1) * ROW + column * PIXEL, width * PIXEL, rows};
}

static struct area any_area(const struct store *store, bool buffer_may_have_rows)
{
    bool has_rows = store->kind == STORE_IMAGE || (store->kind == STORE_BUFFER && buffer_may_have_rows && one_in(3));
    return has_rows ? any_rectangle() : any_range();
}

static void copy_rows(unsigned char *to, size_t to_pitch, const unsigned char *from, size_t from_pitch,
                      struct area area)
{
    for (size_t row = 0; row < area.rows; row++)
        memcpy(to + row * to_pitch, from + row * from_pitch, area.width);
}

static unsigned char *host_memory(struct area area)
{
    unsigned char *bytes = malloc(area.width * area.rows);
    EXPECT(bytes);
    randomise(bytes, area.width * area.rows);
    return bytes;
}

/* A reference to the buffer, or to a new sub-buffer in which the range is at `offset`. */
static cl_mem view_of(const struct model *model, const struct store *store, struct area range, size_t *offset)
{
    *offset = range.offset;
    if (model->device_count > 1 || one_in(2)) {
        OK(clRetainMemObject(store->memory));
        return store->memory;
    }
    *offset %= model->alignment;
    cl_buffer_region region = {range.offset - *offset, *offset + range.width};
    cl_mem view = clCreateSubBuffer(store->memory, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL), parent = NULL;
    size_t origin = 0;
    OK(clGetMemObjectInfo(view, CL_MEM_OFFSET, sizeof origin, &origin, NULL));
    OK(clGetMemObjectInfo(view, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof parent, &parent, NULL));
    EXPECT(origin == region.origin && parent == store->memory);
    return view;
}

static void write_store(struct model *model)
{
    struct store *store = any_store(model);
    struct area area = any_area(store, true);
    struct plan plan = plan_begin(model, true);
    plan_writes(&plan, store);
    unsigned char *host = host_memory(area);
    copy_rows(store->expected + area.offset, ROW, host, area.width, area);
    if (store->kind == STORE_SVM) {
        OK(clEnqueueSVMMemcpy(plan.queue, plan.blocking, store->pointer + area.offset, host, area.width,
                              PLANNED(plan)));
    } else if (store->kind == STORE_IMAGE) {
        OK(clEnqueueWriteImage(plan.queue, store->memory, plan.blocking, PIXEL_ORIGIN(area), PIXEL_REGION(area), 0, 0,
                               host, PLANNED(plan)));
    } else if (area.rows > 1) {
        OK(clEnqueueWriteBufferRect(plan.queue, store->memory, plan.blocking, BYTE_ORIGIN(area), corner,
                                    BYTE_REGION(area), ROW, 0, 0, 0, host, PLANNED(plan)));
    } else {
        cl_mem view = view_of(model, store, area, &area.offset);
        OK(clEnqueueWriteBuffer(plan.queue, view, plan.blocking, area.offset, area.width, host, PLANNED(plan)));
        OK(clReleaseMemObject(view));
    }
    lend(&plan, (struct loan){.bytes = host});
    plan_end(&plan);
}

static void read_area(struct model *model, struct store *store, struct area area)
{
    struct plan plan = plan_begin(model, true);
    plan_reads(&plan, store);
    struct loan loan = {.bytes = host_memory(area), .expected = host_memory(area), .size = area.width * area.rows};
    copy_rows(loan.expected, area.width, store->expected + area.offset, ROW, area);
    if (store->kind == STORE_SVM) {
        OK(clEnqueueSVMMemcpy(plan.queue, plan.blocking, loan.bytes, store->pointer + area.offset, area.width,
                              PLANNED(plan)));
    } else if (store->kind == STORE_IMAGE) {
        OK(clEnqueueReadImage(plan.queue, store->memory, plan.blocking, PIXEL_ORIGIN(area), PIXEL_REGION(area), 0, 0,
                              loan.bytes, PLANNED(plan)));
    } else if (area.rows > 1) {
        OK(clEnqueueReadBufferRect(plan.queue, store->memory, plan.blocking, BYTE_ORIGIN(area), corner,
                                   BYTE_REGION(area), ROW, 0, 0, 0, loan.bytes, PLANNED(plan)));
    } else {
        cl_mem view = view_of(model, store, area, &area.offset);
        OK(clEnqueueReadBuffer(plan.queue, view, plan.blocking, area.offset, area.width, loan.bytes, PLANNED(plan)));
        OK(clReleaseMemObject(view));
    }
    lend(&plan, loan);
    plan_end(&plan);
}

static void read_store(struct model *model)
{
    struct store *store = any_store(model);
    read_area(model, store, any_area(store, true));
}

static void fill_store(struct model *model)
{
    struct store *store = any_store(model);
    struct area area = any_area(store, false);
    struct plan plan = plan_begin(model, false);
    plan_writes(&plan, store);
    _Alignas(PIXEL) unsigned char pattern[PIXEL];
    randomise(pattern, PIXEL);
    for (size_t x = 0; x < area.width; x += PIXEL)
        copy_rows(store->expected + area.offset + x, ROW, pattern, 0, (struct area){0, PIXEL, area.rows});
    if (store->kind == STORE_SVM)
        OK(clEnqueueSVMMemFill(plan.queue, store->pointer + area.offset, pattern, PIXEL, area.width, PLANNED(plan)));
    else if (store->kind == STORE_IMAGE)
        OK(clEnqueueFillImage(plan.queue, store->memory, pattern, PIXEL_ORIGIN(area), PIXEL_REGION(area),
                              PLANNED(plan)));
    else
        OK(clEnqueueFillBuffer(plan.queue, store->memory, pattern, PIXEL, area.offset, area.width, PLANNED(plan)));
    plan_end(&plan);
}

static void copy_store(struct model *model)
{
    struct store *from = any_store(model), *to = any_store(model);
    if (from == to || (from->kind == STORE_SVM) != (to->kind == STORE_SVM))
        return;
    struct area area = any_area(from->kind == STORE_IMAGE ? from : to, true);
    area.rows = from->kind == to->kind ? area.rows : 1;
    struct plan plan = plan_begin(model, false);
    plan_reads(&plan, from);
    plan_writes(&plan, to);
    copy_rows(to->expected + area.offset, ROW, from->expected + area.offset, ROW, area);
    const size_t *origin = PIXEL_ORIGIN(area), *region = PIXEL_REGION(area), offset = area.offset;
    if (to->kind == STORE_SVM)
        OK(clEnqueueSVMMemcpy(plan.queue, CL_FALSE, to->pointer + offset, from->pointer + offset, area.width,
                              PLANNED(plan)));
    else if (from->kind == STORE_IMAGE && to->kind == STORE_IMAGE)
        OK(clEnqueueCopyImage(plan.queue, from->memory, to->memory, origin, origin, region, PLANNED(plan)));
    else if (from->kind == STORE_IMAGE)
        OK(clEnqueueCopyImageToBuffer(plan.queue, from->memory, to->memory, origin, region, offset, PLANNED(plan)));
    else if (to->kind == STORE_IMAGE)
        OK(clEnqueueCopyBufferToImage(plan.queue, from->memory, to->memory, offset, origin, region, PLANNED(plan)));
    else if (area.rows > 1)
        OK(clEnqueueCopyBufferRect(plan.queue, from->memory, to->memory, BYTE_ORIGIN(area), BYTE_ORIGIN(area),
                                   BYTE_REGION(area), ROW, 0, ROW, 0, PLANNED(plan)));
    else
        OK(clEnqueueCopyBuffer(plan.queue, from->memory, to->memory, offset, offset, area.width, PLANNED(plan)));
    plan_end(&plan);
}

static unsigned char *map_area(struct model *model, struct store *store, struct area area, cl_map_flags flags,
                               size_t *pitch)
{
    struct plan plan = plan_begin(model, true);
    plan_writes(&plan, store);
    unsigned char *mapped = NULL;
    if (store->kind == STORE_SVM)
        OK(clEnqueueSVMMap(plan.queue, plan.blocking, flags, mapped = store->pointer + area.offset, area.width,
                           PLANNED(plan)));
    else if (store->kind == STORE_IMAGE)
        mapped = clEnqueueMapImage(plan.queue, store->memory, plan.blocking, flags, PIXEL_ORIGIN(area),
                                   PIXEL_REGION(area), pitch, NULL, PLANNED(plan), NULL);
    else
        mapped = clEnqueueMapBuffer(plan.queue, store->memory, plan.blocking, flags, area.offset, area.width,
                                    PLANNED(plan), NULL);
    EXPECT(mapped);
    plan_end(&plan);
    if (!plan.blocking)
        await(model, store->writer.event);
    return mapped;
}

static void map_store(struct model *model)
{
    struct store *store = any_store(model);
    struct area area = any_area(store, false);
    cl_map_flags flags = ONE_OF(cl_map_flags, CL_MAP_READ, CL_MAP_READ | CL_MAP_WRITE, CL_MAP_WRITE_INVALIDATE_REGION);
    size_t pitch = 0;
    unsigned char *mapped = map_area(model, store, area, flags, &pitch);
    for (size_t row = 0; row < area.rows; row++) {
        unsigned char *expected = store->expected + area.offset + row * ROW;
        EXPECT(!(flags & CL_MAP_READ) || memcmp(mapped + row * pitch, expected, area.width) == 0);
        if (flags != CL_MAP_READ) {
            randomise(expected, area.width);
            memcpy(mapped + row * pitch, expected, area.width);
        }
    }
    struct plan plan = plan_begin(model, false);
    plan_writes(&plan, store);
    OK(store->kind == STORE_SVM ? clEnqueueSVMUnmap(plan.queue, mapped, PLANNED(plan))
                                : clEnqueueUnmapMemObject(plan.queue, store->memory, mapped, PLANNED(plan)));
    plan_end(&plan);
}

/* Returns a reference that must last until the launch, or NULL. */
static cl_mem pass(const struct model *model, cl_uint index, const struct store *store)
{
    struct area range = any_range();
    if (store->kind == STORE_SVM) {
        OK(clSetKernelArgSVMPointer(model->kernel, index, store->pointer + range.offset));
        return NULL;
    }
    cl_mem view = view_of(model, store, range, &range.offset);
    OK(clSetKernelArg(model->kernel, index, sizeof(cl_mem), &view));
    return view;
}

static void launch(struct model *model)
{
    struct store *in = any_store(model), *out = any_store(model);
    if (in == out || in->kind == STORE_IMAGE || out->kind == STORE_IMAGE)
        return;
    cl_float scale = 1;
    cl_mem views[2] = {pass(model, 0, in), NULL};
    views[1] = pass(model, 1, out);
    OK(clSetKernelArg(model->kernel, 2, sizeof scale, &scale));
    OK(clSetKernelArg(model->kernel, 3, ROW, NULL));
    struct plan plan = plan_begin(model, false);
    plan_reads(&plan, in);
    plan_writes(&plan, out);
    OK(clEnqueueNDRangeKernel(plan.queue, model->kernel, 1, NULL, &(size_t){SIDE}, &(size_t){SIDE}, PLANNED(plan)));
    plan_end(&plan);
    for (size_t i = 0; i < LENGTH(views); i++)
        OK(views[i] ? clReleaseMemObject(views[i]) : CL_SUCCESS);
}

static void replace_something(struct model *model)
{
    if (one_in(2))
        renew_store(model, any_store(model));
    else if (one_in(2))
        renew_lane(model, &model->lanes[below(QUEUE_COUNT)]);
    else
        renew_kernel(model);
}

static void learn_devices(struct model *model)
{
    size_t size = 0;
    OK(clGetContextInfo(model->context, CL_CONTEXT_DEVICES, sizeof model->devices, model->devices, &size));
    model->device_count = (cl_uint)(size / sizeof(cl_device_id));
    model->has_svm = model->has_images = true;
    for (size_t i = 0; i < model->device_count; i++) {
        cl_device_svm_capabilities svm = 0;
        cl_uint has_images = 0, bits = 0;
        clGetDeviceInfo(model->devices[i], CL_DEVICE_SVM_CAPABILITIES, sizeof svm, &svm, NULL);
        OK(clGetDeviceInfo(model->devices[i], CL_DEVICE_IMAGE_SUPPORT, sizeof has_images, &has_images, NULL));
        OK(clGetDeviceInfo(model->devices[i], CL_DEVICE_MEM_BASE_ADDR_ALIGN, sizeof bits, &bits, NULL));
        model->has_svm &= svm != 0;
        model->has_images &= has_images != 0;
        model->alignment = bits / 8 > model->alignment ? bits / 8 : model->alignment;
    }
}

static void finish(struct model *model)
{
    for (struct store *store = model->stores; store < model->stores + STORE_COUNT; store++) {
        read_area(model, store,
                  store->kind == STORE_IMAGE ? (struct area){0, ROW, SIDE} : (struct area){0, STORE_SIZE, 1});
        release_store(model, store);
    }
    open_gate(model);
    settle_loans(model);
    for (size_t i = 0; i < QUEUE_COUNT; i++) {
        OK(clFinish(model->lanes[i].queue));
        OK(clReleaseCommandQueue(model->lanes[i].queue));
    }
    OK(clReleaseKernel(model->kernel));
    OK(clReleaseProgram(model->program));
}

void valid_run(cl_context context, unsigned seed, unsigned steps)
{
    static void (*const kinds[])(struct model *) = {
        write_store, read_store, fill_store, copy_store, copy_store, map_store, launch, launch, replace_something,
    };
    random_start(seed);
    struct model model = {.context = context};
    learn_devices(&model);
    for (size_t i = 0; i < QUEUE_COUNT; i++)
        renew_lane(&model, &model.lanes[i]);
    for (size_t i = 0; i < STORE_COUNT; i++)
        renew_store(&model, &model.stores[i]);
    renew_kernel(&model);
    while (steps--)
        kinds[below(LENGTH(kinds))](&model);
    finish(&model);
}
