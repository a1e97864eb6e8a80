/* A program's text and the state of its builds. */
#include "objects/program.h"

#include "base/allocate.h"
#include "base/text.h"
#include "driver/driver.h"
#include "objects/signature.h"

#include <string.h>

/* The memory behind a program's `units`. It never changes once the program has it, so that whoever holds a reference
 * can read it without the lock while another thread builds the program again. */
struct unit_list {
    atomic_uint references;
    size_t count;
    struct unit units[];
};

static struct unit_list *unit_list_create(size_t capacity)
{
    struct unit_list *list = allocate(1, sizeof *list + capacity * sizeof *list->units);
    if (list)
        list->references = 1;
    return list;
}

void unit_list_drop(struct unit_list *list)
{
    if (!list || --list->references)
        return;
    for (struct unit *unit = list->units; unit < list->units + list->count; unit++) {
        for (size_t i = 0; i < unit->header_count; i++) {
            free((char *)unit->header_names[i]);
            free((char *)unit->headers[i]);
        }
        free(unit->header_names);
        free(unit->headers);
        free((char *)unit->source);
        free((char *)unit->options);
    }
    free(list);
}

static struct unit_list *hold_units(struct program *program)
{
    if (!program)
        return NULL;
    lock_acquire(&program->object.lock);
    struct unit_list *list = program->unit_list;
    if (list)
        list->references++;
    lock_release(&program->object.lock);
    return list;
}

void program_adopt_units(struct program *program, struct unit_list *list)
{
    program->unit_list = list;
    program->units = list ? list->units : NULL;
    program->unit_count = list ? list->count : 0;
}

/* Also forgets the signatures, which were learnt from the old units. */
static void replace_units(struct program *program, struct unit_list *list)
{
    lock_acquire(&program->object.lock);
    struct unit_list *old = program->unit_list;
    struct signature *signatures = atomic_exchange(&program->signatures, NULL);
    program_adopt_units(program, list);
    lock_release(&program->object.lock);
    signatures_free(signatures);
    unit_list_drop(old);
}

/* Once memory has run out, some of its strings may be missing. */
static struct unit_list *drop_if_incomplete(struct unit_list *list)
{
    if (!memory_ran_out())
        return list;
    unit_list_drop(list);
    return NULL;
}

static char *copy_string(const char *string)
{
    return duplicate(string, strlen(string) + 1);
}

static struct unit *add_unit(struct unit_list *list, const char *source, const char *options, size_t header_capacity)
{
    struct unit *unit = &list->units[list->count++];
    unit->source = copy_string(source);
    unit->options = copy_string(options ? options : "");
    if (header_capacity) {
        unit->header_names = allocate(header_capacity, sizeof *unit->header_names);
        unit->headers = allocate(header_capacity, sizeof *unit->headers);
    }
    return unit;
}

static void add_header(struct unit *unit, const char *name, const char *text)
{
    if (!unit->header_names || !unit->headers)
        return;
    unit->header_names[unit->header_count] = copy_string(name);
    unit->headers[unit->header_count++] = copy_string(text);
}

void program_set_text(struct program *program, cl_uint count, const char **strings, const size_t *lengths)
{
    struct text source = {0};
    for (cl_uint i = 0; strings && i < count && strings[i]; i++)
        text_append(&source, strings[i], lengths && lengths[i] ? strnlen(strings[i], lengths[i]) : strlen(strings[i]));
    struct unit_list *list = source.bytes && !source.truncated ? unit_list_create(1) : NULL;
    if (!list) {
        text_free(&source);
        return;
    }
    list->units[list->count++].source = source.bytes;
    program_adopt_units(program, list);
}

static struct unit_list *describe_compilation(const char *source, const char *options,
                                              const struct embedded_header *headers, size_t header_count)
{
    struct unit_list *list = unit_list_create(1);
    if (!list)
        return NULL;
    struct unit *unit = add_unit(list, source, options, header_count);
    includes_add(&unit->includes, source, options);
    for (size_t i = 0; i < header_count; i++) {
        struct unit_list *header = hold_units(headers[i].program);
        if (header) {
            add_header(unit, headers[i].name, header->units->source);
            includes_add(&unit->includes, header->units->source, options);
        }
        unit_list_drop(header);
    }
    return drop_if_incomplete(list);
}

static bool allows_uneven_groups(const struct program *program, const char *options)
{
    static const char option[] = "-cl-std=";
    const struct context *context = program->object.context;
    bool first_holds = context && context->platform->quirks.first_language_version_holds;
    const char *version = NULL;
    for (const char *at = options; !(version && first_holds) && (at = strstr(at, option));)
        version = at += strlen(option);
    bool is_modern = version && strncasecmp(version, "CL1", strlen("CL1")) != 0;
    return (is_modern || program->source != PROGRAM_FROM_TEXT) && !strstr(options, "-cl-uniform-work-group-size");
}

void program_restart(struct program *program, const char *options, const struct embedded_header *headers,
                     size_t header_count, const struct site *site)
{
    options = options ? options : "";
    program->may_have_uneven_groups = allows_uneven_groups(program, options);
    program->built_at = site;
    program->build_failed = program->build_error_was_shown = false;
    struct unit_list *old = program->source == PROGRAM_FROM_TEXT ? hold_units(program) : NULL;
    replace_units(program, old ? describe_compilation(old->units->source, options, headers, header_count) : NULL);
    unit_list_drop(old);
}

static void copy_units(struct unit_list *to, const struct unit_list *from)
{
    for (const struct unit *unit = from->units; unit < from->units + from->count; unit++) {
        struct unit *copy = add_unit(to, unit->source, unit->options, unit->header_count);
        copy->includes = unit->includes;
        for (size_t i = 0; i < unit->header_count; i++)
            add_header(copy, unit->header_names[i], unit->headers[i]);
    }
}

struct unit_list *units_of_programs(struct program *const *inputs, size_t input_count)
{
    struct unit_list **lists = allocate(input_count, sizeof(struct unit_list *));
    size_t held = 0, total = 0;
    for (; lists && held < input_count && (lists[held] = hold_units(inputs[held])); held++)
        total += lists[held]->count;
    struct unit_list *all = held == input_count ? unit_list_create(total) : NULL;
    for (size_t i = 0; i < held; i++) {
        if (all)
            copy_units(all, lists[i]);
        unit_list_drop(lists[i]);
    }
    free(lists);
    return drop_if_incomplete(all);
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
    replace_units((struct program *)object, NULL);
}
