#include "objects/program.h"

#include "base/allocate.h"
#include "base/text.h"
#include "driver/driver.h"
#include "objects/signature.h"

#include <string.h>

static char *copy_string(const char *string)
{
    return duplicate(string, strlen(string) + 1);
}

static void drop_headers(struct unit *unit)
{
    for (size_t i = 0; i < unit->header_count; i++) {
        free((char *)unit->header_names[i]);
        free((char *)unit->headers[i]);
    }
    free(unit->header_names);
    free(unit->headers);
    *unit = (struct unit){.source = unit->source, .options = unit->options};
}

void units_free(struct unit *units, size_t count)
{
    for (size_t i = 0; units && i < count; i++) {
        drop_headers(&units[i]);
        free((char *)units[i].source);
        free((char *)units[i].options);
    }
    free(units);
}

/* A unit that is left incomplete here is never used, because nothing is probed once memory has run out. */
static void add_header(struct unit *unit, const char *name, const char *text)
{
    size_t count = unit->header_count, names_capacity = count, texts_capacity = count;
    const char **names = reserve(unit->header_names, &names_capacity, count + 1, sizeof *names);
    unit->header_names = names ? names : unit->header_names;
    const char **texts = reserve(unit->headers, &texts_capacity, count + 1, sizeof *texts);
    unit->headers = texts ? texts : unit->headers;
    if (names && texts) {
        names[count] = copy_string(name);
        texts[count] = copy_string(text);
        unit->header_count++;
    }
}

void program_set_text(struct program *program, cl_uint count, const char **strings, const size_t *lengths)
{
    struct text source = {0};
    for (cl_uint i = 0; strings && i < count && strings[i]; i++)
        text_append(&source, strings[i], lengths && lengths[i] ? strnlen(strings[i], lengths[i]) : strlen(strings[i]));
    program->units = source.bytes && !source.truncated ? allocate(1, sizeof *program->units) : NULL;
    if (!program->units) {
        text_free(&source);
        return;
    }
    program->units->source = source.bytes;
    program->unit_count = 1;
}

bool program_may_have_kernel_without_parameters(const struct program *program, const char *options)
{
    if (!program || program->source != PROGRAM_FROM_TEXT || !program->units)
        return true;
    struct includes includes = {0};
    includes_add(&includes, program->units->source, options ? options : "");
    return includes.has_empty_brackets || includes.is_opaque;
}

void program_restart(struct program *program, const char *options, const struct site *site)
{
    options = options ? options : "";
    const char *standard = strstr(options, "-cl-std=");
    bool is_modern = standard && strncasecmp(standard, "-cl-std=CL1", strlen("-cl-std=CL1")) != 0;
    program->may_have_uneven_groups =
        (is_modern || program->source != PROGRAM_FROM_TEXT) && !strstr(options, "-cl-uniform-work-group-size");
    program->built_at = site;
    program->build_failed = false;
    struct includes includes = {0};
    if (program->source == PROGRAM_FROM_TEXT && program->units)
        includes_add(&includes, program->units->source, options);

    lock_acquire(&program->object.lock);
    signatures_free(atomic_exchange(&program->signatures, NULL));
    if (program->source == PROGRAM_FROM_TEXT && program->units) {
        drop_headers(program->units);
        free((char *)program->units->options);
        program->units->options = copy_string(options);
        program->units->includes = includes;
    }
    lock_release(&program->object.lock);
}

void program_add_header(struct program *program, const char *name, const struct program *header)
{
    lock_acquire(&program->object.lock);
    if (program->source == PROGRAM_FROM_TEXT && program->units && program->units->options && header->units) {
        add_header(program->units, name, header->units->source);
        includes_add(&program->units->includes, header->units->source, program->units->options);
    }
    lock_release(&program->object.lock);
}

static void copy_unit(struct unit *copy, const struct unit *unit)
{
    copy->source = copy_string(unit->source);
    copy->options = copy_string(unit->options ? unit->options : "");
    copy->includes = unit->includes;
    for (size_t i = 0; i < unit->header_count; i++)
        add_header(copy, unit->header_names[i], unit->headers[i]);
}

struct unit *units_of_programs(struct program *const *inputs, size_t input_count, size_t *count)
{
    size_t total = 0;
    *count = 0;
    for (size_t i = 0; i < input_count; i++) {
        if (!inputs[i] || !inputs[i]->unit_count || memory_ran_out())
            return NULL;
        total += inputs[i]->unit_count;
    }
    struct unit *units = allocate(total, sizeof *units);
    for (size_t i = 0; units && i < input_count; i++) {
        lock_acquire(&inputs[i]->object.lock);
        for (size_t unit = 0; unit < inputs[i]->unit_count; unit++)
            copy_unit(&units[(*count)++], &inputs[i]->units[unit]);
        lock_release(&inputs[i]->object.lock);
    }
    return units;
}

bool program_is_built_for(const struct program *program, const struct device *device)
{
    cl_build_status status = CL_BUILD_NONE;
    return program->object.context->device_count == 1 ||
           (QUERY(status, driver.clGetProgramBuildInfo, LOAD(program->object.handle), LOAD(device->object.handle),
                  CL_PROGRAM_BUILD_STATUS) &&
            status == CL_BUILD_SUCCESS);
}

void program_dispose(struct object *object)
{
    struct program *program = (struct program *)object;
    signatures_free(atomic_exchange(&program->signatures, NULL));
    units_free(program->units, program->unit_count);
    program->units = NULL;
    program->unit_count = 0;
}
