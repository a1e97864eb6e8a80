#include "log/findings.h"

#include "base/allocate.h"
#include "base/sizes.h"
#include "json.h"
#include "log/record.h"
#include "message.h"
#include "report/output/text_format.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

enum { SCHEMA = 1 };

void findings_init(struct findings *findings)
{
    *findings = (struct findings){
        .by_id = checked(json_object()),
        .by_words = checked(json_object()),
        .by_shape = checked(json_object()),
        .shape_counts = checked(json_object()),
    };
}

void findings_free(struct findings *findings)
{
    for (struct entry *entry = findings->entries; findings->count; findings->count--, entry++) {
        record_free_diagnostic(&entry->diagnostic);
        json_decref(entry->record);
        json_decref(entry->processes);
        json_decref(entry->hosts);
    }
    free(findings->entries);
    free(findings->module_without_debug_information);
    json_decref(findings->by_id);
    json_decref(findings->by_words);
    json_decref(findings->by_shape);
    json_decref(findings->shape_counts);
}

static struct entry *look_up(const struct findings *findings, const json_t *index, const char *key)
{
    const json_t *position = key ? json_object_get(index, key) : NULL;
    return position ? &findings->entries[json_integer_value(position)] : NULL;
}

static void remember(const struct findings *findings, json_t *index, const char *key, const struct entry *entry)
{
    if (key)
        json_object_set_new_nocheck(index, key, json_integer(entry - findings->entries));
}

static void format_rule_and_place(struct text *key, const struct diagnostic *diagnostic)
{
    text_printf(key, "%s %d ", diagnostic->rule, diagnostic->severity);
    format_place(key, &diagnostic->location, NULL);
}

/* A finding without what differs between processes that make the same mistake: addresses, and among the ranks of a
 * job, which each have their own share of the data, all numbers. Digits within names stay. */
static void format_shape(struct text *key, const struct diagnostic *diagnostic)
{
    format_rule_and_place(key, diagnostic);
    bool in_name = false;
    for (const char *byte = diagnostic->message; *byte;) {
        if (!in_name && strncmp(byte, "0x", 2) == 0) {
            byte += 2 + strspn(byte + 2, "0123456789abcdef");
        } else if (!in_name && isdigit((unsigned char)*byte) && diagnostic->process.rank != NO_RANK) {
            byte += strspn(byte, "0123456789");
        } else {
            in_name = isalnum((unsigned char)*byte) || *byte == '_';
            text_append(key, byte++, 1);
        }
    }
}

/* The nth finding of a shape in one process pairs with the nth in the others, so those of one process stay apart. */
static void format_numbered_shape(struct findings *findings, struct text *key, const struct diagnostic *diagnostic,
                                  const char *process)
{
    format_shape(key, diagnostic);
    char *counter = format_string("%s %s", process, text_string(key));
    uint64_t earlier = member_count(findings->shape_counts, counter);
    json_object_set_new_nocheck(findings->shape_counts, counter, json_integer((json_int_t)earlier + 1));
    text_printf(key, " %" PRIu64, earlier);
    free(counter);
}

static struct entry *append_entry(struct findings *findings, const struct diagnostic *diagnostic, json_t *record)
{
    findings->entries =
        checked(reserve(findings->entries, &findings->capacity, findings->count + 1, sizeof *findings->entries));
    struct entry *entry = &findings->entries[findings->count++];
    *entry =
        (struct entry){*diagnostic, json_incref(record), checked(json_object()), checked(json_object()), .repeats = 0};
    return entry;
}

/* Keeps `diagnostic` if it is the first of its kind. */
static struct entry *find_or_append(struct findings *findings, const struct diagnostic *diagnostic, json_t *record,
                                    const char *process)
{
    struct text words = {0}, shape = {0};
    format_rule_and_place(&words, diagnostic);
    text_printf(&words, " %s", diagnostic->message);
    struct entry *entry = look_up(findings, findings->by_words, text_string(&words));
    if (!entry || !json_object_get(entry->processes, process))
        format_numbered_shape(findings, &shape, diagnostic, process);
    if (!entry) {
        entry = look_up(findings, findings->by_shape, text_string(&shape));
        if (entry && !json_object_get(entry->processes, process)) {
            entry->numbers_differ |= diagnostic->process.rank != NO_RANK;
        } else {
            entry = append_entry(findings, diagnostic, record);
            remember(findings, findings->by_shape, text_string(&shape), entry);
        }
        remember(findings, findings->by_words, text_string(&words), entry);
    }
    text_free(&words);
    text_free(&shape);
    return entry;
}

static const char *add_finding(struct findings *findings, json_t *record)
{
    struct diagnostic diagnostic;
    const char *problem = record_to_diagnostic(record, &diagnostic);
    if (problem)
        return problem;
    if (findings->suppressions && suppressions_match(findings->suppressions, &diagnostic)) {
        findings->suppressed = size_add(findings->suppressed, 1);
        record_free_diagnostic(&diagnostic);
        return NULL;
    }
    const struct process *process = &diagnostic.process;
    char *name = format_string("%s %ld %ld", process->host ? process->host : "", process->pid, process->rank);
    struct entry *entry = find_or_append(findings, &diagnostic, record, name);
    entry->repeats = size_add(entry->repeats, json_object_get(entry->processes, name) != NULL);
    json_object_set_new(entry->processes, name, json_integer(process->rank));
    if (process->host)
        json_object_set_new(entry->hosts, process->host, json_true());
    remember(findings, findings->by_id, member_string(record, "id"), entry);
    if (entry->record != record)
        record_free_diagnostic(&diagnostic);
    free(name);
    return NULL;
}

static void add_summary(struct findings *findings, const json_t *record)
{
    findings->suppressed = size_add(findings->suppressed, member_count(record, "suppressed"));
    findings->unguarded = size_add(findings->unguarded, member_count(record, "unguarded"));
    const json_t *repeats = json_object_get(record, "repeats");
    for (size_t i = 0; i < json_array_size(repeats); i++) {
        const json_t *repeat = json_array_get(repeats, i);
        struct entry *entry = look_up(findings, findings->by_id, member_string(repeat, "id"));
        if (entry)
            entry->repeats = size_add(entry->repeats, member_count(repeat, "count"));
    }
}

static void add_event(struct findings *findings, const json_t *record, const char *event)
{
    const char *module = member_string(record, "module");
    struct entry *entry = look_up(findings, findings->by_id, member_string(record, "id"));
    if (strcmp(event, "summary") == 0)
        add_summary(findings, record);
    else if (strcmp(event, "start") == 0)
        findings->started_processes++;
    else if (strcmp(event, "unseen") == 0 && entry)
        entry->unseen = true;
    else if (strcmp(event, "no-debug-information") == 0 && !findings->module_without_debug_information)
        findings->module_without_debug_information = format_string("%s", module ? module : "the program");
}

const char *findings_add(struct findings *findings, json_t *record)
{
    if (!json_is_object(record))
        return "it is not a JSON object";
    if (member_count(record, "schema") > SCHEMA)
        return "it comes from a newer version of Focal";
    if (json_object_get(record, "severity"))
        return add_finding(findings, record);
    const char *event = member_string(record, "event");
    if (event)
        add_event(findings, record, event);
    return NULL;
}

struct totals findings_totals(const struct findings *findings)
{
    struct totals totals = {.suppressed = findings->suppressed, .unguarded = findings->unguarded};
    for (size_t i = 0; i < findings->count; i++) {
        totals.findings[findings->entries[i].diagnostic.severity]++;
        totals.repeats = size_add(totals.repeats, findings->entries[i].repeats);
    }
    return totals;
}

bool findings_reach(const struct findings *findings, enum severity severity)
{
    for (size_t i = 0; i < findings->count; i++) {
        if (findings->entries[i].diagnostic.severity >= severity)
            return true;
    }
    return false;
}
