/* Reads the description of a twin, which may come from a damaged cache. */
#include "source/twin_contract.h"

static bool is_string(const struct twin_description *description, twin_string string)
{
    return string < description->header->string_bytes;
}

static bool is_place(const struct twin_description *description, const struct twin_place *place)
{
    return is_string(description, place->file) && is_string(description, place->line_text);
}

static bool inputs_are_valid(const struct twin_description *description)
{
    const struct twin_header *header = description->header;
    if (header->spilled_count > header->input_count)
        return false;
    for (uint32_t i = 0; i < header->input_count; i++) {
        const struct twin_input *input = &description->inputs[i];
        bool is_spilled = i >= header->input_count - header->spilled_count;
        if (input->kind > TWIN_INPUT_SHADOW || input->check >= TWIN_CHECK_COUNT ||
            (input->parameter && input->parameter >= header->parameter_count) ||
            (is_spilled && input->kind >= TWIN_INPUT_TABLE))
            return false;
    }
    return true;
}

static bool sites_are_valid(const struct twin_description *description)
{
    for (uint32_t i = 0; i < description->header->site_count; i++) {
        const struct twin_site *site = &description->sites[i];
        if (site->check >= TWIN_CHECK_COUNT || site->action > TWIN_CALLS || !is_place(description, &site->place) ||
            !is_string(description, site->expression) || !is_string(description, site->name) ||
            !is_string(description, site->builtin) || !is_string(description, site->element_type))
            return false;
    }
    return true;
}

static bool objects_are_valid(const struct twin_description *description)
{
    for (uint32_t i = 0; i < description->header->object_count; i++) {
        const struct twin_object *object = &description->objects[i];
        if (!is_place(description, &object->place) || !is_string(description, object->name) || object->parameter < -1 ||
            object->parameter >= (int64_t)description->header->parameter_count)
            return false;
    }
    return true;
}

/* A function's number is greater than its callers', so a walk towards the kernel ends. */
static bool calls_are_valid(const struct twin_description *description)
{
    for (uint32_t i = 0; i < description->header->call_count; i++) {
        const struct twin_call *call = &description->calls[i];
        if (!is_place(description, &call->place) || !is_string(description, call->callee_name) ||
            call->caller >= call->callee)
            return false;
    }
    return true;
}

bool twin_description_read(struct twin_description *description, const void *bytes, size_t size)
{
    const struct twin_header *header = bytes;
    if (size < sizeof *header || !header->string_bytes)
        return false;
    uint64_t needed = sizeof *header + (uint64_t)header->input_count * sizeof(struct twin_input) +
                      (uint64_t)header->site_count * sizeof(struct twin_site) +
                      (uint64_t)header->object_count * sizeof(struct twin_object) +
                      (uint64_t)header->call_count * sizeof(struct twin_call) + header->string_bytes;
    if (needed != size || header->record_capacity > (uint64_t)header->site_count + TWIN_MOST_IMPROVEMENTS)
        return false;

    description->header = header;
    description->inputs = (const void *)(header + 1);
    description->sites = (const void *)(description->inputs + header->input_count);
    description->objects = (const void *)(description->sites + header->site_count);
    description->calls = (const void *)(description->objects + header->object_count);
    description->strings = (const char *)(description->calls + header->call_count);
    return !description->strings[0] && !description->strings[header->string_bytes - 1] &&
           is_string(description, header->source) && is_string(description, header->kernel_name) &&
           inputs_are_valid(description) && sites_are_valid(description) && objects_are_valid(description) &&
           calls_are_valid(description);
}

const struct twin_call *twin_entering_call(const struct twin_description *description, uint32_t function,
                                           uint32_t *path)
{
    const struct twin_call *best = NULL;
    for (uint32_t i = 0; *path != TWIN_NO_PATH && i < description->header->call_count; i++) {
        const struct twin_call *call = &description->calls[i];
        if (call->callee == function && call->first_path <= *path && (!best || call->first_path > best->first_path))
            best = call;
    }
    if (best)
        *path -= best->first_path;
    return best;
}
