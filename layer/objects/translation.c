/* Translations, and lists of them. */
#include "objects/translation.h"

#include "base/allocate.h"

#include <string.h>

struct translation *translation_create(const char *options)
{
    struct translation *translation = allocate(1, sizeof *translation + strlen(options) + 1);
    if (translation) {
        translation->references = 1;
        translation->options = memcpy(translation + 1, options, strlen(options) + 1);
    }
    return translation;
}

void translation_drop(struct translation *translation)
{
    if (!translation || --translation->references)
        return;
    text_free(&translation->reply);
    arena_free(&translation->arena);
    free(translation);
}

struct translation_list *translation_list_create(size_t capacity)
{
    struct translation_list *list = allocate(1, sizeof *list + capacity * sizeof *list->uses);
    if (list)
        list->references = 1;
    return list;
}

void translation_list_add(struct translation_list *list, struct translation *translation, uint64_t devices)
{
    translation->references++;
    list->uses[list->count++] = (struct translation_use){translation, devices};
}

void translation_list_drop(struct translation_list *list)
{
    if (!list || --list->references)
        return;
    for (size_t i = 0; i < list->count; i++)
        translation_drop(list->uses[i].translation);
    free(list);
}

static const struct kernel_facts *find_kernel(const struct unit_facts *facts, const char *name)
{
    for (size_t i = 0; i < facts->kernel_count; i++) {
        if (strcmp(facts->kernels[i].name, name) == 0)
            return &facts->kernels[i];
    }
    return NULL;
}

struct kernel_source find_kernel_source(const struct translation_list *list, const char *kernel, uint64_t devices)
{
    struct kernel_source found = {0};
    uint64_t defined_for = 0, failed_for = 0;
    for (size_t i = 0; list && i < list->count; i++) {
        struct translation *translation = list->uses[i].translation;
        uint64_t wanted = list->uses[i].devices & devices;
        const struct kernel_facts *facts = wanted ? find_kernel(&translation->facts, kernel) : NULL;
        defined_for |= facts ? wanted : 0;
        failed_for |= translation->failure ? wanted : 0;
        if (facts && found.facts)
            found.differs |= translation->facts_hash != found.translation->facts_hash;
        else if (facts || (wanted && translation->failure && !found.translation))
            found = (struct kernel_source){translation, facts, false};
    }
    found.differs |= found.facts && (failed_for & ~defined_for);
    return found;
}
