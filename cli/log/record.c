/* Reads the members of a finding, and makes do without those that are missing or of the wrong type. */
#include "log/record.h"

#include "base/allocate.h"
#include "base/sizes.h"
#include "json.h"
#include "message.h"

#include <limits.h>
#include <string.h>

static const char *read_string(const json_t *object, const char *key, struct pool *pool)
{
    return pool_string(pool, member_string(object, key));
}

static unsigned read_small_number(const json_t *object, const char *key)
{
    uint64_t number = member_count(object, key);
    return number <= INT_MAX ? (unsigned)number : 0;
}

static bool has_number(const json_t *object, const char *key)
{
    const json_t *member = json_object_get(object, key);
    const char *text = json_string_value(member);
    return read_small_number(object, key) ||
           (text ? strcmp(text, "0") == 0 : json_is_number(member) && json_number_value(member) == 0);
}

/* Stores member by member, so that padding which was zero stays so, and the pool knows equal locations. */
static void read_location(struct location *location, const json_t *object, struct pool *pool)
{
    location->file = read_string(object, "file", pool);
    location->line = read_small_number(object, "line");
    location->column = read_small_number(object, "column");
    location->length = read_small_number(object, "length");
    location->function = read_string(object, "function", pool);
    location->module = read_string(object, "module", pool);
    location->offset = (uintptr_t)member_count(object, "offset");
}

const struct location *pool_location(struct pool *pool, const struct location *location)
{
    return pool_copy(pool, location, sizeof *location);
}

struct process record_to_process(const json_t *record, struct pool *pool)
{
    return (struct process){
        .pid = (long)member_count(record, "pid"),
        .host = read_string(record, "host", pool),
        .rank = has_number(record, "rank") ? (long)read_small_number(record, "rank") : NO_RANK,
        .command = read_string(record, "command", pool),
        .test = read_string(record, "test", pool),
    };
}

static void read_notes(const json_t *record, struct pool *pool, struct diagnostic *diagnostic)
{
    const json_t *related = json_object_get(record, "related"), *plain = json_object_get(record, "notes"), *item;
    struct note *notes = checked(allocate(json_array_size(related) + json_array_size(plain), sizeof *notes));
    struct note *note = notes;
    size_t i;
    json_array_foreach (related, i, item) {
        note->message = read_string(item, "message", pool);
        if (!note->message)
            continue;
        note->has_location = true;
        note->source = read_string(item, "source", pool);
        read_location(&note++->location, json_object_get(item, "location"), pool);
    }
    json_array_foreach (plain, i, item) {
        if (json_is_string(item))
            note++->message = pool_string(pool, json_string_value(item));
    }
    diagnostic->note_count = (size_t)(note - notes);
    diagnostic->notes = pool_copy(pool, notes, diagnostic->note_count * sizeof *notes);
    free(notes);
}

static void read_work_item(const json_t *id, struct diagnostic *diagnostic)
{
    diagnostic->has_work_item = json_array_size(id) == LENGTH(diagnostic->work_item);
    for (size_t i = 0; i < LENGTH(diagnostic->work_item); i++)
        diagnostic->work_item[i] = (uint64_t)json_integer_value(json_array_get(id, i));
}

const char *record_to_diagnostic(const json_t *record, struct pool *pool, struct whole_diagnostic *whole)
{
    memset(whole, 0, sizeof *whole);
    const json_t *frames = json_object_get(record, "stack");
    struct diagnostic *diagnostic = &whole->diagnostic;
    *diagnostic = (struct diagnostic){
        .rule = read_string(record, "rule", pool),
        .api = read_string(record, "api", pool),
        .kernel = read_string(record, "kernel", pool),
        .has_argument = has_number(record, "argument"),
        .argument = read_small_number(record, "argument"),
        .message = read_string(record, "message", pool),
        .help = read_string(record, "help", pool),
        .source = read_string(record, "source", pool),
        .leftover = read_string(record, "leftover", pool),
        .process = record_to_process(record, pool),
        .stack = whole->stack,
        .depth = size_min(json_array_size(frames), MAX_STACK_DEPTH),
    };
    const char *severity = member_string(record, "severity");
    if (!severity || !severity_find(severity, &diagnostic->severity))
        return "its severity is not error, warning or note";
    if (!diagnostic->rule || !diagnostic->message)
        return "it lacks a rule or a message";
    read_location(&diagnostic->location, json_object_get(record, "location"), pool);
    for (size_t i = 0; i < diagnostic->depth; i++)
        read_location(&whole->stack[i], json_array_get(frames, i), pool);
    read_notes(record, pool, diagnostic);
    read_work_item(json_object_get(record, "work_item"), diagnostic);
    return NULL;
}
