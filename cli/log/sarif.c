/* SARIF 2.1.0, as GitHub accepts it. Results are written one by one, so that their number costs no memory. */
#include "base/sizes.h"
#include "json.h"
#include "log/formats.h"
#include "log/occurrences.h"
#include "message.h"
#include "report/identity.h"
#include "report/output/source_line.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#define SCHEMA_URI "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
#define ROOT_ID "SRCROOT"

/* In a message, braces would be placeholders, and [text](target) a link. */
static json_t *message_object(const char *string)
{
    const char *special = strstr(string, "](") ? "[]\\" : "";
    struct text text = {0};
    for (const char *byte = string; *byte; byte++) {
        if (*byte == '{' || *byte == '}')
            text_append(&text, byte, 1);
        else if (strchr(special, *byte))
            text_append(&text, "\\", 1);
        text_append(&text, byte, 1);
    }
    json_t *message = json_pack("{so}", "text", plain_json_string(text_string(&text)));
    text_free(&text);
    return message;
}

static json_t *uri_of(const char *path, const char *suffix)
{
    struct text uri = {0};
    text_printf(&uri, "%s", *path == '/' ? "file://" : "");
    for (const unsigned char *byte = (const unsigned char *)path; *byte; byte++)
        text_printf(&uri, isalnum(*byte) || strchr("/-._~", *byte) ? "%c" : "%%%02X", *byte);
    text_printf(&uri, "%s", suffix);
    json_t *value = json_string(text_string(&uri));
    text_free(&uri);
    return value;
}

static size_t count_characters(const char *bytes, size_t length)
{
    size_t count = 0;
    for (size_t i = 0; i < length; i++)
        count += (bytes[i] & 0xc0) != 0x80;
    return count;
}

/* SARIF counts characters where Focal counts bytes. They differ only within a source line that is not ASCII. */
static json_t *region_object(const struct location *location, const char *source)
{
    json_t *region = json_pack("{sI}", "startLine", (json_int_t)size_max(location->line, 1));
    if (!location->column)
        return region;
    size_t start = location->column, length = size_max(location->length, 1), position = source_line_position(location);
    if (source && position + length <= strlen(source)) {
        start -= position - count_characters(source, position);
        length = count_characters(source + position, length);
    }
    json_object_set_new(region, "startColumn", json_integer((json_int_t)start));
    json_object_set_new(region, "endColumn", json_integer((json_int_t)start + (json_int_t)length));
    return region;
}

/* GitHub refuses the whole file if one place lacks a file or a line, so a module or a made-up name stands in. */
static json_t *physical_location(const struct location *location, const char *source, const char *folder)
{
    const char *path = location->file ? path_within(location->file, folder) : location->module;
    const char *base = location->file && path != location->file ? ROOT_ID : NULL;
    if (!path || !*path)
        path = location->line ? "kernel-source" : "unknown";
    json_t *place = json_pack("{s{soss*}so}", "artifactLocation", "uri", uri_of(path, ""), "uriBaseId", base, "region",
                              region_object(location, source));
    if (!location->file && location->module)
        json_object_set_new(place, "address", json_pack("{sI}", "offsetFromParent", (json_int_t)location->offset));
    return place;
}

static json_t *location_object(const struct location *location, const char *source, const char *folder)
{
    json_t *logical = NULL;
    if (location->function)
        logical = json_pack("[{soss}]", "name", plain_json_string(location->function), "kind", "function");
    return json_pack("{soso*}", "physicalLocation", physical_location(location, source, folder), "logicalLocations",
                     logical);
}

/* For a finding whose own place is in no file: the nearest caller that is, so that a viewer can show it. */
static const struct location *caller_with_file(const struct diagnostic *diagnostic)
{
    for (size_t i = 0; !diagnostic->location.file && i < diagnostic->depth; i++) {
        if (diagnostic->stack[i].file)
            return &diagnostic->stack[i];
    }
    return NULL;
}

static json_t *related_locations(const struct diagnostic *diagnostic, const char *folder)
{
    json_t *related = json_array();
    for (size_t i = 0; i < diagnostic->note_count; i++) {
        const struct note *note = &diagnostic->notes[i];
        if (!note->has_location)
            continue;
        json_t *location = location_object(&note->location, note->source, folder);
        json_object_set_new(location, "id", json_integer((json_int_t)i));
        json_object_set_new(location, "message", message_object(note->message));
        json_array_append_new(related, location);
    }
    return related;
}

static json_t *stacks(const struct diagnostic *diagnostic, const char *folder)
{
    json_t *frames = json_array();
    for (size_t i = 0; i < diagnostic->depth; i++) {
        const struct location *frame = &diagnostic->stack[i];
        json_array_append_new(frames, json_pack("{soso*}", "location", location_object(frame, NULL, folder), "module",
                                                plain_json_string(frame->module)));
    }
    return json_pack("[{so}]", "frames", frames);
}

static json_t *result_message(const struct entry *entry, const struct diagnostic *diagnostic)
{
    struct text text = {0}, occurrences = {0};
    text_printf(&text, "%s", diagnostic->message);
    if (caller_with_file(diagnostic)) {
        text_printf(&text, "\nnote: at ");
        if (!format_place(&text, &diagnostic->location, NULL))
            text_printf(&text, "an unknown place");
        if (diagnostic->source)
            text_printf(&text, ": %s", diagnostic->source);
    }
    for (size_t i = 0; i < diagnostic->note_count; i++) {
        if (!diagnostic->notes[i].has_location)
            text_printf(&text, "\nnote: %s", diagnostic->notes[i].message);
    }
    if (diagnostic->process.command)
        text_printf(&text, "\nnote: the command is %s", diagnostic->process.command);
    occurrences_describe(&occurrences, entry);
    if (occurrences.length)
        text_printf(&text, "\nnote: %s", occurrences.bytes);
    if (diagnostic->help)
        text_printf(&text, "\nhelp: %s", diagnostic->help);
    json_t *message = message_object(text_string(&text));
    text_free(&text);
    text_free(&occurrences);
    return message;
}

static json_t *result_properties(const struct entry *entry)
{
    const struct diagnostic *diagnostic = &entry->diagnostic;
    const uint64_t *id = diagnostic->work_item;
    json_t *argument = diagnostic->has_argument ? json_integer(diagnostic->argument) : NULL, *work_item = NULL;
    if (diagnostic->has_work_item)
        work_item = json_pack("[III]", (json_int_t)id[0], (json_int_t)id[1], (json_int_t)id[2]);
    return json_pack("{so*so*so*so*sososo}", "api", plain_json_string(diagnostic->api), "kernel",
                     plain_json_string(diagnostic->kernel), "argument", argument, "work_item", work_item, "ranks",
                     occurrence_ranks(entry), "hosts", occurrence_hosts(entry), "commands", occurrence_commands(entry));
}

/* A generated suppression already says what a finding is without line numbers or sizes, so it outlasts edits. The
 * number after the colon tells apart findings that agree in all that. */
static json_t *fingerprints(const struct diagnostic *diagnostic, const char *folder, struct hash_map *counts)
{
    struct text line = {0};
    suppression_format(&line, diagnostic, folder);
    uint64_t hash = hash_string(text_string(&line), 0);
    text_free(&line);
    return json_pack("{so}", "primaryLocationLineHash",
                     json_sprintf("%016" PRIx64 ":%" PRIu64, hash, ++*hash_map_at(counts, hash)));
}

static json_t *result_object(const struct entry *entry, const char *folder, struct hash_map *fingerprint_counts)
{
    struct whole_diagnostic whole;
    const struct diagnostic *diagnostic = entry_unpack(entry, &whole);
    const struct rule_info *rule = rule_find(diagnostic->rule);
    const struct location *caller = caller_with_file(diagnostic);
    json_t *place = caller ? location_object(caller, NULL, folder)
                           : location_object(&diagnostic->location, diagnostic->source, folder);
    json_t *result =
        json_pack("{soso*sssos[o]}", "ruleId", plain_json_string(rule ? rule->id : diagnostic->rule), "ruleIndex",
                  rule ? json_integer(rule - rules) : NULL, "level", severity_name(diagnostic->severity), "message",
                  result_message(entry, diagnostic), "locations", place);
    json_object_set_new(result, "partialFingerprints", fingerprints(diagnostic, folder, fingerprint_counts));
    json_object_set_new(result, "relatedLocations", related_locations(diagnostic, folder));
    if (diagnostic->depth)
        json_object_set_new(result, "stacks", stacks(diagnostic, folder));
    size_t count = size_min(size_add(entry->repeats, entry->process_count), INT32_MAX);
    json_object_set_new(result, "occurrenceCount", json_integer((json_int_t)count));
    json_object_set_new(result, "properties", result_properties(entry));
    return result;
}

static json_t *rule_object(const struct rule_info *rule)
{
    return json_pack("{sssososos{ss}}", "id", rule->id, "shortDescription", message_object(rule->summary),
                     "fullDescription", message_object(rule->explanation), "help", message_object(rule->fix),
                     "defaultConfiguration", "level", severity_name(rule->severity));
}

static json_t *tool_object(void)
{
    json_t *descriptors = json_array();
    for (size_t i = 0; i < RULE_COUNT; i++)
        json_array_append_new(descriptors, rule_object(&rules[i]));
    return json_pack("{s{ssssso}}", "driver", "name", "Focal", "version", FOCAL_VERSION, "rules", descriptors);
}

/* Frees `text`. */
static void add_notification(json_t *notifications, const char *level, struct text *text)
{
    json_array_append_new(notifications,
                          json_pack("{ssso}", "level", level, "message", message_object(text_string(text))));
    text_free(text);
}

/* Says which checks were left out, and whether findings may be missing. */
static json_t *invocations(const struct findings *findings)
{
    json_t *notifications = json_array();
    struct text text = {0};
    for (size_t i = 0; i < findings->unchecked.count; i++) {
        format_unchecked(&text, &findings->unchecked.lines[i]);
        add_notification(notifications, "warning", &text);
    }
    const char *loss = findings_loss(findings);
    if (loss) {
        text_printf(&text, "findings may be missing: %s", loss);
        add_notification(notifications, "error", &text);
    }
    return json_pack("[{sbso}]", "executionSuccessful", !loss, "toolExecutionNotifications", notifications);
}

/* Takes over `value`. */
static void print_value(FILE *stream, const char *before, json_t *value)
{
    fputs(before, stream);
    json_dumpf(checked(value), stream, JSON_COMPACT | JSON_ENSURE_ASCII);
    json_decref(value);
}

void print_as_sarif(const struct findings *findings, const struct printing *printing)
{
    FILE *stream = printing->stream;
    const char *folder = printing->style.folder;
    fputs("{\"$schema\":\"" SCHEMA_URI "\",\"version\":\"2.1.0\",\"runs\":[{\"columnKind\":\"unicodeCodePoints\"",
          stream);
    print_value(stream, ",\n\"tool\":", tool_object());
    print_value(stream, ",\n\"invocations\":", invocations(findings));
    if (folder && folder[1])
        print_value(stream, ",\n\"originalUriBaseIds\":", json_pack("{s{so}}", ROOT_ID, "uri", uri_of(folder, "/")));
    fputs(",\n\"results\":[", stream);
    struct hash_map fingerprint_counts = {0};
    for (size_t i = 0; i < findings->count; i++)
        print_value(stream, i ? ",\n" : "\n", result_object(&findings->entries[i], folder, &fingerprint_counts));
    hash_map_free(&fingerprint_counts);
    fputs("\n]}]}\n", stream);
}
