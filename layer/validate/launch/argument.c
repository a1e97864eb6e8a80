/* Checks a kernel argument's kind, size and access against its parameter. */
#include "validate/launch/argument.h"

#include "base/text.h"
#include "call/finding.h"
#include "call/names.h"
#include "driver/unseen_effects.h"
#include "host/stack/peek.h"
#include "objects/svm.h"
#include "validate/api/handle.h"
#include "validate/api/pointer.h"
#include "validate/api/svm.h"
#include "validate/host/memory.h"
#include "validate/types/structs.h"

#include <string.h>

/* One call of clSetKernelArg. */
struct given {
    struct call *call;
    const struct parameter *parameter;
    const struct device_type *type; /* NULL for a pointer */
    enum parameter_kind kind;       /* with typedefs resolved */
    size_t size;
    const void *value;
    struct signature *signature;
};

static const struct {
    const char *description, *host_type;
    enum object_kind object;
    cl_int invalid;
} parameter_kinds[] = {
    [PARAMETER_VALUE] = {"a value", NULL, 0, 0},
    [PARAMETER_LOCAL] = {"a local pointer", NULL, 0, 0},
    [PARAMETER_GLOBAL] = {"a global pointer", "cl_mem", OBJECT_MEMORY, CL_INVALID_MEM_OBJECT},
    [PARAMETER_CONSTANT] = {"a constant pointer", "cl_mem", OBJECT_MEMORY, CL_INVALID_MEM_OBJECT},
    [PARAMETER_IMAGE] = {"an image", "cl_mem", OBJECT_MEMORY, CL_INVALID_MEM_OBJECT},
    [PARAMETER_PIPE] = {"a pipe", "cl_mem", OBJECT_MEMORY, CL_INVALID_MEM_OBJECT},
    [PARAMETER_SAMPLER] = {"a sampler", "cl_sampler", OBJECT_SAMPLER, CL_INVALID_SAMPLER},
    [PARAMETER_QUEUE] = {"a queue", "cl_command_queue", OBJECT_QUEUE, CL_INVALID_DEVICE_QUEUE},
};

struct finding *finding_about_parameter(struct call *call, enum rule rule, const struct parameter *parameter)
{
    struct finding *finding = finding_open_for_argument(call, rule, parameter->kernel, parameter->index);
    finding_message(finding, "%s", parameter->label);
    if (parameter->prototype)
        finding_note(finding, "%s", parameter->prototype);
    if (parameter->resolution)
        finding_note(finding, "%s", parameter->resolution);
    return finding;
}

/* Starts with "argument 0 'x' of kernel 'k' is a global pointer, but ". */
static struct finding *open_mismatch(const struct given *given, enum rule rule)
{
    struct finding *finding = finding_about_parameter(given->call, rule, given->parameter);
    bool has_type = given->kind == PARAMETER_VALUE || given->kind == PARAMETER_IMAGE;
    finding_message(finding, " is %s, but ",
                    has_type ? given->parameter->type_name : parameter_kinds[given->kind].description);
    return finding;
}

static COLD void report_object(const struct given *given, enum rule rule, const struct object *object, const char *help)
{
    struct finding *finding = open_mismatch(given, rule);
    finding_message(finding, "it is given %s %s", article(object_name(object)), object_name(object));
    relate_object(finding, object);
    if (help)
        finding_help(finding, "%s", help);
    finding_close(finding);
}

void report_argument_index(struct call *call, const struct signature *signature, cl_uint index)
{
    struct finding *finding = finding_open_for_argument(call, RULE_ARG_INDEX, signature->name, index);
    finding_message(finding, "%s names argument %u, but kernel '%s' has %u parameter%s", call->api, index,
                    signature->name, signature->count, plural(signature->count));
    if (signature->prototype)
        finding_note(finding, "%s", signature->prototype);
    finding_close(finding);
}

/* The object that the application holds at this address, if it is one. */
static struct object *live_object(const void *handle)
{
    struct object *object = may_be_handle(handle) ? registry_find(handle) : NULL;
    bool is_argument = object && (object->kind == OBJECT_MEMORY || object->kind == OBJECT_SAMPLER);
    return is_argument && object_is_referenced(object) && !object_is_inherited(object) ? object : NULL;
}

static struct object *object_in_value(const struct given *given)
{
    bool has_room = given->size == sizeof(void *) && is_readable(given->value, sizeof(void *));
    return has_room ? live_object(read_handle(given->value)) : NULL;
}

static bool check_readable(const struct given *given, size_t size)
{
    if (LIKELY(is_readable(given->value, size)))
        return true;
    struct finding *finding = finding_about_parameter(given->call, RULE_ARG_MISSING_ADDRESS, given->parameter);
    finding_message(finding, " is given %p as the address of its value, and there is no memory there", given->value);
    finding_close(finding);
    call_refuse(given->call, CL_INVALID_ARG_VALUE);
    return false;
}

static void check_local(const struct given *given)
{
    const struct object *object = object_in_value(given);
    const struct context *context = given->call->context;
    static const char help[] = "pass the number of bytes to reserve as the size, and NULL as the value";
    if (object) {
        report_object(given, RULE_ARG_ADDRESS_SPACE, object, help);
    } else if (given->value) {
        struct finding *finding = open_mismatch(given, RULE_ARG_ADDRESS_SPACE);
        finding_message(finding, "it is given a value");
        finding_help(finding, help);
        finding_close(finding);
    } else if (!given->size && context && context->platform->version < 310) {
        struct finding *finding = open_mismatch(given, RULE_ARG_SIZE);
        finding_message(finding, "its size is 0");
        finding_help(finding, "before OpenCL 3.1, reserve at least one byte");
        finding_close(finding);
    }
}

static COLD void report_value_size(const struct given *given)
{
    const struct device_type *type = given->type;
    struct finding *finding = finding_about_parameter(given->call, RULE_ARG_SIZE, given->parameter);
    if (!finding)
        return;
    finding_message(finding, " is %s", given->parameter->type_name);
    if (type->name && strcmp(type->name, given->parameter->type_name) != 0)
        finding_message(finding, " (%s)", type->name);
    finding_message(finding, " and has %zu byte%s, but is given %zu", type->size, plural(type->size), given->size);
    if (!type->lanes)
        note_struct_difference(finding, given->signature, given->parameter->index,
                               host_record(given->call, given->value, given->size));
    if (type->lanes == 3)
        finding_help(finding, "pass a cl_%s: a vector of three has the size of four", type->name);
    else if (type->name)
        finding_help(finding, "pass a cl_%s", type->name);
    else if (given->size == sizeof(void *))
        finding_help(finding, "pass the size and the address of the struct itself, not of a pointer to it");
    else
        finding_help(finding, "declare the host's struct with cl_* types, which are aligned as the device's are");
    finding_close(finding);
}

static struct object *check_value(const struct given *given)
{
    struct object *object = object_in_value(given);
    if (UNLIKELY(!given->value)) {
        struct finding *finding = open_mismatch(given, RULE_ARG_ADDRESS_SPACE);
        finding_message(finding, "it is given NULL and a size, as local memory is");
        finding_help(finding, "pass the address of a variable, or declare the parameter as a local pointer");
        finding_close(finding);
    } else if (UNLIKELY(object)) {
        /* A typedef that could not be resolved may hide a sampler. */
        if (object->kind == OBJECT_SAMPLER && !given->type->kind)
            return object;
        report_object(given, object->kind == OBJECT_MEMORY ? RULE_ARG_ADDRESS_SPACE : RULE_ARG_OBJECT_KIND, object,
                      "pass the value itself, or check the order of the arguments");
    } else if (UNLIKELY(given->type->size && given->size != given->type->size)) {
        report_value_size(given);
    } else if (check_readable(given, given->size)) {
        struct content content = {
            .record = check_host_argument(given->call, given->parameter, given->type, given->value, given->size)};
        if (!given->type->lanes)
            finding_close(check_struct(given->call, given->signature, given->parameter->index, content));
    }
    return NULL;
}

static void check_image(const struct given *given, const struct memory *image)
{
    cl_kernel_arg_access_qualifier access = given->parameter->access;
    cl_mem_flags obstacle = image->flags & ((access != CL_KERNEL_ARG_ACCESS_WRITE_ONLY ? CL_MEM_WRITE_ONLY : 0) |
                                            (access != CL_KERNEL_ARG_ACCESS_READ_ONLY ? CL_MEM_READ_ONLY : 0));
    struct finding *finding = NULL;
    if (given->type->image_type && given->type->image_type != image->type) {
        finding = open_mismatch(given, RULE_ARG_IMAGE_DIMENSION);
        finding_message(finding, "the image is a %s", constant_name(image->type).text);
    } else if (obstacle && access != CL_KERNEL_ARG_ACCESS_NONE) {
        finding = finding_about_parameter(given->call, RULE_ARG_ACCESS, given->parameter);
        finding_message(finding, " is %sbut the image was created with %s", access_qualifier(given->parameter),
                        memory_flags_name(obstacle).text);
    }
    relate_object(finding, &image->object);
    finding_close(finding);
}

static bool suits(enum parameter_kind kind, const struct object *object)
{
    if (object->kind != OBJECT_MEMORY || parameter_kinds[kind].object != OBJECT_MEMORY)
        return object->kind == parameter_kinds[kind].object;
    const struct memory *memory = (const struct memory *)object;
    if (kind == PARAMETER_IMAGE)
        return memory_is_image(memory);
    return memory->type == (kind == PARAMETER_PIPE ? CL_MEM_OBJECT_PIPE : CL_MEM_OBJECT_BUFFER);
}

static bool is_pointer(enum parameter_kind kind)
{
    return kind == PARAMETER_GLOBAL || kind == PARAMETER_CONSTANT;
}

/* Host data is in the wrong address space for a pointer, and the wrong kind of thing for the others. */
static enum rule rule_for_host_data(const struct given *given)
{
    return is_pointer(given->kind) ? RULE_ARG_ADDRESS_SPACE : RULE_ARG_OBJECT_KIND;
}

static void report_no_handle(const struct given *given, const void *value)
{
    const char *host_type = parameter_kinds[given->kind].host_type;
    void *inner = NULL;
    bool is_address = peek(&inner, value, sizeof inner);
    struct finding *finding = open_mismatch(given, rule_for_host_data(given));
    finding_message(finding, "it is given %p, which is %s and not a %s", value,
                    is_address ? "a host pointer" : "a number or an uninitialised handle", host_type);
    if (live_object(inner))
        finding_help(finding, "that pointer is already the address of a handle: leave out the &");
    else if (!is_address || !is_pointer(given->kind))
        finding_help(finding, "pass the address of a %s that has been created, and check the order of the arguments",
                     host_type);
    finding_close(finding);
}

/* For a value that is no object. Returns false if it may be one after all. */
static COLD bool explain_stray_value(const struct given *given, const void *handle)
{
    const struct object *itself = live_object(given->value);
    const struct memory *shared = svm_find(handle);
    if (itself) {
        struct finding *finding = finding_about_parameter(given->call, RULE_ARG_MISSING_ADDRESS, given->parameter);
        finding_message(finding, " is given the %s itself, and not the address of its handle", object_name(itself));
        finding_close(finding);
    } else if (shared) {
        report_object(given, RULE_ARG_OBJECT_KIND, &shared->object, "set it with clSetKernelArgSVMPointer");
    } else if (!registry_resembles_object(handle)) {
        report_no_handle(given, handle);
    } else {
        return false;
    }
    return true;
}

static COLD void report_handle_size(const struct given *given)
{
    const char *host_type = parameter_kinds[given->kind].host_type;
    const void *handle = NULL; /* the variable may be shorter than one */
    bool is_about_size = (peek(&handle, given->value, sizeof handle) && live_object(handle)) || !given->size ||
                         live_object(given->value);
    struct finding *finding = open_mismatch(given, is_about_size ? RULE_ARG_SIZE : rule_for_host_data(given));
    if (is_about_size)
        finding_message(finding, "the size given is %zu, and a %s has %zu bytes", given->size, host_type,
                        sizeof(void *));
    else if (given->value)
        finding_message(finding, "it is given %zu byte%s of host data", given->size, plural(given->size));
    else
        finding_message(finding, "it is given NULL and a size of %zu, as local memory is", given->size);
    finding_help(finding, "pass sizeof(%s) and the address of a %s", host_type, host_type);
    finding_close(finding);
}

/* Both fit the specification. The conformance suite wants the first, and PoCL gives the second. */
static cl_int error_for_no_value(const struct given *given)
{
    const struct context *context = given->call->context;
    bool blames_value = context && context->platform->quirks.null_sampler_is_invalid_value;
    return given->kind == PARAMETER_SAMPLER && !blames_value ? CL_INVALID_SAMPLER : CL_INVALID_ARG_VALUE;
}

static struct object *check_object(const struct given *given)
{
    cl_int invalid = parameter_kinds[given->kind].invalid;
    if (UNLIKELY(given->size != sizeof(void *))) {
        report_handle_size(given);
        return NULL;
    }
    if (given->value && !check_readable(given, sizeof(void *)))
        return NULL;
    void *handle = given->value ? read_handle(given->value) : NULL;
    if (!handle && is_pointer(given->kind))
        return NULL;

    struct object *object = registry_find(handle);
    if (UNLIKELY(handle && (!object || object->kind == OBJECT_SVM)) && explain_stray_value(given, handle)) {
        call_refuse(given->call, invalid);
        return NULL;
    }
    if (UNLIKELY(object && object_exists(object) && !suits(given->kind, object))) {
        report_object(given, RULE_ARG_OBJECT_KIND, object, NULL);
        if (object->kind != parameter_kinds[given->kind].object)
            call_refuse(given->call, invalid);
        return NULL;
    }
    if (UNLIKELY(!is_plainly_usable(given->call, object, parameter_kinds[given->kind].object)))
        object = check_unusual_handle(given->call, given->parameter->label, handle, parameter_kinds[given->kind].object,
                                      given->value ? invalid : error_for_no_value(given));
    if (object && given->kind == PARAMETER_IMAGE)
        check_image(given, (const struct memory *)object);
    return object;
}

/* With no argument information, a handle is still a handle, and NULL with another size is local memory. */
static struct setting check_unknown(const struct given *given)
{
    if (!given->value)
        return (struct setting){.amount = given->size == sizeof(void *) ? 0 : given->size};
    if (!check_readable(given, given->size))
        return (struct setting){0};
    struct object *object = object_in_value(given);
    if (!object && given->size == sizeof(void *) && live_object(given->value)) {
        explain_stray_value(given, NULL);
        call_refuse(given->call, CL_INVALID_MEM_OBJECT);
    }
    if (!object && given->size == sizeof(void *) && may_have_unseen(UNSEEN_OBJECTS))
        unseen_effects_add(UNSEEN_CONTENTS);
    if (object && UNLIKELY(!is_plainly_usable(given->call, object, object->kind)))
        object = check_unusual_handle(given->call, given->parameter->label, read_handle(given->value), object->kind, 0);
    return (struct setting){.object = object};
}

struct setting check_argument(struct call *call, struct kernel *kernel, cl_uint index, size_t size, const void *value)
{
    const struct parameter *parameter = &kernel->signature->entries[index].parameter;
    struct given given = {call, parameter, NULL, parameter->kind, size, value, kernel->signature};
    if (given.kind == PARAMETER_VALUE || given.kind == PARAMETER_IMAGE) {
        given.type = signature_type(kernel->signature, index);
        given.kind = given.type->kind ? given.type->kind : given.kind;
    }
    switch (given.kind) {
    case PARAMETER_UNKNOWN:
        return check_unknown(&given);
    case PARAMETER_VALUE:
        return (struct setting){.object = check_value(&given)};
    case PARAMETER_LOCAL:
        check_local(&given);
        return (struct setting){.amount = value ? 0 : size};
    default:
        return (struct setting){.object = check_object(&given)};
    }
}

struct setting check_pointer_argument(struct call *call, const struct kernel *kernel, cl_uint index,
                                      const void *pointer)
{
    const struct parameter *parameter = &kernel->signature->entries[index].parameter;
    struct given given = {call, parameter, NULL, parameter->kind, 0, NULL, kernel->signature};
    if (given.kind != PARAMETER_UNKNOWN && !is_pointer(given.kind)) {
        struct finding *finding = open_mismatch(&given, RULE_ARG_ADDRESS_SPACE);
        finding_message(finding, "%s only sets global and constant pointers", call->api);
        finding_help(finding, "set it with clSetKernelArg");
        finding_close(finding);
        return (struct setting){0};
    }
    struct memory *allocation = svm_find(pointer);
    if (allocation) {
        struct object *object = check_handle(call, parameter->label, LOAD(allocation->object.handle), OBJECT_SVM);
        return (struct setting){object, svm_offset(allocation, pointer)};
    }

    if (!pointer || admit_system_pointer(call, pointer))
        return (struct setting){0};
    const struct memory *freed = svm_find_freed(pointer);
    struct finding *finding =
        finding_about_parameter(call, freed ? RULE_HANDLE_RELEASED : RULE_ARG_ADDRESS_SPACE, parameter);
    if (freed) {
        finding_message(finding, " is given %s %s that has been freed", article(memory_name(freed)),
                        memory_name(freed));
        relate_object(finding, &freed->object);
    } else {
        finding_message(finding, " is given %p, which is in no SVM allocation", pointer);
        finding_help(finding, live_object(pointer)
                                  ? "set a buffer with clSetKernelArg"
                                  : "allocate it with clSVMAlloc: the device cannot reach other host memory");
    }
    finding_close(finding);
    return (struct setting){0};
}

void explain_argument(struct call *call, const struct kernel *kernel, cl_uint index, size_t size)
{
    if (!call_failed_with(call, CL_INVALID_ARG_SIZE))
        return;
    struct finding *finding =
        finding_about_parameter(call, RULE_ARG_SIZE, &kernel->signature->entries[index].parameter);
    finding_message(finding, " is given %zu byte%s, and the driver says that this is not its size", size, plural(size));
    finding_close(finding);
}
