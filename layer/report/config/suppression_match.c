/* Matches findings against suppressions. A generated file has a line for each of perhaps 100,000 findings, so lines are
 * indexed by those of their conditions that have no wildcard, and only the few under a finding's key are compared. */
#include "base/allocate.h"
#include "base/ascii.h"
#include "base/hash.h"
#include "report/config/suppressions.h"
#include "report/identity.h"
#include "report/wrappers.h"

#include <stdio.h>
#include <string.h>

static bool name_matches(const char *glob, const char *name)
{
    return !glob || (name && glob_matches(glob, name, 0));
}

/* A C++ function need not be given with its parameters. */
static bool function_matches(const char *glob, const char *function)
{
    if (name_matches(glob, function))
        return true;
    char bare[256] = "";
    size_t length = function ? strcspn(function, "(") : sizeof bare;
    return length < sizeof bare && name_matches(glob, memcpy(bare, function, length));
}

/* A relative glob may match from any folder on, so that one file serves every checkout. */
static bool path_matches(const char *glob, const char *path)
{
    if (glob && strncmp(glob, "./", 2) == 0)
        glob += 2;
    while (!name_matches(glob, path)) {
        path = path ? strchr(path, '/') : NULL;
        if (!path)
            return false;
        path++;
    }
    return true;
}

bool frame_matches(const char *glob, const struct location *frame)
{
    return function_matches(glob, frame->function) || path_matches(glob, frame->file) ||
           name_matches(glob, frame->module);
}

static bool stack_matches(const char *glob, const struct diagnostic *diagnostic)
{
    for (size_t i = 0; glob && i < diagnostic->depth; i++) {
        if (frame_matches(glob, &diagnostic->stack[i]))
            return true;
    }
    return !glob;
}

static uint64_t hash_letter(char letter, uint64_t hash)
{
    return hash_word((hash << 5 | hash >> 59) + (unsigned char)ascii_lower(letter));
}

/* Only printable ASCII counts, so that indenting a line or saving it in another encoding changes nothing. */
static uint64_t hash_source(const char *source)
{
    uint64_t hash = 1;
    for (const char *byte = source; *byte; byte++)
        hash = *byte > ' ' && *byte <= '~' ? hash_letter(*byte, hash) : hash;
    return hash;
}

/* A finding, with what the conditions compare it by. */
struct subject {
    const struct diagnostic *diagnostic;
    struct callers callers;
    const char *values[BY_CALLER];
    char argument[16];
};

static bool callers_match(const struct suppression *suppression, const struct callers *callers)
{
    for (size_t i = 0; i < suppression->caller_count; i++) {
        if (i == callers->count)
            return callers->is_cut;
        if (!function_matches(suppression->callers[i], caller_name(callers->frames[i])))
            return false;
    }
    return true;
}

/* The same file must serve a machine that has the program without its source. */
static bool source_matches(const char *wanted, const char *source)
{
    return !wanted || !source || hash_source(wanted) == hash_source(source);
}

static bool suppression_matches(const struct suppression *suppression, const struct subject *subject)
{
    const char *const *globs = suppression->values, *const *values = subject->values;
    return (!globs[BY_RULE] || rule_matches(globs[BY_RULE], values[BY_RULE])) &&
           name_matches(globs[BY_KERNEL], values[BY_KERNEL]) && name_matches(globs[BY_ARGUMENT], values[BY_ARGUMENT]) &&
           name_matches(globs[BY_MODULE], values[BY_MODULE]) && name_matches(globs[BY_API], values[BY_API]) &&
           function_matches(globs[BY_FUNCTION], values[BY_FUNCTION]) && path_matches(globs[BY_FILE], values[BY_FILE]) &&
           source_matches(globs[BY_SOURCE], values[BY_SOURCE]) && callers_match(suppression, &subject->callers) &&
           stack_matches(globs[BY_STACK], subject->diagnostic);
}

/* What a line's key is made of: a bit for each condition, and its first callers. Most lines of a file share a few. */
struct key_parts {
    unsigned conditions, caller_count;
};

struct index_entry {
    uint64_t key;
    size_t item;
};

enum { KEY_PARTS_COUNT = (1 << BY_STACK) * MAX_STACK_DEPTH };

struct suppression_index {
    uint16_t used_parts[KEY_PARTS_COUNT]; /* as parts_number() gives them */
    size_t used_count, entry_count;
    struct index_entry entries[]; /* sorted by key */
};

static uint16_t parts_number(struct key_parts parts)
{
    return (uint16_t)(parts.conditions * MAX_STACK_DEPTH + parts.caller_count);
}

/* Adds to `*key` what all names that match a condition have in common: the name up to its parameters, or a path's last
 * part. Returns false, for a glob, if a wildcard gets in the way. */
static bool hash_name(uint64_t *key, const char *name, enum condition condition, bool is_glob)
{
    if (condition == BY_FILE && strchr(name, '/')) {
        if (is_glob && strchr(name, '['))
            return false;
        name = strrchr(name, '/') + 1;
    }
    uint64_t hash = hash_letter((char)condition, *key);
    for (const char *byte = name; *byte; byte++) {
        if (is_glob && strchr("*?[", *byte))
            return false;
        byte += is_glob && byte[0] == '\\' && byte[1];
        if (*byte == '(')
            break;
        hash = hash_letter(*byte, hash);
    }
    *key = hash;
    return true;
}

/* Without the source line, which comes last. A rule is left out, as it may be a family. */
static uint64_t key_of_line(const struct suppression *suppression, struct key_parts *parts)
{
    uint64_t key = 0;
    *parts = (struct key_parts){suppression->values[BY_SOURCE] ? 1U << BY_SOURCE : 0, 0};
    for (enum condition condition = BY_KERNEL; condition < BY_SOURCE; condition++) {
        if (suppression->values[condition] && hash_name(&key, suppression->values[condition], condition, true))
            parts->conditions |= 1U << condition;
    }
    while (parts->caller_count < suppression->caller_count && parts->caller_count < MAX_STACK_DEPTH - 1 &&
           hash_name(&key, suppression->callers[parts->caller_count], BY_CALLER, true))
        parts->caller_count++;
    return key;
}

/* Returns false if the finding lacks one of the parts, so that no such line matches it. */
static bool key_of_finding(const struct subject *subject, struct key_parts parts, uint64_t *key)
{
    *key = 0;
    for (enum condition condition = BY_KERNEL; condition < BY_SOURCE; condition++) {
        const char *value = subject->values[condition];
        if (parts.conditions & 1U << condition && !(value && hash_name(key, value, condition, false)))
            return false;
    }
    for (size_t i = 0; i < parts.caller_count; i++) {
        if (i == subject->callers.count)
            return false;
        hash_name(key, caller_name(subject->callers.frames[i]), BY_CALLER, false);
    }
    *key += parts_number(parts);
    if (parts.conditions & 1U << BY_SOURCE && subject->values[BY_SOURCE])
        *key ^= hash_source(subject->values[BY_SOURCE]);
    return true;
}

static int compare_keys(const void *left, const void *right)
{
    uint64_t a = ((const struct index_entry *)left)->key, b = ((const struct index_entry *)right)->key;
    return (a > b) - (a < b);
}

bool suppressions_index(struct suppressions *list)
{
    free(list->index);
    struct suppression_index *index = allocate(1, sizeof *index + 2 * list->count * sizeof *index->entries);
    list->index = index;
    bool is_used[KEY_PARTS_COUNT] = {false};
    for (size_t i = 0; index && i < list->count; i++) {
        struct key_parts parts;
        uint64_t key = key_of_line(&list->items[i], &parts);
        uint16_t number = parts_number(parts);
        if (!is_used[number])
            index->used_parts[index->used_count++] = number;
        is_used[number] = true;
        /* A line with a source is also entered without, for findings that have none. */
        const char *source = list->items[i].values[BY_SOURCE];
        index->entries[index->entry_count++] = (struct index_entry){key + number, i};
        if (source)
            index->entries[index->entry_count++] = (struct index_entry){(key + number) ^ hash_source(source), i};
    }
    if (index)
        qsort(index->entries, index->entry_count, sizeof *index->entries, compare_keys);
    return index;
}

static bool matches_under_key(const struct suppressions *list, const struct subject *subject, uint64_t key)
{
    const struct index_entry *start = list->index->entries, *end = start + list->index->entry_count;
    const struct index_entry *found =
        bsearch(&(struct index_entry){.key = key}, start, list->index->entry_count, sizeof *start, compare_keys);
    for (const struct index_entry *entry = found; entry && entry < end && entry->key == key; entry++) {
        if (suppression_matches(&list->items[entry->item], subject))
            return true;
    }
    for (const struct index_entry *entry = found; entry && entry > start && entry[-1].key == key; entry--) {
        if (suppression_matches(&list->items[entry[-1].item], subject))
            return true;
    }
    return false;
}

static bool matches_at_location(const struct suppressions *list, const struct diagnostic *diagnostic)
{
    const struct location *location = &diagnostic->location;
    struct subject subject = {.diagnostic = diagnostic,
                              .values = {[BY_RULE] = diagnostic->rule,
                                         [BY_KERNEL] = diagnostic->kernel,
                                         [BY_ARGUMENT] = diagnostic->has_argument ? subject.argument : NULL,
                                         [BY_FUNCTION] = location->function,
                                         [BY_FILE] = location->file,
                                         [BY_MODULE] = location->module,
                                         [BY_API] = diagnostic->api,
                                         [BY_SOURCE] = diagnostic->source}};
    snprintf(subject.argument, sizeof subject.argument, "%u", diagnostic->argument);
    callers_find(&subject.callers, diagnostic);

    for (size_t i = 0; list->index && i < list->index->used_count; i++) {
        unsigned number = list->index->used_parts[i];
        uint64_t key;
        if (key_of_finding(&subject, (struct key_parts){number / MAX_STACK_DEPTH, number % MAX_STACK_DEPTH}, &key) &&
            matches_under_key(list, &subject, key))
            return true;
    }
    /* A stack that ends in a recursion also matches lines with more callers than it has, whatever their key. */
    for (size_t i = 0; (!list->index || subject.callers.is_cut) && i < list->count; i++) {
        if (suppression_matches(&list->items[i], &subject))
            return true;
    }
    return false;
}

/* A line may name any of the wrappers that were skipped, as if the finding were there. */
bool suppressions_match(const struct suppressions *list, const struct diagnostic *diagnostic)
{
    if (!list->count)
        return false;
    size_t position = position_in_stack(diagnostic);
    if (position == diagnostic->depth)
        return matches_at_location(list, diagnostic);
    for (size_t skipped = 0; skipped <= position; skipped++) {
        struct diagnostic view = diagnostic_from_frame(diagnostic, skipped);
        if (matches_at_location(list, &view))
            return true;
    }
    return false;
}
