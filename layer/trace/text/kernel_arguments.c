/* Decides what each argument of a kernel is: an object, local memory, a value of a known type, or just bytes. */
#include "trace/text/kernel_arguments.h"

#include "base/allocate.h"
#include "host/stack/peek.h"
#include "objects/facts.h"
#include "objects/registry.h"
#include "report/output/escape.h"
#include "trace/object_names.h"
#include "trace/text/kernel_values.h"

#include <string.h>

enum { MAX_VALUE_SIZE = 1 << 16 };

static void write_name(struct text *text, const struct signature *signature, cl_uint index)
{
    const char *name = signature && index < signature->count ? signature->entries[index].parameter.name : NULL;
    if (name && *name)
        append_plain(text, name);
    else
        text_printf(text, "arg%u", index);
    text_printf(text, "=");
}

/* Returns false if its type is not known, or has another size. */
static bool write_typed_value(struct text *text, const struct signature *signature, cl_uint index, const void *bytes,
                              size_t size)
{
    if (signature->entries[index].parameter.kind != PARAMETER_VALUE)
        return false;
    const struct type_facts *facts = signature->facts ? signature->facts->parameters[index].type : NULL;
    const struct device_type *type = signature_type(signature, index);
    struct type_facts built_in = {.form = FORM_NUMBER, .name = type->name, .size = type->lanes ? type->size : 0};
    facts = facts ? facts : &built_in;
    if (facts->size == size)
        write_kernel_value(text, facts, bytes);
    return facts->size == size;
}

/* A handle given for a number is shown as the handle, which says more and is the same in every run. */
static void write_bytes(const struct decoder *decoder, const struct signature *signature, cl_uint index,
                        const void *bytes, size_t size)
{
    const void *handle = NULL;
    if (size == sizeof handle)
        memcpy(&handle, bytes, size);
    enum parameter_kind kind = signature ? signature->entries[index].parameter.kind : PARAMETER_UNKNOWN;
    bool takes_handle = kind != PARAMETER_UNKNOWN && kind != PARAMETER_VALUE && size == sizeof handle;
    if (takes_handle || registry_find(handle))
        decode_value(decoder, API_MEMORY, &handle);
    else if (!signature || !write_typed_value(decoder->text, signature, index, bytes, size))
        decode_bytes(decoder, bytes, size);
}

void write_kernel_argument(const struct decoder *decoder, const struct kernel *kernel, cl_uint index, const void *value,
                           size_t size)
{
    const struct signature *signature = kernel && index < kernel->signature->count ? kernel->signature : NULL;
    void *copy = size && size <= MAX_VALUE_SIZE ? allocate(1, size) : NULL;
    text_printf(decoder->text, "(");
    write_name(decoder->text, signature, index);
    if (copy && peek(copy, value, size))
        write_bytes(decoder, signature, index, copy, size);
    else
        decode_bytes(decoder, value, size);
    text_printf(decoder->text, ")");
    free(copy);
}

static void write_stored_value(const struct decoder *decoder, const struct kernel *kernel, cl_uint index)
{
    size_t size = LOAD(kernel->arguments[index].size);
    void *copy = size ? allocate(1, size) : NULL;
    if (!copy || !kernel_load_value((struct kernel *)kernel, index, 0, size, copy))
        text_printf(decoder->text, "?");
    else if (LOAD(kernel->arguments[index].form) == FORM_SVM_POINTER)
        decode_value(decoder, API_POINTER, copy);
    else
        write_bytes(decoder, kernel->signature, index, copy, size);
    free(copy);
}

static void write_stored_argument(const struct decoder *decoder, const struct kernel *kernel, cl_uint index)
{
    const struct argument *argument = &kernel->arguments[index];
    struct object *object = LOAD(argument->object);
    size_t amount = LOAD(argument->amount);
    if (LOAD(argument->state) != ARGUMENT_SET)
        text_printf(decoder->text, "unset");
    else if (object)
        write_record_name(decoder->text, object, object->kind == OBJECT_SVM ? amount : 0);
    else if (LOAD(argument->form) != FORM_NULL)
        write_stored_value(decoder, kernel, index);
    else if (amount)
        text_printf(decoder->text, "local[%zu byte%s]", amount, plural(amount));
    else
        text_printf(decoder->text, "NULL");
}

void write_launch_arguments(const struct decoder *decoder, const struct kernel *kernel)
{
    text_printf(decoder->text, "(");
    for (cl_uint i = 0; i < kernel->signature->count; i++) {
        text_printf(decoder->text, "%s", i ? ", " : "");
        write_name(decoder->text, kernel->signature, i);
        write_stored_argument(decoder, kernel, i);
    }
    text_printf(decoder->text, ")");
}
