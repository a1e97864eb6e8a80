#include "report/output/json_format.h"

#include "report/output/escape.h"

void json_format_member(struct text *line, const char *key, const char *value)
{
    if (!value)
        return;
    bool is_first = line->length && line->bytes[line->length - 1] == '{';
    text_printf(line, "%s\"%s\":", is_first ? "" : ",", key);
    append_json_string(line, value);
}

static void put_location(struct text *line, const struct location *location)
{
    text_printf(line, "{");
    json_format_member(line, "file", location->file);
    if (location->file && location->line)
        text_printf(line, ",\"line\":%u", location->line);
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
            text_printf(line, "}");
        }
        separator = ",";
    }
    text_printf(line, "]");
}

void json_format_diagnostic(struct text *line, const struct diagnostic *diagnostic)
{
    text_printf(line, JSON_LINE_START);
    json_format_member(line, "rule", diagnostic->rule);
    json_format_member(line, "severity", severity_name(diagnostic->severity));
    json_format_member(line, "api", diagnostic->api);
    json_format_member(line, "kernel", diagnostic->kernel);
    json_format_member(line, "message", diagnostic->message);
    text_printf(line, "," JSON_ID_FORMAT, diagnostic->id);
    put_process(line, &diagnostic->process);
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
