/* Merges the lines of logs: findings that are the same mistake become one entry, and events add to the totals. */
#include "log/findings.h"

#include "base/allocate.h"
#include "base/sizes.h"
#include "json.h"
#include "message.h"
#include "report/identity.h"

#include <ctype.h>
#include <string.h>

enum { SCHEMA = 1 };

void findings_free(struct findings *findings)
{
    for (size_t i = 0; i < findings->count; i++)
        free((void *)findings->entries[i].processes);
    free(findings->entries);
    pool_free(&findings->pool);
    hash_map_free(&findings->by_id);
    hash_map_free(&findings->by_words);
    hash_map_free(&findings->by_shape);
    hash_map_free(&findings->shape_counts);
    hash_map_free(&findings->occurrences);
    hash_map_free(&findings->unseen_leftovers);
}

static uint64_t hash_process(const struct process *process)
{
    return hash_string(process->host, hash_number((uint64_t)process->pid, (uint64_t)process->rank));
}

static bool has_occurred(const struct findings *findings, uint64_t number, uint64_t process)
{
    return hash_map_get(&findings->occurrences, hash_number(number, process));
}

/* A message without what differs between processes that make the same mistake: addresses, and among the ranks of a
 * job, which each have their own share of the data, all numbers. Digits within names stay. */
static uint64_t hash_shape(const struct diagnostic *diagnostic, uint64_t seed)
{
    struct text shape = {0};
    bool in_name = false;
    for (const char *byte = diagnostic->message; *byte;) {
        if (!in_name && strncmp(byte, "0x", 2) == 0) {
            byte += 2 + strspn(byte + 2, "0123456789abcdef");
        } else if (!in_name && isdigit((unsigned char)*byte) && diagnostic->process.rank != NO_RANK) {
            byte += strspn(byte, "0123456789");
        } else {
            in_name = isalnum((unsigned char)*byte) || *byte == '_';
            text_append(&shape, byte++, 1);
        }
    }
    uint64_t hash = hash_string(text_string(&shape), seed);
    text_free(&shape);
    return hash;
}

static uint64_t append_entry(struct findings *findings, const struct diagnostic *diagnostic)
{
    const struct location *frames[MAX_STACK_DEPTH];
    for (size_t i = 0; i < diagnostic->depth; i++)
        frames[i] = pool_location(&findings->pool, &diagnostic->stack[i]);
    findings->entries =
        checked(reserve(findings->entries, &findings->capacity, findings->count + 1, sizeof *findings->entries));
    struct entry *entry = &findings->entries[findings->count];
    *entry = (struct entry){.diagnostic = *diagnostic};
    entry->diagnostic.stack = NULL;
    entry->frames = (const struct location *const *)pool_copy(&findings->pool, (const void *)frames,
                                                              diagnostic->depth * sizeof(struct location *));
    return ++findings->count;
}

/* Returns the number of the entry for this mistake, from 1. */
static uint64_t find_or_append(struct findings *findings, const struct diagnostic *diagnostic, uint64_t process)
{
    struct callers callers;
    callers_find(&callers, diagnostic);
    uint64_t mistake = hash_number(diagnostic->severity, diagnostic_identity(diagnostic, &callers, callers.count));
    uint64_t *number = hash_map_at(&findings->by_words, hash_string(diagnostic->message, mistake));
    if (*number && has_occurred(findings, *number, process))
        return *number;

    /* The nth finding of a shape in one process pairs with the nth in the others, so those of one process stay apart.
     */
    uint64_t shape = hash_shape(diagnostic, mistake);
    uint64_t earlier = (*hash_map_at(&findings->shape_counts, hash_number(process, shape)))++;
    if (*number)
        return *number;
    uint64_t *partner = hash_map_at(&findings->by_shape, hash_number(earlier, shape));
    if (*partner && !has_occurred(findings, *partner, process))
        findings->entries[*partner - 1].numbers_differ |= diagnostic->process.rank != NO_RANK;
    else
        *partner = append_entry(findings, diagnostic);
    *number = *partner;
    return *number;
}

static void add_process(struct findings *findings, struct entry *entry, const struct process *process)
{
    entry->processes = (const struct process **)checked(reserve((void *)entry->processes, &entry->process_capacity,
                                                                entry->process_count + 1, sizeof(struct process *)));
    entry->processes[entry->process_count++] = pool_copy(&findings->pool, process, sizeof *process);
}

static const char *add_finding(struct findings *findings, const json_t *record)
{
    struct whole_diagnostic whole;
    const struct diagnostic *diagnostic = &whole.diagnostic;
    const char *problem = record_to_diagnostic(record, &findings->pool, &whole);
    if (problem)
        return problem;
    findings->lines_read++;
    if (findings->suppressions && suppressions_match(findings->suppressions, diagnostic)) {
        findings->suppressed = size_add(findings->suppressed, 1);
        return NULL;
    }
    uint64_t process = hash_process(&diagnostic->process), number = find_or_append(findings, diagnostic, process);
    struct entry *entry = &findings->entries[number - 1];
    if (has_occurred(findings, number, process))
        entry->repeats = size_add(entry->repeats, 1);
    else
        add_process(findings, entry, &diagnostic->process);
    *hash_map_at(&findings->occurrences, hash_number(number, process)) = 1;
    if (member_string(record, "id"))
        *hash_map_at(&findings->by_id, hash_string(member_string(record, "id"), 0)) = number;
    return NULL;
}

static struct entry *entry_with_id(const struct findings *findings, const json_t *object)
{
    uint64_t number = hash_map_get(&findings->by_id, hash_string(member_string(object, "id"), 0));
    return number ? &findings->entries[number - 1] : NULL;
}

static void add_summary(struct findings *findings, const json_t *record)
{
    static const char *const counts[] = {"errors", "warnings", "notes"};
    for (size_t i = 0; i < LENGTH(counts); i++)
        findings->lines_claimed = size_add(findings->lines_claimed, member_count(record, counts[i]));
    findings->suppressed = size_add(findings->suppressed, member_count(record, "suppressed"));
    findings->unguarded = size_add(findings->unguarded, member_count(record, "unguarded"));
    findings->has_failed_process |= json_is_true(json_object_get(record, "failed"));
    const json_t *repeats = json_object_get(record, "repeats");
    for (size_t i = 0; i < json_array_size(repeats); i++) {
        const json_t *repeat = json_array_get(repeats, i);
        struct entry *entry = entry_with_id(findings, repeat);
        if (entry)
            entry->repeats = size_add(entry->repeats, member_count(repeat, "count"));
    }
}

static const char *string_or(const json_t *record, const char *key, const char *otherwise)
{
    return member_string(record, key) ? member_string(record, key) : otherwise;
}

static void add_event(struct findings *findings, const json_t *record, const char *event)
{
    struct process process = record_to_process(record, &findings->pool);
    struct entry *entry = entry_with_id(findings, record);
    if (strcmp(event, "summary") == 0)
        add_summary(findings, record);
    else if (strcmp(event, "start") == 0)
        findings->started_processes++;
    else if (strcmp(event, "unchecked") == 0)
        unchecked_add(&findings->unchecked, string_or(record, "checks", "?"), string_or(record, "reason", "?"),
                      member_string(record, "subject"), size_max(member_count(record, "count"), 1), &(bool){false});
    else if (strcmp(event, "lost") == 0)
        findings_add_loss(findings, "%s", string_or(record, "reason", "the log says so"));
    else if (strcmp(event, "unseen") == 0 && entry)
        entry->unseen = true;
    else if (strcmp(event, "unseen-leftovers") == 0)
        *hash_map_at(&findings->unseen_leftovers, hash_process(&process)) = 1;
    else if (strcmp(event, "no-debug-information") == 0 && !findings->module_without_debug_information)
        findings->module_without_debug_information =
            pool_string(&findings->pool, string_or(record, "module", "the program"));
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

void findings_add_loss(struct findings *findings, const char *format, ...)
{
    if (findings->loss)
        return;
    struct text reason = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&reason, format, arguments);
    va_end(arguments);
    findings->loss = pool_string(&findings->pool, text_string(&reason));
    text_free(&reason);
}

const char *findings_loss(const struct findings *findings)
{
    if (!findings->loss && findings->lines_claimed > findings->lines_read)
        return "the logs have fewer findings than their own summaries count";
    return findings->loss;
}

struct totals findings_totals(const struct findings *findings)
{
    struct totals totals = {.suppressed = findings->suppressed,
                            .unguarded = findings->unguarded,
                            .unchecked = findings->unchecked.lines,
                            .unchecked_count = findings->unchecked.count,
                            .loss = findings_loss(findings)};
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

struct diagnostic *entry_unpack(const struct entry *entry, struct whole_diagnostic *whole)
{
    whole->diagnostic = entry->diagnostic;
    whole->diagnostic.stack = whole->stack;
    for (size_t i = 0; i < entry->diagnostic.depth; i++)
        whole->stack[i] = *entry->frames[i];
    return &whole->diagnostic;
}

bool entry_is_unseen(const struct findings *findings, const struct entry *entry)
{
    for (size_t i = 0; entry->diagnostic.leftover && i < entry->process_count; i++) {
        if (hash_map_get(&findings->unseen_leftovers, hash_process(entry->processes[i])))
            return true;
    }
    return entry->unseen;
}
