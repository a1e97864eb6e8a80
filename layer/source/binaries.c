/* Under the hash of a binary the cache has a record `translation(options, front end, reply)` for each text in it. If
 * the front end has changed since, it reads the preprocessed text in the reply again. */
#include "source/binaries.h"

#include "base/allocate.h"
#include "base/own_stack.h"
#include "driver/driver.h"
#include "source/helper.h"
#include "source/translate.h"

struct binaries {
    struct program *program;
    size_t count;
    const cl_device_id *devices;
    const size_t *lengths;
    const unsigned char *const *bytes;
};

static struct cache_key key_of(const struct binaries *binaries, size_t index)
{
    struct cache_key key = cache_key_for("binary");
    cache_key_add(&key, binaries->bytes[index], binaries->lengths[index]);
    return key;
}

static uint64_t helper_version(void)
{
    struct cache_key key = {0};
    helper_identify(&key);
    return key.halves[0];
}

static void write_entry(struct cache_key key, const struct translation_list *list, uint64_t device)
{
    struct text entry = {0};
    for (size_t i = 0; i < list->count; i++) {
        const struct translation *translation = list->uses[i].translation;
        if (!(list->uses[i].devices & device) || translation->failure)
            continue;
        size_t record = wire_open(&entry, "translation");
        wire_put_string(&entry, translation->options);
        wire_put_number(&entry, helper_version());
        wire_put_bytes(&entry, translation->reply.bytes, translation->reply.length);
        wire_close(&entry, record);
    }
    if (entry.length)
        cache_write(key, &entry);
    text_free(&entry);
}

static void remember(void *argument)
{
    struct binaries *binaries = argument;
    struct program *program = binaries->program;
    cl_program handle = LOAD(program->object.handle);
    struct translation_list *list = program_hold_translations(program);
    cl_device_id *devices = allocate(binaries->count, sizeof(cl_device_id));
    size_t *lengths = allocate(binaries->count, sizeof *lengths), size = 0;
    binaries->lengths = lengths;
    if (list && devices && lengths &&
        !driver.clGetProgramInfo(handle, CL_PROGRAM_DEVICES, binaries->count * sizeof(cl_device_id), devices, &size) &&
        !driver.clGetProgramInfo(handle, CL_PROGRAM_BINARY_SIZES, binaries->count * sizeof *lengths, lengths, NULL)) {
        for (size_t i = 0; i < size / sizeof(cl_device_id); i++) {
            if (binaries->bytes[i] && lengths[i])
                write_entry(key_of(binaries, i), list, program_device_bit(program, devices[i]));
        }
    }
    free(devices);
    free(lengths);
    translation_list_drop(list);
}

void remember_binaries(struct program *program, unsigned char *const *binaries, size_t count)
{
    run_on_own_stack(remember,
                     &(struct binaries){.program = program, .count = count, .bytes = (const unsigned char **)binaries});
}

static struct translation *read_translation(struct wire in, const struct context *context, const struct device *device)
{
    struct translation *translation = translation_create(wire_string(&in));
    bool is_current = wire_number(&in, UINT64_MAX) == helper_version();
    size_t size;
    const char *reply = wire_bytes(&in, &size);
    if (!translation)
        return NULL;
    struct inquiry inquiry = {0};
    if (is_current) {
        text_append(&inquiry.reply, reply, size);
    } else {
        inquiry_prepare(&inquiry, compiler_of(context, device, translation->options), JOB_FACTS, translation->options);
        wire_put_record(&inquiry.request, "unit", wire_find(wire_of(reply, size, in.failed), "unit"));
        inquiry_start(&inquiry);
        inquiry_finish(&inquiry, true);
    }
    translation_read(translation, &inquiry.reply, inquiry.failure);
    return translation;
}

/* A binary that is not known leaves a translation that says so. */
static struct translation_list *recall_one(const struct binaries *binaries, size_t index, uint64_t bit)
{
    const struct device *device = device_learn(binaries->devices[index]);
    struct text entry = {0};
    if (device)
        cache_read(key_of(binaries, index), &entry);
    bool failed = false;
    struct wire in = wire_of(entry.bytes, entry.length, &failed), record;
    struct translation_list *list = translation_list_create(wire_count(in, "translation") + 1);
    struct translation *translation;
    while (list && wire_next(&in, "translation", &record) &&
           (translation = read_translation(record, binaries->program->object.context, device))) {
        translation_list_add(list, translation, bit);
        translation_drop(translation);
    }
    if (list && !list->count && (translation = translation_create(""))) {
        translation->failure = "the program came from a binary that Focal has not seen being built";
        translation_list_add(list, translation, bit);
        translation_drop(translation);
    }
    text_free(&entry);
    return list;
}

static void recall(void *argument)
{
    const struct binaries *binaries = argument;
    for (size_t i = 0; i < binaries->count; i++) {
        uint64_t bit = program_device_bit(binaries->program, binaries->devices[i]);
        if (binaries->bytes[i])
            program_set_translations(binaries->program, bit, recall_one(binaries, i, bit));
    }
}

void recall_binaries(struct program *program, size_t count, const cl_device_id *devices, const size_t *lengths,
                     const unsigned char *const *binaries)
{
    run_on_own_stack(recall, &(struct binaries){program, count, devices, lengths, binaries});
}
