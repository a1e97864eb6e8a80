/* Numbers the objects of each kind in the order in which the trace meets them. */
#include "trace/object_names.h"

#include "host/variables/result_name.h"
#include "objects/attachment.h"
#include "objects/kernel.h"
#include "objects/registry.h"
#include "objects/svm.h"
#include "report/config/options.h"
#include "trace/words.h"

#include <string.h>

enum { LABEL_IMAGE = OBJECT_KIND_COUNT, LABEL_PIPE, LABEL_COUNT };

static const char *const labels[LABEL_COUNT] = {
    [OBJECT_PLATFORM] = "platform",
    [OBJECT_DEVICE] = "device",
    [OBJECT_CONTEXT] = "context",
    [OBJECT_QUEUE] = "queue",
    [OBJECT_MEMORY] = "buffer",
    [OBJECT_SAMPLER] = "sampler",
    [OBJECT_PROGRAM] = "program",
    [OBJECT_KERNEL] = "kernel",
    [OBJECT_EVENT] = "event",
    [OBJECT_SVM] = "svm",
    [OBJECT_COMMAND_BUFFER] = "command_buffer",
    [OBJECT_SEMAPHORE] = "semaphore",
    [LABEL_IMAGE] = "image",
    [LABEL_PIPE] = "pipe",
};

struct object_name {
    struct attachment attachment;
    atomic_ulong number;
    _Atomic(const char *) title; /* of its variable or its kernel function; interned, or NULL */
};

static const struct attachment_kind name_kind = {sizeof(struct object_name), NULL};

static size_t label_of(const struct object *object)
{
    const struct memory *memory = (const struct memory *)object;
    if (object->kind != OBJECT_MEMORY || memory->type == CL_MEM_OBJECT_BUFFER)
        return object->kind;
    return memory_is_image(memory) ? LABEL_IMAGE : LABEL_PIPE;
}

/* NULL when memory has run out. */
static struct object_name *name_of(struct object *object)
{
    static atomic_ulong counts[LABEL_COUNT];
    struct object_name *name = attachment_get(object, &name_kind);
    if (name && !name->number) {
        name->number = ++counts[label_of(object)];
        if (object->kind == OBJECT_KERNEL && object_exists(object))
            name->title = ((const struct kernel *)object)->signature->name;
        else if (object->kind > OBJECT_DEVICE && object->created)
            name->title = site_result_name(object->created);
    }
    return name;
}

static void write_address(struct text *text, const void *pointer)
{
    if (options.trace_show & SHOW_ADDRESSES)
        text_printf(text, "@%p", pointer);
}

unsigned long write_stable_name(struct text *text, struct object *object)
{
    const struct object_name *name = name_of(object);
    unsigned long number = name ? name->number : 0;
    text_printf(text, "%s#%lu", labels[label_of(object)], number);
    if (name && name->title && (object->kind == OBJECT_KERNEL || strcmp(name->title, labels[label_of(object)]) != 0))
        text_printf(text, " '%s'", words_of_name(name->title)->plain);
    return number;
}

void write_record_name(struct text *text, struct object *object, size_t offset)
{
    write_stable_name(text, object);
    if (offset)
        text_printf(text, "+%zu", offset);
    write_address(text, (const char *)LOAD(object->handle) + offset);
    if (!object_is_referenced(object))
        text_printf(text, " (released)");
}

void write_object_name(const struct decoder *decoder, const void *handle)
{
    struct object *object = registry_find(handle);
    if (object) {
        write_record_name(decoder->text, object, 0);
    } else {
        text_printf(decoder->text, "unknown");
        write_address(decoder->text, handle);
    }
}

/* Numbering the host's blocks would not do: where malloc() reuses an address depends on what the driver did before. */
void write_pointer_name(const struct decoder *decoder, const void *pointer)
{
    struct memory *allocation = svm_find(pointer);
    if (allocation) {
        write_record_name(decoder->text, &allocation->object, svm_offset(allocation, pointer));
    } else {
        text_printf(decoder->text, "host");
        write_address(decoder->text, pointer);
    }
}

void name_new_objects(struct call *call)
{
    struct object *object = api_types[call->row->result].kind < OBJECT_KIND_COUNT ? registry_find(call->result) : NULL;
    if (object)
        name_of(object);
}
