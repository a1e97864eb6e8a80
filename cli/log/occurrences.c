/* Lists the ranks, hosts and commands that had a finding. */
#include "log/occurrences.h"

#include "base/allocate.h"
#include "json.h"
#include "message.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_HOSTS_NAMED = 8, MAX_COMMANDS_NAMED = 4 };

/* Of two integers, or two strings. */
static int compare_values(const void *left, const void *right)
{
    const json_t *a = *(json_t *const *)left, *b = *(json_t *const *)right;
    if (json_is_string(a))
        return strverscmp(json_string_value(a), json_string_value(b));
    return (json_integer_value(a) > json_integer_value(b)) - (json_integer_value(a) < json_integer_value(b));
}

/* Takes over `values`. */
static json_t *sorted_set(json_t *values)
{
    size_t count = json_array_size(values);
    json_t **items = (json_t **)checked(allocate(count, sizeof(json_t *)));
    for (size_t i = 0; i < count; i++)
        items[i] = json_array_get(values, i);
    qsort((void *)items, count, sizeof(json_t *), compare_values);
    json_t *set = json_array();
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || !json_equal(items[i], items[i - 1]))
            json_array_append(set, items[i]);
    }
    free((void *)items);
    json_decref(values);
    return set;
}

json_t *occurrence_ranks(const struct entry *entry)
{
    json_t *ranks = json_array();
    for (size_t i = 0; i < entry->process_count; i++) {
        if (entry->processes[i]->rank != NO_RANK)
            json_array_append_new(ranks, json_integer(entry->processes[i]->rank));
    }
    return sorted_set(ranks);
}

json_t *occurrence_hosts(const struct entry *entry)
{
    json_t *hosts = json_array();
    for (size_t i = 0; i < entry->process_count; i++)
        json_array_append_new(hosts, plain_json_string(entry->processes[i]->host));
    return sorted_set(hosts);
}

json_t *occurrence_commands(const struct entry *entry)
{
    json_t *commands = json_array();
    for (size_t i = 0; i < entry->process_count; i++)
        json_array_append_new(commands, plain_json_string(entry->processes[i]->command));
    return sorted_set(commands);
}

static json_int_t rank_at(const json_t *ranks, size_t index)
{
    return json_integer_value(json_array_get(ranks, index));
}

static void describe_ranks(struct text *text, const json_t *ranks)
{
    size_t count = json_array_size(ranks);
    text_printf(text, "in rank%s ", plural(count));
    for (size_t first = 0, last; first < count; first = last + 1) {
        last = first;
        while (last + 1 < count && rank_at(ranks, last + 1) == rank_at(ranks, last) + 1)
            last++;
        if (last == first + 1)
            last = first;
        text_printf(text, "%s%lld", first ? ", " : "", rank_at(ranks, first));
        if (last > first)
            text_printf(text, "-%lld", rank_at(ranks, last));
    }
}

static void describe_hosts(struct text *text, const struct entry *entry)
{
    json_t *hosts = occurrence_hosts(entry);
    size_t count = json_array_size(hosts);
    for (size_t i = 0; i < count && i < MAX_HOSTS_NAMED; i++)
        text_printf(text, "%s%s", i ? ", " : " on ", json_string_value(json_array_get(hosts, i)));
    if (count > MAX_HOSTS_NAMED)
        text_printf(text, " and %zu more", count - MAX_HOSTS_NAMED);
    json_decref(hosts);
}

/* The finding itself names the first. */
static void describe_other_commands(struct text *text, const struct entry *entry)
{
    json_t *commands = occurrence_commands(entry), *first = plain_json_string(entry->diagnostic.process.command),
           *command;
    size_t i, count = 0;
    json_array_foreach (commands, i, command) {
        if (!json_equal(command, first) && count++ < MAX_COMMANDS_NAMED)
            text_printf(text, "%salso in the command %s", text->length ? "\n" : "", json_string_value(command));
    }
    if (count > MAX_COMMANDS_NAMED)
        text_printf(text, "\nand in %zu more", count - MAX_COMMANDS_NAMED);
    json_decref(first);
    json_decref(commands);
}

void occurrences_describe(struct text *text, const struct entry *entry)
{
    json_t *ranks = occurrence_ranks(entry);
    if (json_array_size(ranks)) {
        describe_ranks(text, ranks);
        describe_hosts(text, entry);
    } else if (entry->process_count > 1) {
        text_printf(text, "in %zu processes", entry->process_count);
    }
    json_decref(ranks);
    if (entry->numbers_differ)
        text_printf(text, "; the numbers are those of rank %ld", entry->diagnostic.process.rank);
    if (entry->repeats)
        text_printf(text, "%srepeated %" PRIu64 " time%s", text->length ? "; " : "", entry->repeats,
                    plural(entry->repeats));
    describe_other_commands(text, entry);
}
