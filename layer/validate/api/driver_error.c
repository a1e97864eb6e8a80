#include "validate/api/driver_error.h"

#include "base/allocate.h"
#include "base/hash.h"
#include "base/sizes.h"
#include "base/text.h"
#include "call/finding.h"
#include "call/names.h"
#include "host/stack/peek.h"
#include "host/stack/thread.h"
#include "objects/context.h"
#include "objects/kernel.h"
#include "objects/registry.h"
#include "validate/api/pointer.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_STRING_SHOWN = 120, MAX_PROPERTIES_SHOWN = 8, MAX_MESSAGES = 32 };

_Thread_local bool driver_is_muted;

struct rejected_call {
    const char *names;
    size_t count;
    struct value values[MAX_CALL_ARGUMENTS];
};

/* The thread's last, or NULL. It is on the heap, since thread-local space is scarce. */
static struct rejected_call *rejected_call(void)
{
    struct host_thread *thread = host_thread();
    if (thread && !thread->rejected_call)
        thread->rejected_call = allocate(1, sizeof(struct rejected_call));
    return thread ? thread->rejected_call : NULL;
}

void note_rejected_arguments(const char *names, const struct value *values, size_t count)
{
    struct rejected_call *rejected = rejected_call();
    if (!rejected)
        return;
    rejected->names = names;
    rejected->count = count;
    memcpy(rejected->values, values, count * sizeof *values);
}

static void write_pointer(struct text *text, const void *pointer)
{
    const struct object *object = registry_find(pointer);
    if (!pointer)
        text_printf(text, "NULL");
    else if (!object || !object_is_referenced(object))
        text_printf(text, "%p", pointer);
    else if (object->kind == OBJECT_KERNEL)
        text_printf(text, "<kernel '%s'>", ((const struct kernel *)object)->signature->name);
    else if (object->kind == OBJECT_DEVICE)
        text_printf(text, "<device '%s'>", ((const struct device *)object)->name);
    else if (object->kind == OBJECT_MEMORY || object->kind == OBJECT_SVM)
        text_printf(text, "<%s of %zu bytes>", object_name(object), ((const struct memory *)object)->size);
    else
        text_printf(text, "<%s %p>", object_name(object), pointer);
}

static void write_properties(struct text *text, const cl_properties *list)
{
    cl_properties pair[2];
    text_printf(text, "{");
    for (size_t i = 0; i < MAX_PROPERTIES_SHOWN && peek(pair, list + 2 * i, sizeof pair) && pair[0]; i++)
        text_printf(text, "%s%s: %#" PRIx64, i ? ", " : "", constant_name(pair[0]).text, (uint64_t)pair[1]);
    text_printf(text, "}");
}

/* Returns false if the parameter is none of the structures of OpenCL. */
static bool write_structure(struct text *text, const char *name, const void *pointer)
{
    cl_image_format format;
    cl_image_desc shape;
    if (strcmp(name, "image_format") == 0 && peek(&format, pointer, sizeof format))
        text_printf(text, "{%s, %s}", constant_name(format.image_channel_order).text,
                    constant_name(format.image_channel_data_type).text);
    else if (strcmp(name, "image_desc") == 0 && peek(&shape, pointer, sizeof shape))
        text_printf(text, "{%s, %zu x %zu x %zu}", constant_name(shape.image_type).text, shape.image_width,
                    shape.image_height, shape.image_depth);
    else if (strcmp(name, "properties") == 0 && pointer && sizeof(cl_context_properties) == sizeof(cl_properties))
        write_properties(text, pointer);
    else
        return false;
    return true;
}

static bool is_constant(const char *name)
{
    return strstr(name, "_name") || strstr(name, "_type") || strstr(name, "_mode") || strstr(name, "properties");
}

static void write_value(struct text *text, const char *name, struct value value, size_t dimensions)
{
    const void *pointer = as_pointer(value.bits);
    size_t sizes[3];
    if (value.kind == VALUE_SIGNED)
        text_printf(text, "%" PRId64, (int64_t)value.bits);
    else if (value.kind == VALUE_UNSIGNED && strcmp(name, "flags") == 0)
        text_printf(text, "%s", memory_flags_name(value.bits).text);
    else if (value.kind == VALUE_UNSIGNED && is_constant(name))
        text_printf(text, "%s", constant_name(value.bits).text);
    else if (value.kind == VALUE_UNSIGNED)
        text_printf(text, "%" PRIu64, value.bits);
    else if (value.kind == VALUE_STRING && is_readable(pointer, 1))
        text_printf(text, "\"%.*s\"", MAX_STRING_SHOWN, (const char *)pointer);
    else if (value.kind == VALUE_SIZES && (strstr(name, "work_") || strstr(name, "origin") || strstr(name, "region")) &&
             peek(sizes, pointer, dimensions * sizeof *sizes))
        text_printf(text, "{%s}", extent_name(sizes, dimensions).text);
    else if (!write_structure(text, name, pointer))
        write_pointer(text, pointer);
}

/* Takes the next name off the list; of `command.event` only "event". */
static struct name next_name(const char **names)
{
    const char *start = *names + strspn(*names, ", &"), *end = start + strcspn(start, ",");
    *names = end;
    for (const char *at = start; at < end; at++)
        start = *at == '.' || *at == '>' ? at + 1 : start;
    struct name name = {""};
    memcpy(name.text, start, size_min((size_t)(end - start), sizeof name.text - 1));
    return name;
}

static void write_call(struct text *text, const char *api)
{
    const struct rejected_call *rejected = rejected_call();
    const char *names = rejected ? rejected->names : NULL;
    size_t dimensions = 3;
    text_printf(text, "%s(", api);
    for (size_t i = 0; names && i < rejected->count; i++) {
        struct name name = next_name(&names);
        if (strcmp(name.text, "work_dim") == 0)
            dimensions = size_min(rejected->values[i].bits, dimensions);
        text_printf(text, "%s%s = ", i ? ", " : "", name.text);
        write_value(text, name.text, rejected->values[i], dimensions);
    }
    text_printf(text, ")");
}

void report_driver_error(struct call *call)
{
    if (call->context && call->context->is_lost)
        return;
    bool is_shortage = call->status == CL_MEM_OBJECT_ALLOCATION_FAILURE || call->status == CL_OUT_OF_HOST_MEMORY;
    struct finding *finding = finding_open(call, is_shortage ? RULE_DRIVER_OUT_OF_MEMORY : RULE_DRIVER_ERROR);
    if (!finding)
        return;
    struct text arguments = {0};
    write_call(&arguments, call->api);
    finding_message(finding, "%s failed with %s", call->api, error_name(call->status).text);
    finding_note(finding, "%s", text_string(&arguments));
    text_free(&arguments);
    finding_close(finding);
}

void report_driver_message(const struct site *site, const char *message)
{
    /* Messages that differ only in an address could otherwise go on for ever. */
    static atomic_uint printed;
    if (driver_is_muted || !message)
        return;
    uint64_t variant = printed < MAX_MESSAGES ? hash_bytes(message, strlen(message), 0) : 0;
    struct finding *finding =
        finding_open_at(&(struct origin){"clCreateContext", site, NULL}, RULE_DRIVER_MESSAGE, variant);
    printed += finding != NULL;
    size_t length = strlen(message);
    length -= length && message[length - 1] == '\n';
    finding_message(finding, "the driver says: %.*s", (int)length, message);
    finding_close(finding);
}
