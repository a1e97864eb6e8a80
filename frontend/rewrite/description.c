/* Collects the tables that tell the layer what a twin takes and what its results mean. */
#include "base/hash.h"
#include "base/sizes.h"
#include "parse/location.h"
#include "parse/tokens.h"
#include "rewrite/functions.h"

#include <string.h>

enum { STRING_SLOTS = 1 << 12, LONGEST_NAME = 60 };

/* Most strings are repeated soon, so a cache finds them. */
static twin_string add_string(struct rewriter *rewriter, const char *string)
{
    if (!rewriter->string_slots) {
        rewriter->string_slots = NEW(twin_string, STRING_SLOTS);
        text_append(&rewriter->strings, "", 1);
    }
    if (!string || !*string)
        return 0;
    size_t length = strlen(string);
    twin_string *slot = &rewriter->string_slots[hash_bytes(string, length, 0) % STRING_SLOTS];
    if (strcmp(rewriter->strings.bytes + *slot, string) != 0) {
        *slot = (twin_string)rewriter->strings.length;
        text_append(&rewriter->strings, string, length + 1);
    }
    return *slot;
}

static struct twin_place add_place(struct rewriter *rewriter, struct source_location location)
{
    return (struct twin_place){.file = add_string(rewriter, location.file),
                               .line = location.line,
                               .column = location.column,
                               .length = location.length,
                               .line_text = add_string(rewriter, location.line_text)};
}

static struct source_location locate_node(const struct rewriter *rewriter, const struct node *node)
{
    return locate_span(rewriter->program.unit, (struct span){node->start, node->end});
}

const char *name_of_node(const struct rewriter *rewriter, const struct node *node)
{
    const char *text = rewriter->program.unit->text, *end = text + node->start;
    struct text name = {0};
    for (struct token token = token_at(end); token.length && token.start < text + node->end;
         token = token_after(token)) {
        if (name.length + token.length > LONGEST_NAME && name.length)
            return format("%s...", name.bytes);
        text_printf(&name, "%s%.*s", token.start > end ? " " : "", (int)token.length, token.start);
        end = token.start + token.length;
    }
    return text_string(&name);
}

static const char *name_of_type(CXType type)
{
    const char *written = type.kind == CXType_Invalid ? "" : written_type_name(type);
    return strstr(written, "__attribute__") ? type_name(type) : written;
}

const char *add_site(struct rewriter *rewriter, struct site site)
{
    struct source_location location = locate_node(rewriter, site.node);
    struct twin_site added = {.place = add_place(rewriter, location),
                              .function = rewriter->function->number,
                              .check = site.check,
                              .action = site.action,
                              .element_size = (uint32_t)size_of(site.element)};
    added.expression = add_string(rewriter, location.text);
    added.name = add_string(rewriter, site.name);
    added.builtin = add_string(rewriter, site.builtin);
    added.element_type = add_string(rewriter, name_of_type(site.element));
    APPEND(rewriter->sites, added);
    rewriter->beyond_proof |= !site.is_provable;
    return format("focal, focal_path, %zu", rewriter->sites.count - 1);
}

const char *use_input(struct rewriter *rewriter, struct twin_input input)
{
    size_t i = 0;
    while (i < rewriter->inputs.count && memcmp(&rewriter->inputs.items[i], &input, sizeof input) != 0)
        i++;
    if (i == rewriter->inputs.count)
        APPEND(rewriter->inputs, input);
    return format("focal->input%zu", i);
}

uint32_t object_of(struct rewriter *rewriter, struct variable *variable)
{
    if (!variable->object) {
        struct span name = {variable->at, variable->at + (unsigned)strlen(variable->name)};
        struct twin_object object = {.place = add_place(rewriter, locate_span(rewriter->program.unit, name))};
        object.name = add_string(rewriter, name_of(variable->cursor));
        bool is_argument = variable->function == rewriter->kernel &&
                           (variable->shape == SHAPE_POINTER || variable->shape == SHAPE_IMAGE);
        object.parameter = is_argument ? variable->parameter : -1;
        APPEND(rewriter->objects, object);
        variable->object = (uint32_t)rewriter->objects.count;
    }
    return variable->object - 1;
}

void add_call(struct rewriter *rewriter, const struct function *caller, const struct node *call)
{
    struct twin_call added = {.place = add_place(rewriter, locate_node(rewriter, call)),
                              .caller = caller->number,
                              .callee = call->callee->number,
                              .first_path = call->first_path};
    added.callee_name = add_string(rewriter, call->callee->name);
    APPEND(rewriter->calls, added);
}

/* Among n work-items that fail in any order, the earliest so far changes about ln(n) times. */
uint32_t improvement_capacity(const struct rewriter *rewriter)
{
    return (uint32_t)size_min(128 + 32 * rewriter->sites.count, TWIN_MOST_IMPROVEMENTS);
}

#define APPEND_ITEMS(out, list) \
    ((list).count ? text_append(out, (const char *)(list).items, (list).count * sizeof *(list).items) : (void)0)

void write_description(struct text *out, struct rewriter *rewriter, const char *source, uint32_t spilled_count)
{
    struct twin_header header = {.source = add_string(rewriter, source),
                                 .parameter_count = rewriter->kernel->parameter_count,
                                 .input_count = (uint32_t)rewriter->inputs.count,
                                 .spilled_count = spilled_count,
                                 .site_count = (uint32_t)rewriter->sites.count,
                                 .object_count = (uint32_t)rewriter->objects.count,
                                 .call_count = (uint32_t)rewriter->calls.count,
                                 .checks = rewriter->checks,
                                 .omitted_checks = rewriter->omitted_checks,
                                 .unchecked_accesses = rewriter->unchecked_accesses,
                                 .beyond_proof =
                                     rewriter->beyond_proof || rewriter->unchecked_accesses || rewriter->omitted_checks,
                                 .divisors = rewriter->divisors};
    header.kernel_name = add_string(rewriter, name_of_copy(rewriter->kernel));
    header.record_capacity = header.site_count + improvement_capacity(rewriter);
    header.string_bytes = (uint32_t)rewriter->strings.length;
    text_append(out, (const char *)&header, sizeof header);
    APPEND_ITEMS(out, rewriter->inputs);
    APPEND_ITEMS(out, rewriter->sites);
    APPEND_ITEMS(out, rewriter->objects);
    APPEND_ITEMS(out, rewriter->calls);
    text_append(out, rewriter->strings.bytes, rewriter->strings.length);
}
