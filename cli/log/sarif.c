/* SARIF 2.1.0. */
#include "json.h"
#include "log/formats.h"
#include "log/spread.h"
#include "message.h"

#include <ctype.h>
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

static json_t *physical_location(const struct location *location, const char *folder)
{
    const char *path = location->file ? path_within(location->file, folder) : location->module;
    if (!path)
        return NULL;
    const char *base = location->file && path != location->file ? ROOT_ID : NULL;
    json_t *place = json_pack("{s{soss*}}", "artifactLocation", "uri", uri_of(path, ""), "uriBaseId", base);
    if (!location->file)
        json_object_set_new(place, "address", json_pack("{sI}", "offsetFromParent", (json_int_t)location->offset));
    else if (location->line)
        json_object_set_new(place, "region", json_pack("{sI}", "startLine", (json_int_t)location->line));
    return place;
}

static json_t *location_object(const struct location *location, const char *folder)
{
    json_t *logical = NULL;
    if (location->function)
        logical = json_pack("[{soss}]", "name", plain_json_string(location->function), "kind", "function");
    return json_pack("{so*so*}", "physicalLocation", physical_location(location, folder), "logicalLocations", logical);
}

static json_t *related_locations(const struct diagnostic *diagnostic, const char *folder)
{
    json_t *related = json_array();
    for (size_t i = 0; i < diagnostic->note_count; i++) {
        const struct note *note = &diagnostic->notes[i];
        if (!note->has_location)
            continue;
        json_t *location = location_object(&note->location, folder);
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
        json_array_append_new(frames, json_pack("{soso*}", "location", location_object(frame, folder), "module",
                                                plain_json_string(frame->module)));
    }
    return json_pack("[{so}]", "frames", frames);
}

static json_t *result_message(const struct entry *entry)
{
    const struct diagnostic *diagnostic = &entry->diagnostic;
    struct text text = {0}, spread = {0};
    text_printf(&text, "%s", diagnostic->message);
    for (size_t i = 0; i < diagnostic->note_count; i++) {
        if (!diagnostic->notes[i].has_location)
            text_printf(&text, "\nnote: %s", diagnostic->notes[i].message);
    }
    spread_describe(&spread, entry);
    if (spread.length)
        text_printf(&text, "\nnote: %s", spread.bytes);
    if (diagnostic->help)
        text_printf(&text, "\nhelp: %s", diagnostic->help);
    json_t *message = message_object(text_string(&text));
    text_free(&text);
    text_free(&spread);
    return message;
}

static json_t *result_object(const struct entry *entry, const char *folder)
{
    const struct diagnostic *diagnostic = &entry->diagnostic;
    uint64_t repeats = entry->repeats < INT32_MAX ? entry->repeats : INT32_MAX;
    json_t *properties =
        json_pack("{so*so*soso}", "api", plain_json_string(diagnostic->api), "kernel",
                  plain_json_string(diagnostic->kernel), "ranks", spread_ranks(entry), "hosts", spread_hosts(entry));
    json_t *result = json_pack("{sosssos[o]}", "ruleId", plain_json_string(diagnostic->rule), "level",
                               severity_name(diagnostic->severity), "message", result_message(entry), "locations",
                               location_object(&diagnostic->location, folder));
    json_object_set_new(result, "relatedLocations", related_locations(diagnostic, folder));
    if (diagnostic->depth)
        json_object_set_new(result, "stacks", stacks(diagnostic, folder));
    json_object_set_new(result, "occurrenceCount",
                        json_integer((json_int_t)repeats + (json_int_t)json_object_size(entry->processes)));
    json_object_set_new(result, "properties", properties);
    return result;
}

static json_t *rule_object(const struct rule_info *rule)
{
    return json_pack("{sssososos{ss}}", "id", rule->id, "shortDescription", message_object(rule->summary),
                     "fullDescription", message_object(rule->explanation), "help", message_object(rule->fix),
                     "defaultConfiguration", "level", severity_name(rule->severity));
}

void print_as_sarif(const struct findings *findings, const struct printing *printing)
{
    const char *folder = printing->style.folder;
    json_t *descriptors = json_array(), *results = json_array();
    for (size_t i = 0; i < RULE_COUNT; i++)
        json_array_append_new(descriptors, rule_object(&rules[i]));
    for (size_t i = 0; i < findings->count; i++) {
        json_t *result = checked(result_object(&findings->entries[i], folder));
        const struct rule_info *rule = rule_find(findings->entries[i].diagnostic.rule);
        if (rule) {
            json_object_set_new(result, "ruleId", json_string(rule->id));
            json_object_set_new(result, "ruleIndex", json_integer(rule - rules));
        }
        json_array_append_new(results, result);
    }
    json_t *run = json_pack("{s{s{ssssso}}so}", "tool", "driver", "name", "Focal", "version", FOCAL_VERSION, "rules",
                            descriptors, "results", results);
    if (folder && folder[1])
        json_object_set_new(run, "originalUriBaseIds", json_pack("{s{so}}", ROOT_ID, "uri", uri_of(folder, "/")));
    json_t *log = checked(json_pack("{sssss[o]}", "$schema", SCHEMA_URI, "version", "2.1.0", "runs", run));
    print_json(log, printing->stream);
    json_decref(log);
}
