/* Saves and restores a preprocessed source. */
#include "parse/unit.h"

#include <limits.h>

static bool continues(const struct line_origin *line)
{
    return line->file == line[-1].file && line->name == line[-1].name && line->line == line[-1].line + 1 &&
           line->is_renumbered == line[-1].is_renumbered;
}

void write_unit(struct text *out, const struct unit *unit)
{
    size_t whole = wire_open(out, "unit");
    wire_put_bytes(out, unit->text, unit->length);
    for (size_t i = 0; i < unit->files.count; i++) {
        size_t record = wire_open(out, "file");
        wire_put_string(out, unit->files.items[i].name);
        wire_put_string(out, unit->files.items[i].text);
        wire_close(out, record);
    }
    for (size_t first = 0, end; first < unit->lines.count; first = end) {
        for (end = first + 1; end < unit->lines.count && continues(&unit->lines.items[end]);)
            end++;
        const struct line_origin *line = &unit->lines.items[first];
        size_t record = wire_open(out, "lines");
        wire_put_number(out, line->file);
        wire_put_number(out, line->line);
        wire_put_number(out, line->is_renumbered);
        wire_put_string(out, line->name);
        wire_put_number(out, end - first);
        wire_close(out, record);
    }
    wire_close(out, whole);
}

const char *read_unit(struct wire in, struct unit *unit)
{
    unit->text = wire_bytes(&in, &unit->length);
    struct wire record;
    while (wire_next(&in, "file", &record)) {
        struct source_file file = {.name = wire_string(&record)};
        file.text = wire_string(&record);
        APPEND(unit->files, file);
    }
    struct line_origin line = {0};
    while (wire_next(&in, "lines", &record)) {
        line.file = (unsigned)wire_index(&record, unit->files.count);
        line.line = (unsigned)wire_number(&record, UINT_MAX);
        line.is_renumbered = wire_number(&record, true);
        line.name = wire_string(&record);
        for (size_t count = wire_number(&record, unit->length); count && line.offset < unit->length; count--) {
            APPEND(unit->lines, line);
            line.line++;
            while (line.offset < unit->length && unit->text[line.offset++] != '\n')
                continue;
        }
    }
    return *in.failed ? "the preprocessed source is damaged" : NULL;
}
