/* Learns a kernel's parameters and limits, from the front end's facts and from the driver. */
#include "objects/signature.h"

#include "base/allocate.h"
#include "base/intern.h"
#include "base/text.h"
#include "driver/driver.h"
#include "objects/type_names.h"
#include "report/unchecked.h"

#include <string.h>

/* Before OpenCL C 2.0 a program may have a queue_t of its own, so that name is left to the front end. */
static struct device_type reserved_type(const char *name)
{
    struct device_type type = type_by_name(name);
    return type.kind == PARAMETER_QUEUE ? (struct device_type){0} : type;
}

static enum parameter_kind classify(cl_kernel_arg_address_qualifier address, const struct parameter *parameter,
                                    bool is_pointer)
{
    if (parameter->qualifiers & CL_KERNEL_ARG_TYPE_PIPE)
        return PARAMETER_PIPE;
    enum parameter_kind named = is_pointer ? PARAMETER_UNKNOWN : reserved_type(parameter->type_name).kind;
    if (named != PARAMETER_UNKNOWN && named != PARAMETER_VALUE)
        return named;
    switch (address) {
    case CL_KERNEL_ARG_ADDRESS_PRIVATE:
        return is_pointer ? PARAMETER_UNKNOWN : PARAMETER_VALUE;
    case CL_KERNEL_ARG_ADDRESS_LOCAL:
        return PARAMETER_LOCAL;
    case CL_KERNEL_ARG_ADDRESS_CONSTANT:
        return PARAMETER_CONSTANT;
    case CL_KERNEL_ARG_ADDRESS_GLOBAL:
        if (is_pointer || parameter->access == CL_KERNEL_ARG_ACCESS_NONE)
            return is_pointer ? PARAMETER_GLOBAL : PARAMETER_UNKNOWN;
        return named == PARAMETER_VALUE ? PARAMETER_PIPE : PARAMETER_IMAGE;
    default:
        return PARAMETER_UNKNOWN;
    }
}

/* Returns whether there was a star. */
static bool remove_star(char *type_name)
{
    size_t length = strlen(type_name);
    bool is_pointer = length && type_name[length - 1] == '*';
    for (length -= is_pointer; length && type_name[length - 1] == ' ';)
        length--;
    type_name[length] = '\0';
    return is_pointer;
}

static void learn_parameter(struct parameter *parameter, cl_kernel kernel, const struct quirks *quirks)
{
    cl_uint index = parameter->index;
    cl_kernel_arg_address_qualifier address = 0;
    if (!QUERY(address, driver.clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER) ||
        !QUERY(parameter->access, driver.clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER) ||
        !QUERY(parameter->qualifiers, driver.clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER))
        return;
    char *name, *type_name;
    QUERY_STRING(name, driver.clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_NAME);
    QUERY_STRING(type_name, driver.clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_TYPE_NAME);
    if (type_name && quirks->invents_parameter_types && strncmp(type_name, "__opaque", strlen("__opaque")) == 0) {
        parameter->access = CL_KERNEL_ARG_ACCESS_NONE;
        parameter->qualifiers = 0;
    } else if (type_name && *type_name) {
        bool is_pointer = remove_star(type_name);
        parameter->name = intern(name ? name_as_written(quirks, name) : "");
        parameter->type_name = intern(type_name);
        parameter->kind = classify(address, parameter, is_pointer);
    }
    free(name);
    free(type_name);
}

static void write_declaration(struct text *text, const struct parameter *parameter)
{
    static const char *const spaces[PARAMETER_QUEUE + 1] = {
        [PARAMETER_GLOBAL] = "global ", [PARAMETER_CONSTANT] = "constant ", [PARAMETER_LOCAL] = "local "};
    const char *space = spaces[parameter->kind];
    bool is_const = (parameter->qualifiers & CL_KERNEL_ARG_TYPE_CONST) && parameter->kind != PARAMETER_CONSTANT;
    text_printf(text, "%s%s%s%s%s%s %s%s%s", space ? space : "",
                parameter->kind == PARAMETER_IMAGE || parameter->kind == PARAMETER_PIPE ? access_qualifier(parameter)
                                                                                        : "",
                is_const ? "const " : "", parameter->qualifiers & CL_KERNEL_ARG_TYPE_VOLATILE ? "volatile " : "",
                parameter->kind == PARAMETER_PIPE ? "pipe " : "", parameter->type_name, space ? "*" : "",
                parameter->qualifiers & CL_KERNEL_ARG_TYPE_RESTRICT ? "restrict " : "", parameter->name);
}

static void describe_parameters(struct signature *signature)
{
    struct text prototype = {0};
    bool is_known = true;
    text_printf(&prototype, "kernel void %s(", signature->name);
    for (cl_uint i = 0; i < signature->count; i++) {
        struct parameter *parameter = &signature->entries[i].parameter;
        struct text label = {0};
        text_printf(&label, *parameter->name ? "argument %u '%s'" : "argument %u%s", i, parameter->name);
        text_printf(&label, " of kernel '%s'", signature->name);
        parameter->label = intern(text_string(&label));
        text_free(&label);
        text_printf(&prototype, "%s", i ? ", " : "");
        write_declaration(&prototype, parameter);
        is_known &= *parameter->type_name != '\0';
    }
    text_printf(&prototype, ")");
    signature->prototype = is_known ? intern(text_string(&prototype)) : NULL;
    text_free(&prototype);
    for (cl_uint i = 0; i < signature->count; i++)
        signature->entries[i].parameter.prototype = signature->prototype;
}

static void learn_parameters(struct signature *signature, cl_kernel kernel)
{
    const struct context *context = signature->program->object.context;
    bool can_ask = context && context->platform->version >= 120 && driver.clGetKernelArgInfo;
    for (cl_uint i = 0; i < signature->count; i++) {
        struct signature_entry *entry = &signature->entries[i];
        entry->parameter = (struct parameter){.kernel = signature->name, .index = i, .name = "", .type_name = ""};
        if (can_ask)
            learn_parameter(&entry->parameter, kernel, &context->platform->quirks);
        entry->type = reserved_type(entry->parameter.type_name);
    }
}

static struct device_type device_type_of(const struct type_facts *type)
{
    switch (type->form) {
    case FORM_NUMBER:
    case FORM_OTHER:
        return type_by_name(type->name);
    case FORM_ENUM:
        return type_by_name(type->size == sizeof(cl_long) ? "long" : type->size == sizeof(cl_int) ? "int" : "");
    default:
        return (struct device_type){.kind = type->size ? PARAMETER_VALUE : PARAMETER_UNKNOWN, .size = type->size};
    }
}

/* If not, the front end has not seen what the driver compiled. Drivers cannot tell what a typedef hides. */
static bool agrees_with_driver(const struct signature *signature, const struct kernel_facts *facts)
{
    if (facts->parameter_count != signature->count)
        return false;
    for (cl_uint i = 0; i < signature->count; i++) {
        const struct signature_entry *told = &signature->entries[i];
        const struct parameter_facts *read = &facts->parameters[i];
        enum parameter_kind kind = told->parameter.kind;
        bool is_pointer = kind == PARAMETER_GLOBAL || kind == PARAMETER_CONSTANT || kind == PARAMETER_LOCAL;
        bool has_size = told->type.size && (is_pointer || kind == PARAMETER_VALUE);
        if ((is_pointer && kind != read->kind) || (has_size && told->type.size != read->type->size))
            return false;
    }
    return true;
}

/* NULL if the type is just what it is called. */
static const char *resolution_of(const struct parameter_facts *read)
{
    bool is_alias = read->type->form == FORM_NUMBER && strcmp(read->type_name, read->type->name) != 0;
    if (!is_alias && !*read->option)
        return NULL;
    struct text text = {0};
    text_printf(&text, is_alias ? "'%s' is %s" : "the type of '%s' is %s", is_alias ? read->type_name : read->name,
                read->type->name);
    if (*read->option)
        text_printf(&text, ", because of the option %s", read->option);
    const char *resolution = intern(text_string(&text));
    text_free(&text);
    return resolution;
}

static void take_facts(struct signature *signature, const struct kernel_facts *facts)
{
    signature->facts = facts;
    for (cl_uint i = 0; i < signature->count; i++) {
        const struct parameter_facts *read = &facts->parameters[i];
        struct parameter *parameter = &signature->entries[i].parameter;
        parameter->name = intern(read->name);
        parameter->type_name = intern(read->type_name);
        parameter->resolution = resolution_of(read);
        parameter->kind = read->kind;
        parameter->access = read->access;
        parameter->qualifiers = read->qualifiers;
        struct device_type type = device_type_of(read->type);
        bool is_handle =
            read->kind == PARAMETER_IMAGE || read->kind == PARAMETER_SAMPLER || read->kind == PARAMETER_QUEUE;
        signature->entries[i].type =
            type.kind == (is_handle ? read->kind : PARAMETER_VALUE) ? type : (struct device_type){0};
    }
}

static void learn_from_source(struct signature *signature)
{
    struct kernel_source source = program_find_kernel(signature->program, signature->name, UINT64_MAX);
    signature->translation = source.translation;
    const char *reason = NULL;
    if (!source.facts)
        reason = program_why_no_facts(signature->program, source);
    else if (source.differs)
        reason = "the source differs between the program's devices";
    else if (!agrees_with_driver(signature, source.facts))
        reason = "the front end and the driver disagree on the parameters";
    else
        take_facts(signature, source.facts);
    if (!reason)
        return;
    struct text subject = {0};
    text_printf(&subject, "%s", signature->name);
    if (source.translation && source.translation->detail)
        text_printf(&subject, " [%s]", source.translation->detail);
    report_unchecked("what needs a kernel's source", reason, text_string(&subject));
    text_free(&subject);
}

bool query_local_memory(cl_kernel kernel, const struct device *device, cl_ulong *bytes)
{
    if (!QUERY(*bytes, driver.clGetKernelWorkGroupInfo, kernel, LOAD(device->object.handle), CL_KERNEL_LOCAL_MEM_SIZE))
        return false;
    if (device->platform->quirks.doubles_kernel_local_memory)
        *bytes /= 2;
    return true;
}

static void learn_limits(struct signature *signature, cl_kernel kernel)
{
    const struct context *context = signature->program->object.context;
    signature->limits = context ? allocate(context->device_count, sizeof *signature->limits) : NULL;
    for (size_t i = 0; signature->limits && i < context->device_count; i++) {
        /* Drivers answer for devices that the program was not built for in many ways, crashing among them. */
        cl_device_id device = LOAD(context->devices[i]->object.handle);
        struct kernel_limits *limits = &signature->limits[signature->limits_count];
        limits->device = context->devices[i];
        signature->limits_count +=
            program_is_built_for(signature->program, limits->device) &&
            QUERY(limits->group, driver.clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_WORK_GROUP_SIZE) &&
            query_local_memory(kernel, limits->device, &limits->local_memory) &&
            QUERY(limits->required_group, driver.clGetKernelWorkGroupInfo, kernel, device,
                  CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
    }
}

static struct signature *find(const struct program *program, const char *name)
{
    struct signature *signature = program->signatures;
    while (signature && signature->name != name)
        signature = signature->next;
    return signature;
}

static struct signature *publish(struct signature *signature)
{
    struct program *program = signature->program;
    lock_acquire(&program->object.lock);
    struct signature *rival = find(program, signature->name);
    if (!rival) {
        signature->next = program->signatures;
        program->signatures = signature;
    }
    lock_release(&program->object.lock);
    if (rival)
        signatures_free(signature);
    return rival ? rival : signature;
}

struct signature *signature_learn(struct program *program, cl_kernel kernel)
{
    char *text;
    QUERY_STRING(text, driver.clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME);
    const struct context *context = program->object.context;
    const char *name = text ? intern(context ? name_as_written(&context->platform->quirks, text) : text) : NULL;
    free(text);
    if (!name || memory_ran_out())
        return NULL;
    struct signature *signature = find(program, name);
    cl_uint count = 0;
    if (signature || !QUERY(count, driver.clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS))
        return signature;

    signature = allocate(1, sizeof *signature + count * sizeof *signature->entries);
    if (!signature)
        return NULL;
    signature->program = program;
    signature->name = name;
    signature->count = count;
    learn_parameters(signature, kernel);
    learn_from_source(signature);
    describe_parameters(signature);
    learn_limits(signature, kernel);
    return publish(signature);
}

void signatures_free(struct signature *list)
{
    for (struct signature *next; list; list = next) {
        next = list->next;
        translation_drop(list->translation);
        footprint_cache_free(&list->footprints);
        free(list->limits);
        free(list);
    }
}

const struct kernel_limits *signature_limits(const struct signature *signature, const struct device *device)
{
    for (size_t i = 0; i < signature->limits_count; i++) {
        if (signature->limits[i].device == device)
            return &signature->limits[i];
    }
    return NULL;
}
