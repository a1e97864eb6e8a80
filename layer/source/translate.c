/* There is one inquiry for each different compiler among the devices of a build. */
#include "source/translate.h"

#include "base/allocate.h"
#include "base/hash.h"
#include "base/own_stack.h"
#include "base/sizes.h"
#include "source/read_facts.h"

#include <string.h>

struct translating {
    const struct build_input *input; /* only while it begins */
    struct program *program;
    uint64_t devices;
    bool build_failed;
    size_t count;
    struct part {
        struct inquiry inquiry;
        struct translation *translation;
        uint64_t devices;
    } parts[];
};

struct wire translation_unit(const struct translation *translation, bool *failed)
{
    return wire_find(wire_of(translation->reply.bytes, translation->reply.length, failed), "unit");
}

void translation_read(struct translation *translation, struct text *reply, const char *failure)
{
    translation->reply = *reply;
    *reply = (struct text){0};
    bool is_malformed = false;
    struct wire in = wire_of(translation->reply.bytes, translation->reply.length, &is_malformed), record;
    struct wire facts = wire_find(in, "facts"), unit = wire_find(in, "unit");
    translation->facts = read_facts(facts, &translation->arena);
    translation->facts_hash = hash_bytes(facts.at, wire_size(facts), 0);
    translation->text = wire_next(&unit, "file", &record) && !*wire_string(&record) ? wire_string(&record) : NULL;
    if (!failure && wire_next(&in, "failure", &record)) {
        failure = "the front end could not read the source";
        translation->detail = wire_string(&record);
    }
    if (is_malformed) {
        translation->facts = (struct unit_facts){0};
        translation->text = translation->detail = NULL;
    }
    translation->failure = failure || !is_malformed ? failure : MALFORMED_REPLY;
    if (translation->failure)
        translation->facts.kernel_count = 0;
}

/* Some drivers add the options in these variables to every build, after the program's. */
static struct text effective_options(const char *options, const struct quirks *quirks)
{
    const char *const added[] = {quirks->reads_pocl_build_flags ? getenv("POCL_EXTRA_BUILD_FLAGS") : NULL,
                                 quirks->reads_amd_build_options ? getenv("AMD_OCL_BUILD_OPTIONS_APPEND") : NULL};
    struct text all = {0};
    text_printf(&all, "%s", options ? options : "");
    for (size_t i = 0; i < LENGTH(added); i++) {
        if (added[i])
            text_printf(&all, " %s", added[i]);
    }
    return all;
}

static void write_source_record(struct text *request, const char *text)
{
    size_t record = wire_open(request, "source");
    wire_put_string(request, text);
    wire_close(request, record);
}

struct translation *translate_without_driver(const char *text)
{
    static const struct device no_device;
    struct translation *translation = translation_create("");
    if (!translation)
        return NULL;
    struct inquiry inquiry;
    inquiry_prepare(&inquiry, (struct compiler){.device = &no_device}, JOB_FACTS, "");
    write_source_record(&inquiry.request, text);
    inquiry_start(&inquiry);
    inquiry_finish(&inquiry, false);
    translation_read(translation, &inquiry.reply, inquiry.failure);
    return translation;
}

static void write_texts(struct text *request, const struct build_input *input)
{
    write_source_record(request, input->program->text);
    for (const struct embedded_header *header = input->headers; header < input->headers + input->header_count;
         header++) {
        if (!header->program || !header->program->text)
            continue;
        size_t record = wire_open(request, "header");
        wire_put_string(request, header->name);
        wire_put_string(request, header->program->text);
        wire_close(request, record);
    }
}

static void add_device(struct translating *translating, size_t index, const char *options)
{
    const struct context *context = translating->program->object.context;
    struct compiler compiler = compiler_of(context, context->devices[index], options);
    struct part *part = translating->parts, *end = part + translating->count;
    while (part < end && !cache_keys_equal(part->inquiry.compiler.key, compiler.key))
        part++;
    part->devices |= (UINT64_C(1) << index);
    if (part < end)
        return;
    translating->count++;
    part->translation = translation_create(options);
    inquiry_prepare(&part->inquiry, compiler, JOB_FACTS, options);
    write_texts(&part->inquiry.request, translating->input);
    inquiry_start(&part->inquiry);
}

static void begin(void *argument)
{
    struct translating *translating = argument;
    const struct context *context = translating->program->object.context;
    struct text options = effective_options(translating->input->options, &context->platform->quirks);
    for (size_t i = 0; !options.truncated && i < size_min(context->device_count, 64); i++) {
        if (translating->devices >> i & 1)
            add_device(translating, i, options.bytes);
    }
    text_free(&options);
}

struct translating *translate_begin(const struct build_input *input)
{
    const struct context *context = input->program->object.context;
    struct translating *translating =
        context && input->program->text ? allocate(1, sizeof *translating + context->device_count * sizeof(struct part))
                                        : NULL;
    if (!translating)
        return NULL;
    *translating = (struct translating){.input = input, .program = input->program, .devices = input->devices};
    object_hold(&input->program->object);
    run_on_own_stack(begin, translating);
    return translating;
}

static void end(void *argument)
{
    struct translating *translating = argument;
    struct translation_list *made = translation_list_create(translating->count);
    for (struct part *part = translating->parts; part < translating->parts + translating->count; part++) {
        inquiry_finish(&part->inquiry, !translating->build_failed);
        if (translating->build_failed && !part->inquiry.failure)
            part->inquiry.failure = "the program's last build failed";
        if (made && part->translation) {
            translation_read(part->translation, &part->inquiry.reply, part->inquiry.failure);
            translation_list_add(made, part->translation, part->devices);
        }
        text_free(&part->inquiry.reply);
        translation_drop(part->translation);
    }
    program_set_translations(translating->program, translating->devices, made);
}

void translate_end(struct translating *translating, bool build_failed)
{
    if (!translating)
        return;
    translating->build_failed = build_failed;
    if (!run_on_own_stack(end, translating)) {
        translating->build_failed = true; /* which spares the stack a probe */
        end(translating);
    }
    object_drop(&translating->program->object);
    free(translating);
}
