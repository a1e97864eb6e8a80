/* Reports the driver's errors that no rule explains, with the call's arguments, and the driver's own messages. */
#include "validate/api/driver_error.h"

#include "base/hash.h"
#include "call/decode.h"
#include "call/finding.h"
#include "call/names.h"
#include "objects/context.h"
#include "objects/kernel.h"
#include "objects/registry.h"

#include <string.h>

enum { MAX_MESSAGES = 32 };

_Thread_local bool driver_is_muted;

static void write_object_or_address(const struct decoder *decoder, const void *pointer)
{
    struct text *text = decoder->text;
    const struct object *object = registry_find(pointer);
    if (!object || !object_is_referenced(object))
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

void report_driver_error(struct call *call)
{
    call->explained = true;
    if (call->context && call->context->is_lost)
        return;
    bool is_shortage = call->status == CL_MEM_OBJECT_ALLOCATION_FAILURE || call->status == CL_OUT_OF_HOST_MEMORY;
    struct finding *finding = finding_open(call, is_shortage ? RULE_DRIVER_OUT_OF_MEMORY : RULE_DRIVER_ERROR);
    if (!finding)
        return;
    struct text arguments = {0};
    decode_call(&(struct decoder){.text = &arguments,
                                  .call = call,
                                  .equals = " = ",
                                  .write_handle = write_object_or_address,
                                  .write_pointer = write_object_or_address});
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
