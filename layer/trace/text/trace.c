/* Puts together the two halves of a call's line. */
#include "trace/text/trace.h"

#include "base/own_stack.h"
#include "call/decode.h"
#include "objects/kernel.h"
#include "objects/registry.h"
#include "report/config/options.h"
#include "report/output/process.h"
#include "report/report.h"
#include "trace/object_names.h"
#include "trace/text/answers.h"
#include "trace/text/filter.h"
#include "trace/text/kernel_arguments.h"
#include "trace/text/lines.h"
#include "trace/words.h"

#include <inttypes.h>
#include <time.h>

static bool is_wanted[ENTRY_COUNT];

void trace_start(void)
{
    filter_functions(&options.trace_functions, is_wanted, report_notice);
    lines_start();
}

void trace_finish(void)
{
    lines_finish();
}

void trace_make_way_for_text(void)
{
    lines_make_way_for_text();
}

static const struct kernel *kernel_behind(const void *handle)
{
    const struct object *object = registry_find(handle);
    return object && object->kind == OBJECT_KERNEL && object_exists(object) ? (const struct kernel *)object : NULL;
}

/* The record of the kernel that a call takes, or NULL. */
static const struct kernel *kernel_of(const struct call *call)
{
    size_t index = entry_find_parameter(call->row, API_KERNEL);
    return index < call->row->parameter_count ? kernel_behind(call->arguments[index].as_KERNEL) : NULL;
}

static bool passes_filters(const struct call *call)
{
    if (!is_wanted[call->row->id] || !options.trace_kernels.count)
        return is_wanted[call->row->id];
    if (call->row->id == ENTRY_clCreateKernel) {
        struct text name = {0};
        decode_read_string(&name, GIVEN(call, STRING), SIZE_MAX);
        bool passes = filter_passes(&options.trace_kernels, text_string(&name));
        text_free(&name);
        return passes;
    }
    const struct kernel *kernel = kernel_of(call);
    return kernel && filter_passes(&options.trace_kernels, kernel->signature->name);
}

static void write_handle(const struct decoder *decoder, const void *handle)
{
    write_object_name(decoder, handle);
    const struct kernel *kernel = decoder->call->row->form == ENTRY_FORM_COMMAND ? kernel_of(decoder->call) : NULL;
    if (kernel && kernel == kernel_behind(handle))
        write_launch_arguments(decoder, kernel);
}

static void write_set_argument(const struct decoder *decoder, const void *value, size_t size)
{
    write_kernel_argument(decoder, kernel_of(decoder->call), GIVEN(decoder->call, UINT), value, size);
}

static struct decoder decoder_for(const struct call *call, struct text *text)
{
    return (struct decoder){.text = text,
                            .call = call,
                            .equals = "=",
                            .hides_times = !(options.trace_show & SHOW_TIMES),
                            .hides_binary_sizes = !(options.trace_show & SHOW_ADDRESSES),
                            .write_handle = write_handle,
                            .write_pointer = write_pointer_name,
                            .write_kernel_argument = write_set_argument,
                            .write_answer = write_answer};
}

/* Threads are numbered by their first calls. */
static unsigned number_of_this_thread(void)
{
    static atomic_uint count;
    static _Thread_local unsigned number;
    return number ? number : (number = ++count);
}

static void write_prefix(struct text *line, struct call *call)
{
    struct process process = process_identify();
    struct timespec now;
    if ((options.trace_show & SHOW_TIMES) && clock_gettime(CLOCK_REALTIME, &now) == 0)
        text_printf(line, "%lld.%06ld ", (long long)now.tv_sec, now.tv_nsec / 1000);
    if (options.trace_show & SHOW_PIDS)
        text_printf(line, "[pid %ld] ", process.pid);
    if (process.rank != NO_RANK)
        text_printf(line, "[rank %ld] ", process.rank);
    if (number_of_this_thread() > 1)
        text_printf(line, "[thread %u] ", number_of_this_thread());
    text_printf(line, "%s: ", words_of_site(call->site)->plain);
}

/* A call that the filters hide is decoded all the same, so that objects get the names that they have without them. */
static void write_first_half(void *argument)
{
    struct observation *observation = argument;
    struct text line = {0};
    bool is_shown = passes_filters(observation->call);
    number_of_this_thread();
    if (is_shown)
        write_prefix(&line, observation->call);
    struct decoder decoder = decoder_for(observation->call, &line);
    decode_call(&decoder);
    if (is_shown)
        observation->line = lines_begin(&line);
    text_free(&line);
}

static void write_second_half(void *argument)
{
    const struct observation *observation = argument;
    struct text result = {0}, resumption = {0};
    struct decoder decoder = decoder_for(observation->call, &result);
    text_printf(&result, " = ");
    decode_results(&decoder);
    text_printf(&result, "\n");
    if (observation->line) {
        write_prefix(&resumption, observation->call);
        text_printf(&resumption, "... %s", observation->call->api);
        lines_end(observation->line, &resumption, &result);
    }
    text_free(&result);
    text_free(&resumption);
}

void trace_begin_call(struct observation *observation)
{
    call_site(observation->call);
    run_on_own_stack(write_first_half, observation);
}

void trace_end_call(const struct observation *observation)
{
    run_on_own_stack(write_second_half, (void *)observation);
}
