/* Adds up the commands in a timeline's file by their names. */
#include "trace/timeline/totals.h"

#include "base/allocate.h"
#include "base/text.h"
#include "report/output/escape.h"
#include "report/output/output.h"
#include "trace/timeline/file.h"

#include <fcntl.h>
#include <inttypes.h>
#include <search.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { MAX_KERNELS_SHOWN = 15 };

struct total {
    char *name;
    bool is_kernel;
    uint64_t count, nanoseconds, bytes;
};

struct totals_table {
    void *by_name; /* a tree of the rows */
    struct total **rows;
    size_t count, capacity;
};

static int compare_names(const void *a, const void *b)
{
    const struct total *first = a, *second = b;
    return first->is_kernel != second->is_kernel ? first->is_kernel - second->is_kernel
                                                 : strcmp(first->name, second->name);
}

/* Kernels first, and the longest of each first. */
static int compare_times(const void *a, const void *b)
{
    const struct total *first = *(const struct total *const *)a, *second = *(const struct total *const *)b;
    if (first->is_kernel != second->is_kernel)
        return second->is_kernel - first->is_kernel;
    return (first->nanoseconds < second->nanoseconds) - (first->nanoseconds > second->nanoseconds);
}

/* NULL when memory has run out. */
static struct total *find_row(struct totals_table *table, struct total wanted)
{
    struct total **found = tfind(&wanted, &table->by_name, compare_names);
    if (found)
        return *found;
    struct total **rows = reserve(table->rows, &table->capacity, table->count + 1, sizeof(struct total *));
    struct total *row = rows ? allocate(1, sizeof *row + strlen(wanted.name) + 1) : NULL;
    table->rows = rows ? rows : table->rows;
    if (!row)
        return NULL;
    *row = (struct total){memcpy(row + 1, wanted.name, strlen(wanted.name)), .is_kernel = wanted.is_kernel};
    if (tsearch(row, &table->by_name, compare_names))
        return table->rows[table->count++] = row;
    free(row);
    return NULL;
}

/* Points past `key`, or at nothing. */
static char *after(char *text, const char *key)
{
    char *found = strstr(text, key);
    return found ? found + strlen(key) : text + strlen(text);
}

static void add_line(struct totals_table *table, char *line)
{
    bool is_kernel = strncmp(line, KERNEL_LINE, strlen(KERNEL_LINE)) == 0;
    if (!is_kernel && strncmp(line, TRANSFER_LINE, strlen(TRANSFER_LINE)) != 0)
        return;
    char *name = after(line, "\"name\":\""), *rest = strstr(name, "\",\"");
    if (!rest)
        return;
    *rest++ = '\0';
    struct total *row = find_row(table, (struct total){name, .is_kernel = is_kernel});
    if (!row)
        return;
    uint64_t microseconds = strtoull(after(rest, "\"dur\":"), &rest, 10);
    row->count++;
    row->nanoseconds += 1000 * microseconds + (*rest == '.' ? strtoull(rest + 1, NULL, 10) : 0);
    row->bytes += is_kernel ? 0 : strtoull(after(rest, "\"bytes\":"), NULL, 10);
}

/* In the largest of the units that leaves a whole part, with one decimal. No locale comes into it. */
static void write_amount(struct text *text, uint64_t amount, const char *const units[4])
{
    size_t unit = 0;
    uint64_t tenths = amount;
    for (; amount >= 1000 && unit < 3; amount /= 1000, unit++)
        tenths = amount / 100;
    if (unit)
        text_printf(text, " %7" PRIu64 ".%" PRIu64 " %-2s", tenths / 10, tenths % 10, units[unit]);
    else
        text_printf(text, " %9" PRIu64 " %-2s", amount, units[0]);
}

static void write_row(struct text *text, const struct total *row)
{
    static const char *const times[] = {"ns", "us", "ms", "s"}, *const sizes[] = {"B", "kB", "MB", "GB"};
    text_printf(text, "  %9" PRIu64, row->count);
    write_amount(text, row->nanoseconds, times);
    write_amount(text, row->nanoseconds / row->count, times);
    if (row->is_kernel)
        text_printf(text, "%13s", "");
    else
        write_amount(text, row->bytes, sizes);
    text_printf(text, "  %s", row->is_kernel ? "kernel " : "");
    append_plain(text, row->name);
    text_printf(text, "\n");
}

static void write_table(struct text *text, struct totals_table *table)
{
    qsort(table->rows, table->count, sizeof(struct total *), compare_times);
    text_printf(text, "focal: on the devices:\n%11s%13s%13s%13s\n", "commands", "time", "each", "moved");
    struct total others = {"(all others)", .is_kernel = true};
    for (size_t i = 0; i < table->count; i++) {
        const struct total *row = table->rows[i];
        if (!row->is_kernel || i < MAX_KERNELS_SHOWN) {
            write_row(text, row);
            continue;
        }
        others.count += row->count;
        others.nanoseconds += row->nanoseconds;
        if (i + 1 == table->count || !table->rows[i + 1]->is_kernel)
            write_row(text, &others);
    }
}

void totals_print(int descriptor)
{
    int copy = lseek(descriptor, 0, SEEK_SET) == 0 ? fcntl(descriptor, F_DUPFD_CLOEXEC, 0) : -1;
    FILE *stream = copy >= 0 ? fdopen(copy, "r") : NULL;
    if (!stream)
        return;
    struct totals_table table = {0};
    char *line = NULL;
    for (size_t size = 0; getline(&line, &size, stream) > 0;)
        add_line(&table, line);
    free(line);
    fclose(stream);

    struct text text = {0};
    if (table.count)
        write_table(&text, &table);
    output_text(text_string(&text), text.length);
    text_free(&text);
    tdestroy(table.by_name, free);
    free(table.rows);
}
