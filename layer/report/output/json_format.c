/* Writes findings and events as lines of JSON. */
#include "report/output/json_format.h"

#include "report/output/escape.h"

static void put_key(struct text *line, const char *key)
{
    bool is_first = line->length && line->bytes[line->length - 1] == '{';
    text_printf(line, "%s\"%s\":", is_first ? "" : ",", key);
}

void json_format_member(struct text *line, const char *key, const char *value)
{
    if (value) {
        put_key(line, key);
        append_json_string(line, value);
    }
}

/* 0 stands for not known. */
static void put_number(struct text *line, const char *key, unsigned value)
{
    if (value) {
        put_key(line, key);
        text_printf(line, "%u", value);
    }
}

static void put_location(struct text *line, const struct location *location)
{
    text_printf(line, "{");
    json_format_member(line, "file", location->file);
    put_number(line, "line", location->line);
    put_number(line, "column", location->column);
    put_number(line, "length", location->length);
    json_format_member(line, "function", location->function);
    json_format_member(line, "module", location->module);
    if (location->module)
        text_printf(line, ",\"offset\":%" PRIuPTR, location->offset);
    text_printf(line, "}");
}

static void put_process(struct text *line, const struct process *process)
{
    text_printf(line, ",\"pid\":%ld", process->pid);
    json_format_member(line, "host", process->host);
    if (process->rank != NO_RANK)
        text_printf(line, ",\"rank\":%ld", process->rank);
}

/* Notes with a location are objects under "related"; the others are strings under "notes". */
static void put_notes(struct text *line, const struct diagnostic *diagnostic, bool related)
{
    text_printf(line, ",\"%s\":[", related ? "related" : "notes");
    const char *separator = "";
    for (size_t i = 0; i < diagnostic->note_count; i++) {
        const struct note *note = &diagnostic->notes[i];
        if (note->has_location != related)
            continue;
        text_printf(line, "%s%s", separator, related ? "{\"message\":" : "");
        append_json_string(line, note->message);
        if (related) {
            text_printf(line, ",\"location\":");
            put_location(line, &note->location);
            json_format_member(line, "source", note->source);
            text_printf(line, "}");
        }
        separator = ",";
    }
    text_printf(line, "]");
}

/* Many readers of JSON refuse a number that a signed 64-bit integer cannot hold. */
static void put_work_item(struct text *line, const uint64_t id[3])
{
    text_printf(line, ",\"work_item\":[%" PRId64 ",%" PRId64 ",%" PRId64 "]", (int64_t)id[0], (int64_t)id[1],
                (int64_t)id[2]);
}

void json_format_diagnostic(struct text *line, const struct diagnostic *diagnostic)
{
    text_printf(line, JSON_LINE_START);
    json_format_member(line, "rule", diagnostic->rule);
    json_format_member(line, "severity", severity_name(diagnostic->severity));
    json_format_member(line, "api", diagnostic->api);
    json_format_member(line, "kernel", diagnostic->kernel);
    if (diagnostic->has_argument)
        text_printf(line, ",\"argument\":%u", diagnostic->argument);
    if (diagnostic->has_work_item)
        put_work_item(line, diagnostic->work_item);
    json_format_member(line, "message", diagnostic->message);
    json_format_member(line, "leftover", diagnostic->leftover);
    text_printf(line, "," JSON_ID_FORMAT, diagnostic->id);
    put_process(line, &diagnostic->process);
    json_format_member(line, "command", diagnostic->process.command);
    json_format_member(line, "test", diagnostic->process.test);
    text_printf(line, ",\"location\":");
    put_location(line, &diagnostic->location);
    json_format_member(line, "source", diagnostic->source);
    put_notes(line, diagnostic, true);
    put_notes(line, diagnostic, false);
    json_format_member(line, "help", diagnostic->help);
    text_printf(line, ",\"stack\":[");
    for (size_t i = 0; i < diagnostic->depth; i++) {
        text_printf(line, "%s", i ? "," : "");
        put_location(line, &diagnostic->stack[i]);
    }
    text_printf(line, "]}\n");
}

void json_format_event(struct text *line, const char *event)
{
    struct process process = process_identify();
    text_printf(line, JSON_LINE_START);
    json_format_member(line, "event", event);
    put_process(line, &process);
}
