#include "log/record.h"

#include "base/allocate.h"
#include "json.h"
#include "message.h"

#include <limits.h>

static struct location read_location(const json_t *object)
{
    uint64_t line = member_count(object, "line");
    return (struct location){
        .file = member_string(object, "file"),
        .line = line <= INT_MAX ? (unsigned)line : 0,
        .function = member_string(object, "function"),
        .module = member_string(object, "module"),
        .offset = (uintptr_t)member_count(object, "offset"),
    };
}

static struct process read_process(const json_t *record)
{
    const json_t *rank = json_object_get(record, "rank");
    bool has_rank = json_is_integer(rank) && json_integer_value(rank) >= 0 && json_integer_value(rank) <= INT_MAX;
    return (struct process){
        .pid = (long)member_count(record, "pid"),
        .host = member_string(record, "host"),
        .rank = has_rank ? (long)json_integer_value(rank) : NO_RANK,
    };
}

static void read_notes(const json_t *record, struct diagnostic *diagnostic)
{
    const json_t *related = json_object_get(record, "related"), *plain = json_object_get(record, "notes"), *item;
    struct note *notes = checked(allocate(json_array_size(related) + json_array_size(plain), sizeof *notes));
    size_t i, count = 0;
    json_array_foreach (related, i, item) {
        const char *message = member_string(item, "message");
        if (message)
            notes[count++] = (struct note){message, true, read_location(json_object_get(item, "location"))};
    }
    json_array_foreach (plain, i, item) {
        if (json_is_string(item))
            notes[count++] = (struct note){.message = json_string_value(item)};
    }
    diagnostic->notes = notes;
    diagnostic->note_count = count;
}

static void read_stack(const json_t *record, struct diagnostic *diagnostic)
{
    const json_t *frames = json_object_get(record, "stack");
    diagnostic->depth = json_array_size(frames);
    struct location *stack = checked(allocate(diagnostic->depth, sizeof *stack));
    for (size_t i = 0; i < diagnostic->depth; i++)
        stack[i] = read_location(json_array_get(frames, i));
    diagnostic->stack = stack;
}

const char *record_to_diagnostic(const json_t *record, struct diagnostic *diagnostic)
{
    *diagnostic = (struct diagnostic){
        .rule = member_string(record, "rule"),
        .api = member_string(record, "api"),
        .kernel = member_string(record, "kernel"),
        .message = member_string(record, "message"),
        .help = member_string(record, "help"),
        .location = read_location(json_object_get(record, "location")),
        .source = member_string(record, "source"),
        .process = read_process(record),
    };
    const char *severity = member_string(record, "severity");
    if (!severity || !severity_find(severity, &diagnostic->severity))
        return "its severity is not error, warning or note";
    if (!diagnostic->rule || !diagnostic->message)
        return "it lacks a rule or a message";
    read_notes(record, diagnostic);
    read_stack(record, diagnostic);
    return NULL;
}

void record_free_diagnostic(struct diagnostic *diagnostic)
{
    free((void *)diagnostic->notes);
    free((void *)diagnostic->stack);
}
