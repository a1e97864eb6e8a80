/* A twin is made of the text as it was preprocessed at the build, so no file is read again. */
#include "source/twin.h"

#include "base/intern.h"
#include "base/own_stack.h"
#include "source/translate.h"

struct order {
    const struct program *program;
    const struct device *device;
    struct kernel_source source;
    const struct twin_wishes *wishes;
    struct text *blob;
    const char *failure;
};

static const char *read_reply(const struct text *reply, struct text *blob)
{
    bool is_malformed = false;
    struct wire in = wire_of(reply->bytes, reply->length, &is_malformed), record;
    if (wire_next(&in, "failure", &record)) {
        const char *reason = wire_string(&record);
        return is_malformed ? MALFORMED_REPLY : intern(reason);
    }
    size_t size;
    record = wire_find(in, "twin");
    const char *bytes = wire_bytes(&record, &size);
    text_append(blob, bytes, size);
    return is_malformed ? MALFORMED_REPLY : blob->truncated ? "memory ran out" : NULL;
}

static void fetch(void *argument)
{
    struct order *order = argument;
    const struct translation *translation = order->source.translation;
    struct inquiry inquiry;
    inquiry_prepare(&inquiry, compiler_of(order->program->object.context, order->device, translation->options),
                    JOB_TWIN, translation->options);
    wire_put_record(&inquiry.request, "unit", translation_unit(translation, &(bool){false}));
    size_t record = wire_open(&inquiry.request, "twin");
    wire_put_string(&inquiry.request, order->source.facts->name);
    wire_put_bytes(&inquiry.request, order->wishes, sizeof *order->wishes);
    wire_close(&inquiry.request, record);
    inquiry_start(&inquiry);
    inquiry_finish(&inquiry, true);
    order->failure = inquiry.failure ? inquiry.failure : read_reply(&inquiry.reply, order->blob);
    text_free(&inquiry.reply);
}

const char *twin_fetch(struct program *program, const struct device *device, const char *kernel,
                       const struct twin_wishes *wishes, struct text *blob, struct translation **translation)
{
    struct kernel_source source =
        program_find_kernel(program, kernel, program_device_bit(program, LOAD(device->object.handle)));
    *translation = source.translation;
    if (!source.facts)
        return program_why_no_facts(program, source);
    struct order order = {program, device, source, wishes, blob, "memory ran out"};
    run_on_own_stack(fetch, &order);
    return order.failure;
}
