/* Reports the objects that are still alive at exit, grouped by where they were created. */
#include "validate/advice/leak.h"

#include "base/allocate.h"
#include "base/sizes.h"
#include "base/text.h"
#include "call/finding.h"
#include "driver/unseen_effects.h"
#include "host/variables/result_name.h"
#include "objects/memory.h"
#include "objects/registry.h"
#include "report/identity.h"

struct leak {
    enum object_kind kind;
    const char *name, *api;
    const struct site *site;
    uint64_t place; /* a hash of the line and its callers */
    unsigned line;
    size_t count, bytes;
    bool is_usm;
};

struct leaks {
    struct leak *items;
    size_t count, capacity;
};

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static int by_site(const void *left, const void *right)
{
    const struct leak *a = left, *b = right;
    return a->site != b->site ? COMPARE((uintptr_t)a->site, (uintptr_t)b->site) : COMPARE(a->kind, b->kind);
}

static int by_place(const void *left, const void *right)
{
    const struct leak *a = left, *b = right;
    return a->line != b->line     ? COMPARE(a->line, b->line)
           : a->place != b->place ? COMPARE(a->place, b->place)
                                  : COMPARE(a->kind, b->kind);
}

static int largest_first(const void *left, const void *right)
{
    const struct leak *a = left, *b = right;
    return a->bytes != b->bytes   ? COMPARE(b->bytes, a->bytes)
           : a->count != b->count ? COMPARE(b->count, a->count)
                                  : by_place(a, b);
}

/* Makes one of those that compare equal. It has the stack of the largest. */
static void merge(struct leaks *leaks, int (*compare)(const void *, const void *))
{
    qsort(leaks->items, leaks->count, sizeof *leaks->items, compare);
    size_t kept = 0, most = 0;
    for (size_t i = 0; i < leaks->count; i++) {
        struct leak leak = leaks->items[i];
        if (!kept || compare(&leaks->items[kept - 1], &leak) != 0) {
            leaks->items[kept++] = leak;
            most = leak.count;
            continue;
        }
        struct leak *merged = &leaks->items[kept - 1];
        merged->site = leak.count > most ? leak.site : merged->site;
        most = size_max(most, leak.count);
        merged->count += leak.count;
        merged->bytes += leak.bytes;
    }
    leaks->count = kept;
}

static void add(struct leaks *leaks, const struct object *object)
{
    struct leak *items = reserve(leaks->items, &leaks->capacity, leaks->count + 1, sizeof *items);
    if (!items)
        return;
    const struct memory *memory =
        object->kind == OBJECT_MEMORY || object->kind == OBJECT_SVM ? (const void *)object : NULL;
    leaks->items = items;
    items[leaks->count++] = (struct leak){.kind = object->kind,
                                          .name = object_name(object),
                                          .api = object->api,
                                          .site = object->created,
                                          .count = 1,
                                          .is_usm = memory && memory->type == MEMORY_USM,
                                          .bytes = memory && memory->root == memory ? memory->size : 0};
}

static void gather(struct leaks *leaks, enum object_kind kind)
{
    size_t count = 0;
    struct object **objects = registry_collect(kind, &count);
    for (size_t i = 0; i < count; i++) {
        if (object_is_referenced(objects[i]) && !objects[i]->permanent)
            add(leaks, objects[i]);
        object_remove_dependent(objects[i]);
    }
    free(objects);
}

static void find_place(struct leak *leak)
{
    struct location stack[MAX_STACK_DEPTH] = {{0}};
    struct diagnostic diagnostic = {.stack = stack, .depth = site_resolve(leak->site, stack, MAX_STACK_DEPTH)};
    diagnostic.location = stack[0];
    struct callers callers;
    callers_find(&callers, &diagnostic);
    leak->place = diagnostic_identity(&diagnostic, &callers, callers.count);
    leak->line = stack[0].line;
}

static void report(const struct leak *leak)
{
    struct finding *finding =
        finding_open_at(&(struct origin){leak->api, leak->site, NULL}, RULE_LEAK_OBJECT, leak->kind);
    if (!finding)
        return;
    finding_message(finding, "%zu %s%s", leak->count, leak->name, plural(leak->count));
    if (leak->bytes)
        finding_message(finding, " (%zu bytes)", leak->bytes);
    finding_message(finding, " created here %s never %s", leak->count == 1 ? "was" : "were",
                    leak->kind == OBJECT_SVM ? "freed" : "released");
    finding_help(finding, "call %s for each", leak->is_usm ? "clMemFreeINTEL" : kinds[leak->kind].release_api);
    const char *variable = site_result_name(leak->site);
    if (variable)
        finding_note(finding, "the program calls %s '%s'", leak->count == 1 ? "it" : "them", variable);
    if (leak->count == 1 && variable)
        finding_leftover(finding, "'%s', ", variable);
    if (leak->count == 1)
        finding_leftover(finding, "%s %s", article(leak->name), leak->name);
    if (leak->count == 1 && leak->bytes)
        finding_leftover(finding, " of %zu bytes", leak->bytes);
    finding_close(finding);
}

void report_leaks(void)
{
    if (may_have_unseen(UNSEEN_REFERENCES))
        return;
    struct leaks leaks = {0};
    for (enum object_kind kind = OBJECT_DEVICE; kind < OBJECT_KIND_COUNT; kind++) {
        if (kind != OBJECT_SVM || !may_have_unseen(UNSEEN_POINTERS))
            gather(&leaks, kind);
    }
    if (!leaks.items)
        return;
    merge(&leaks, by_site);
    for (size_t i = 0; i < leaks.count; i++)
        find_place(&leaks.items[i]);
    merge(&leaks, by_place);
    qsort(leaks.items, leaks.count, sizeof *leaks.items, largest_first);

    for (size_t i = 0; i < leaks.count; i++)
        report(&leaks.items[i]);
    free(leaks.items);
}
