/* A program's text and the state of its builds. */
#include "objects/program.h"

#include "base/allocate.h"
#include "base/ascii.h"
#include "base/text.h"
#include "driver/driver.h"
#include "objects/signature.h"

#include <string.h>

void program_set_text(struct program *program, cl_uint count, const char **strings, const size_t *lengths)
{
    struct text source = {0};
    for (cl_uint i = 0; strings && i < count && strings[i]; i++)
        text_append(&source, strings[i], lengths && lengths[i] ? strnlen(strings[i], lengths[i]) : strlen(strings[i]));
    if (source.truncated)
        text_free(&source);
    program->text = source.bytes;
}

static void forget_signatures(struct program *program)
{
    lock_acquire(&program->object.lock);
    struct signature *signatures = atomic_exchange(&program->signatures, NULL);
    lock_release(&program->object.lock);
    signatures_free(signatures);
}

static bool allows_uneven_groups(const struct program *program, const char *options)
{
    static const char option[] = "-cl-std=";
    const struct context *context = program->object.context;
    bool first_holds = context && context->platform->quirks.first_language_version_holds;
    const char *version = NULL;
    for (const char *at = options; !(version && first_holds) && (at = strstr(at, option));)
        version = at += strlen(option);
    bool is_modern = version && !starts_ignoring_case(version, "CL1", strlen("CL1"));
    return (is_modern || program->source != PROGRAM_FROM_TEXT) && !strstr(options, "-cl-uniform-work-group-size");
}

void program_restart(struct program *program, const char *options, const struct site *site)
{
    options = options ? options : "";
    program->may_have_uneven_groups = allows_uneven_groups(program, options);
    program->built_at = site;
    program->build_failed = program->build_error_was_shown = false;
    forget_signatures(program);
}

uint64_t program_device_bit(const struct program *program, cl_device_id device)
{
    uint64_t bit = program->object.context ? context_device_bit(program->object.context, device) : 0;
    return bit ? bit : UINT64_MAX;
}

struct translation_list *program_hold_translations(struct program *program)
{
    if (!program)
        return NULL;
    lock_acquire(&program->object.lock);
    struct translation_list *list = program->translations;
    if (list)
        list->references++;
    lock_release(&program->object.lock);
    return list;
}

/* Takes over both lists, which may be NULL. Of the first it keeps what is for `kept_devices`. */
static struct translation_list *join(struct translation_list *first, uint64_t kept_devices,
                                     struct translation_list *second)
{
    if (!first)
        return second;
    struct translation_list *both = translation_list_create(first->count + (second ? second->count : 0));
    for (size_t i = 0; both && i < first->count; i++) {
        if (first->uses[i].devices & kept_devices)
            translation_list_add(both, first->uses[i].translation, first->uses[i].devices & kept_devices);
    }
    for (size_t i = 0; both && second && i < second->count; i++)
        translation_list_add(both, second->uses[i].translation, second->uses[i].devices);
    translation_list_drop(first);
    translation_list_drop(second);
    return both;
}

void program_set_translations(struct program *program, uint64_t devices, struct translation_list *list)
{
    list = join(program_hold_translations(program), ~devices, list);
    lock_acquire(&program->object.lock);
    struct translation_list *old = program->translations;
    program->translations = list;
    lock_release(&program->object.lock);
    translation_list_drop(old);
}

struct translation_list *translations_of_programs(struct program *const *inputs, size_t input_count)
{
    struct translation_list *all = NULL;
    for (size_t i = 0; i < input_count; i++)
        all = join(all, UINT64_MAX, program_hold_translations(inputs[i]));
    return all;
}

struct kernel_source program_find_kernel(struct program *program, const char *kernel, uint64_t devices)
{
    struct translation_list *list = program_hold_translations(program);
    struct kernel_source source = find_kernel_source(list, kernel, devices);
    if (source.translation)
        source.translation->references++;
    translation_list_drop(list);
    return source;
}

const char *program_why_no_facts(const struct program *program, struct kernel_source source)
{
    if (source.translation)
        return source.translation->failure;
    if (program->source == PROGRAM_FROM_IL)
        return "the program came from an intermediate language";
    if (program->source == PROGRAM_BUILT_IN)
        return "the kernel is built into the device";
    return memory_ran_out() ? "memory ran out" : "the kernel is in no source that Focal has seen";
}

bool program_is_built_for(const struct program *program, const struct device *device)
{
    const struct context *context = program->object.context;
    cl_device_id handle = LOAD(device->object.handle);
    if (context->device_count == 1)
        return true;
    uint64_t built = program->built_devices;
    if (context->platform->quirks.one_build_status && built && !(built & context_device_bit(context, handle)))
        return false;
    cl_build_status status = CL_BUILD_NONE;
    return QUERY(status, driver.clGetProgramBuildInfo, LOAD(program->object.handle), handle, CL_PROGRAM_BUILD_STATUS) &&
           status == CL_BUILD_SUCCESS;
}

void program_dispose(struct object *object)
{
    struct program *program = (struct program *)object;
    forget_signatures(program);
    translation_list_drop(program->translations);
    free(program->text);
    program->translations = NULL;
    program->text = NULL;
}
