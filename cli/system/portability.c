/* Holds the needs that the layer would find at a build and at a launch against the targets. */
#include "system/portability.h"

#include "json.h"
#include "target/needs.h"

static json_t *add_shortfall(json_t *list, const char *kernel, const struct target *target, const struct need *need,
                             enum rule rule)
{
    struct text message = {0};
    if (kernel)
        text_printf(&message, "kernel '%s' ", kernel);
    else
        text_printf(&message, "the program ");
    describe_shortfall(&message, target, need);
    json_t *entry = json_pack("{sssssososo*}", "rule", rules[rule].id, "severity", severity_name(rules[rule].severity),
                              "target", plain_json_string(target->name), "message",
                              plain_json_string(text_string(&message)), "kernel", plain_json_string(kernel));
    json_array_append_new(list, entry);
    text_free(&message);
    return entry;
}

static void add_location(json_t *entry, const struct source_location *location)
{
    json_object_set_new(entry, "file", plain_json_string(location->file));
    json_object_set_new(entry, "line", json_integer(location->line));
}

static void add_features(json_t *list, const struct target *target, const struct unit_facts *facts,
                         const struct present_device *present)
{
    for (size_t i = 0; i < facts->feature_count; i++) {
        const struct feature_use *use = &facts->features[i];
        struct need need = need_of_feature(use);
        enum rule rule = use->is_tested ? RULE_PORTABILITY_MAY_ADAPT : need.rule;
        if (target_falls_short(target, &need, present))
            add_location(add_shortfall(list, NULL, target, &need, rule), &use->location);
    }
}

void add_program_shortfalls(json_t *list, struct program *program, const char *options)
{
    struct present_device present = {program->object.context->devices[0], false};
    struct translation_list *translations = program_hold_translations(program);
    struct need language;
    char version[sizeof "1.2"];
    for (const struct target *target = targets.items; target < targets.items + targets.count; target++) {
        if (need_of_options(options, &language, version) && target_falls_short(target, &language, &present))
            add_shortfall(list, NULL, target, &language, language.rule);
        for (size_t i = 0; translations && i < translations->count; i++)
            add_features(list, target, &translations->uses[i].translation->facts, &present);
    }
    translation_list_drop(translations);
}

void add_kernel_shortfalls(json_t *list, const struct signature *signature)
{
    struct present_device present = {signature->program->object.context->devices[0], false};
    struct needs needs = {0};
    add_kernel_needs(&needs, signature, signature_limits(signature, present.device), NULL, 0);
    for (const struct target *target = targets.items; target < targets.items + targets.count; target++) {
        for (size_t i = 0; i < needs.count; i++) {
            if (!target_falls_short_of(target, &needs, i, &present))
                continue;
            json_t *entry = add_shortfall(list, signature->name, target, &needs.items[i], needs.items[i].rule);
            if (signature->facts)
                add_location(entry, &signature->facts->location);
        }
    }
}
