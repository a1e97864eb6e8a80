/* Works out what a kernel needs, and compares a need with a target. */
#include "target/needs.h"

#include "base/sizes.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

/* Pointers and handles count with their size on the host. */
static size_t parameter_bytes(const struct signature *signature)
{
    size_t bytes = 0;
    for (cl_uint i = 0; i < signature->count; i++) {
        enum parameter_kind kind = signature->entries[i].parameter.kind;
        if (kind != PARAMETER_UNKNOWN)
            bytes = size_add(bytes, kind == PARAMETER_VALUE ? signature_type(signature, i)->size : sizeof(cl_mem));
    }
    return bytes;
}

static void add_group_needs(struct needs *needs, const size_t group[3])
{
    static const char *const dimensions[] = {" in dimension 0", " in dimension 1", " in dimension 2"};
    needs_add(needs, (struct need){RULE_PORTABILITY_WORK_SIZE, NEED_AMOUNT, LIMIT(group), size_product(group, 3),
                                   .before = "has ", " work-items in a group"});
    for (size_t i = 0; i < LENGTH(dimensions); i++)
        needs_add(needs, (struct need){RULE_PORTABILITY_WORK_SIZE, NEED_AMOUNT, LIMIT(items) + i * sizeof *group,
                                       group[i], .before = "has a work-group size of ", dimensions[i], true});
}

void add_kernel_needs(struct needs *needs, const struct signature *signature, const struct kernel_limits *limits,
                      const size_t *group, size_t local_arguments)
{
    size_t constants = 0;
    for (cl_uint i = 0; i < signature->count; i++)
        constants += signature->entries[i].parameter.kind == PARAMETER_CONSTANT;
    if (group || (limits && limits->required_group[0]))
        add_group_needs(needs, group ? group : limits->required_group);
    needs_add(needs, (struct need){RULE_PORTABILITY_LOCAL_MEMORY, NEED_AMOUNT, LIMIT(local_memory),
                                   size_add(local_arguments, limits ? limits->local_memory : 0), .before = "uses ",
                                   " bytes of local memory"});
    needs_add(needs, (struct need){RULE_PORTABILITY_CONSTANT_MEMORY, NEED_AMOUNT, LIMIT(constant_arguments), constants,
                                   .before = "has ", " constant parameters"});
    needs_add(needs, (struct need){RULE_PORTABILITY_PARAMETERS, NEED_AMOUNT, LIMIT(parameter_bytes),
                                   parameter_bytes(signature), .before = "has ", " bytes of parameters"});
}

bool need_of_options(const char *options, struct need *need, char version[static sizeof "1.2"])
{
    static const char option[] = "-cl-std=";
    const char *last = NULL;
    for (const char *at = options; at && (at = strstr(at, option));)
        last = at += strlen(option);
    if (!last || strnlen(last, strlen("CL1.2")) < strlen("CL1.2") || !isdigit((unsigned char)last[strlen("CL")]))
        return false;
    memcpy(version, last + strlen("CL"), strlen("1.2"));
    version[strlen("1.2")] = '\0';
    *need = (struct need){RULE_PORTABILITY_VERSION, NEED_LANGUAGE, .words = version, .before = "is built as OpenCL C "};
    return true;
}

struct need need_of_feature(const struct feature_use *use)
{
    return (struct need){RULE_PORTABILITY_FEATURE, NEED_EXTENSION, .words = use->extensions,
                         .before = use->description};
}

static uint64_t offer_of(const struct target *target, const struct need *need)
{
    return limits_get(&target->limits, need->limit);
}

static bool has_any(const struct target *target, const struct need *need)
{
    for (const char *at = need->words; *(at += strspn(at, " ")); at += strcspn(at, " ")) {
        char word[128] = "";
        memcpy(word, at, size_min(strcspn(at, " "), sizeof word - 1));
        const char *list = need->kind == NEED_FORMAT     ? target->image_formats
                           : need->kind == NEED_LANGUAGE ? target->language_versions
                           : *word == '_'                ? target->language_features
                                                         : target->limits.extensions;
        if (may_list(list, word))
            return true;
    }
    return false;
}

static bool meets(const struct target *target, const struct need *need)
{
    switch (need->kind) {
    case NEED_AMOUNT:
        return need->amount <= offer_of(target, need);
    case NEED_MULTIPLE:
        return !offer_of(target, need) || need->amount % offer_of(target, need) == 0;
    case NEED_FLAG:
        return offer_of(target, need) & (need->amount ? need->amount : UINT64_MAX);
    case NEED_VERSION:
        return need->amount <= target->limits.version;
    default:
        return has_any(target, need);
    }
}

bool target_falls_short(const struct target *target, const struct need *need, const struct present_device *present)
{
    if (meets(target, need))
        return false;
    const struct device *device = present->device;
    if (!device || device->name != target->name)
        return true;
    if (need->kind == NEED_FORMAT)
        return present->lists_format;
    struct target own = {.limits = device->limits};
    if (need->words)
        own = target_of_device(LOAD(device->object.handle), device->name, &device->limits);
    return meets(&own, need);
}

bool target_falls_short_of(const struct target *target, const struct needs *needs, size_t index,
                           const struct present_device *present)
{
    size_t whole = index;
    while (needs->items[whole].is_detail)
        whole--;
    return (whole == index || meets(target, &needs->items[whole])) &&
           target_falls_short(target, &needs->items[index], present);
}

void describe_shortfall(struct text *text, const struct target *target, const struct need *need)
{
    text_printf(text, "%s", need->before);
    if (need->after)
        text_printf(text, "%" PRIu64 "%s", need->amount, need->after);
    else if (need->kind == NEED_VERSION)
        text_printf(text, "%u.%u", VERSION_NUMBERS((unsigned)need->amount));
    else if (need->kind == NEED_LANGUAGE)
        text_printf(text, "%s", need->words);
    text_printf(text, ", but the target '%s' ", target->name);
    if (need->kind == NEED_AMOUNT)
        text_printf(text, "allows %" PRIu64, offer_of(target, need));
    else if (need->kind == NEED_MULTIPLE)
        text_printf(text, "needs a multiple of %" PRIu64, offer_of(target, need));
    else if (need->kind == NEED_VERSION)
        text_printf(text, "has OpenCL %u.%u", VERSION_NUMBERS(target->limits.version));
    else if (need->kind == NEED_LANGUAGE)
        text_printf(text, "has only %s", target->language_versions);
    else if (need->kind == NEED_EXTENSION)
        text_printf(text, "lacks %.*s", (int)strcspn(need->words, " "), need->words);
    else
        text_printf(text, "does not support that");
}
