/* A marker is `# LINE "NAME"`, followed by 1 where a file is entered and by 2 where it is resumed. */
#include "parse/line_markers.h"

#include "base/hash.h"

#include <ctype.h>
#include <string.h>
#include <unistd.h>

struct reader {
    struct unit *unit;
    const struct build_options *options;
    struct text *reply;
    struct line_origin origin;
    LIST(struct line_origin) includers;
};

static void write_input(struct text *reply, const char *path, const struct text *contents)
{
    size_t record = wire_open(reply, "input");
    wire_put_string(reply, path);
    wire_put_number(reply, contents != NULL);
    wire_put_number(reply, contents ? hash_bytes(contents->bytes, contents->length, 0) : 0);
    wire_close(reply, record);
}

/* A file that later appears in another of the folders may take this one's place. */
static void write_rivals(const struct reader *reader, const char *path)
{
    string_list folders = {0};
    append_all(&folders, reader->options->folders.items, reader->options->folders.count);
    APPEND(folders, ".");
    const char *includer = reader->unit->files.items[reader->origin.file].name, *slash = strrchr(includer, '/');
    if (slash)
        APPEND(folders, copy_text(includer, (size_t)(slash - includer)));
    for (size_t found = 0; found < folders.count; found++) {
        if (!starts_with(path, folders.items[found]))
            continue;
        for (size_t i = 0; i < folders.count; i++) {
            const char *rival = format("%s/%s", folders.items[i], path + strlen(folders.items[found]));
            if (access(rival, F_OK) != 0)
                write_input(reader->reply, rival, NULL);
        }
    }
}

const char *user_name(const char *path)
{
    if (strcmp(path, SOURCE_FILE) == 0 || strcmp(path, DEFINITIONS_FILE) == 0 || *path == '<')
        return "";
    return starts_with(path, HEADER_FOLDER "/") ? path + strlen(HEADER_FOLDER "/") : path;
}

static unsigned enter_file(struct reader *reader, const char *path)
{
    struct unit *unit = reader->unit;
    const char *name = user_name(path);
    for (unsigned i = 0; i < unit->files.count; i++) {
        if (strcmp(unit->files.items[i].name, name) == 0)
            return i;
    }
    struct text contents = {0};
    if (name == path && read_file(path, &contents)) {
        write_input(reader->reply, path, &contents);
        write_rivals(reader, path);
    }
    APPEND(unit->files, (struct source_file){name, text_string(&contents)});
    return (unsigned)unit->files.count - 1;
}

/* `*at` is after the opening quote, and ends after the closing one. */
static const char *read_quoted(const char **at)
{
    struct text name = {0};
    const char *c = *at;
    for (; *c && *c != '"'; c++) {
        char byte = *c;
        if (byte == '\\' && strspn(c + 1, "01234567") >= 3) {
            byte = (char)((c[1] - '0') << 6 | (c[2] - '0') << 3 | (c[3] - '0'));
            c += 3;
        } else if (byte == '\\' && c[1]) {
            c++;
            byte = (char)(*c == 't' ? '\t' : *c == 'n' ? '\n' : *c);
        }
        text_append(&name, &byte, 1);
    }
    *at = c + (*c == '"');
    return text_string(&name);
}

static void read_marker(struct reader *reader, const char *marker)
{
    char *after;
    unsigned line = (unsigned)strtoul(marker + strlen("# "), &after, 10);
    const char *flags = after + strspn(after, " ");
    flags += *flags == '"';
    const char *path = read_quoted(&flags);
    if (starts_with(flags, " 1")) {
        APPEND(reader->includers, reader->origin);
        reader->origin.file = enter_file(reader, path);
    } else if (starts_with(flags, " 2") && reader->includers.count) {
        reader->origin = reader->includers.items[--reader->includers.count];
    }
    reader->origin.line = line;
    reader->origin.name = user_name(path);
    reader->origin.is_renumbered =
        strcmp(reader->origin.name, reader->unit->files.items[reader->origin.file].name) != 0;
}

void read_line_markers(struct unit *unit, const char *output, const struct build_options *options, struct text *reply)
{
    struct reader reader = {.unit = unit, .options = options, .reply = reply, .origin.name = ""};
    struct text text = {0};
    APPEND(unit->files, (struct source_file){"", unit->request->source});
    for (size_t i = 0; i < unit->request->headers.count; i++)
        APPEND(unit->files, unit->request->headers.items[i]);
    for (const char *line = output, *end; *line; line = end + (*end == '\n')) {
        end = strchrnul(line, '\n');
        if (starts_with(line, "# ") && isdigit((unsigned char)line[2])) {
            read_marker(&reader, line);
            continue;
        }
        reader.origin.offset = (unsigned)text.length;
        APPEND(unit->lines, reader.origin);
        reader.origin.line++;
        text_append(&text, line, (size_t)(end - line));
        text_append(&text, "\n", 1);
    }
    unit->text = text_string(&text);
    unit->length = text.length;
}
