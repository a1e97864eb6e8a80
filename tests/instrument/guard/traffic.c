/* Random but correct use of a buffer and its sub-buffers, against a model on the host. Padding turns a parent and its
 * children into siblings, which a driver has to keep just as coherent. */
#include "harness/fixture.h"

#include <stdlib.h>
#include <string.h>

enum { PART = 1024, PARTS = 4, WORDS = PARTS * PART, STEPS = 400, ROUNDS = 8 };

struct view {
    cl_mem buffer;
    cl_uint *model;
    size_t words;
};

static cl_uint model[WORDS];
static cl_kernel add_first;
static unsigned seed = 1;

static size_t pick(size_t choices)
{
    return (size_t)rand_r(&seed) % choices;
}

static void write_word(cl_command_queue on, const struct view *view)
{
    size_t at = pick(view->words);
    view->model[at] = (cl_uint)rand_r(&seed);
    EXPECT(!clEnqueueWriteBuffer(on, view->buffer, CL_TRUE, at * sizeof *model, sizeof *model, &view->model[at], 0,
                                 NULL, NULL));
}

static void fill(cl_command_queue on, const struct view *view)
{
    cl_uint value = (cl_uint)rand_r(&seed);
    for (size_t i = 0; i < view->words; i++)
        view->model[i] = value;
    EXPECT(!clEnqueueFillBuffer(on, view->buffer, &value, sizeof value, 0, view->words * sizeof value, 0, NULL, NULL));
}

static void compare(cl_command_queue on, const struct view *view)
{
    static cl_uint copy[WORDS];
    EXPECT(!clEnqueueReadBuffer(on, view->buffer, CL_TRUE, 0, view->words * sizeof *copy, copy, 0, NULL, NULL));
    EXPECT(memcmp(copy, view->model, view->words * sizeof *copy) == 0);
}

static void change_through_a_mapping(cl_command_queue on, const struct view *view)
{
    size_t size = view->words * sizeof *model, last = view->words - 1;
    cl_uint *mapped =
        clEnqueueMapBuffer(on, view->buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, size, 0, NULL, NULL, NULL);
    EXPECT(mapped && memcmp(mapped, view->model, size) == 0);
    mapped[0] = ++view->model[0];
    mapped[last] = ++view->model[last];
    EXPECT(!clEnqueueUnmapMemObject(on, view->buffer, mapped, 0, NULL, NULL));
}

static void migrate(cl_command_queue on, const struct view *view)
{
    EXPECT(!clEnqueueMigrateMemObjects(on, 1, &view->buffer, pick(2) ? CL_MIGRATE_MEM_OBJECT_HOST : 0, 0, NULL, NULL));
}

/* `first` is the first word of `input`, or 1 if that is NULL. */
static void launch(cl_command_queue on, const struct view *out, cl_mem input, cl_uint first)
{
    for (size_t i = 0; i < out->words; i++)
        out->model[i] += first;
    EXPECT(!SET_ARGUMENT(add_first, 0, out->buffer) && !SET_ARGUMENT(add_first, 1, input));
    EXPECT(!clEnqueueNDRangeKernel(on, add_first, 1, NULL, &out->words, NULL, 0, NULL, NULL));
}

static void take_step(cl_command_queue on, const struct view views[PARTS + 1])
{
    static void (*const steps[])(cl_command_queue, const struct view *) = {write_word, fill, compare,
                                                                           change_through_a_mapping, migrate};
    size_t chosen = pick(PARTS + 1);
    if (pick(2))
        steps[pick(sizeof steps / sizeof *steps)](on, &views[chosen]);
    else if (chosen < PARTS && pick(2))
        launch(on, &views[chosen], views[(chosen + 1) % PARTS].buffer, *views[(chosen + 1) % PARTS].model);
    else
        launch(on, &views[chosen], NULL, 1);
}

static void run_round(cl_mem_flags flags, const cl_command_queue queues[2])
{
    for (size_t i = 0; i < WORDS; i++)
        model[i] = (cl_uint)rand_r(&seed);
    struct view views[PARTS + 1], *whole = &views[PARTS];
    *whole =
        (struct view){clCreateBuffer(context, flags | CL_MEM_COPY_HOST_PTR, sizeof model, model, NULL), model, WORDS};
    for (size_t i = 0; i < PARTS; i++) {
        cl_mem part = make_sub_buffer(whole->buffer, i * PART * sizeof *model, PART * sizeof *model);
        views[i] = (struct view){part, &model[i * PART], PART};
    }
    size_t turn = 0;
    for (size_t i = 0; i < STEPS; i++) {
        take_step(queues[turn], views);
        if (pick(16) == 0) {
            clFinish(queues[turn]);
            turn = !turn;
        }
    }
    compare(queues[turn], whole);
    clReleaseMemObject(whole->buffer);
}

/* Only at level full, since NVIDIA's driver alone crashes at migrating a sub-buffer to the host. */
SCENARIO(parent_and_sub_buffers_stay_coherent, .options = "level=full")
{
    const cl_command_queue queues[] = {queue, make_queue(0)};
    add_first = make_kernel("kernel void add_first(global uint *out, global const uint *in)"
                            "{ out[get_global_id(0)] += in ? *in : 1; }");
    for (size_t i = 0; i < ROUNDS; i++)
        run_round(i % 2 ? CL_MEM_ALLOC_HOST_PTR : CL_MEM_READ_WRITE, queues);
}
