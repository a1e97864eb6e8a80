/* The preprocessor tells only where each line of its output began. Within a line, its tokens are paired with those of
 * the original by their longest common subsequence; what is left over came from macros. */
#include "parse/location.h"

#include "base/sizes.h"
#include "parse/tokens.h"

#include <ctype.h>
#include <string.h>

enum { MOST_PAIRS = 1 << 22, LONGEST_LINE = 400, LONGEST_TEXT = 200 };

typedef LIST(struct token) token_list;

/* Bytes of an original file. */
struct stretch {
    const char *start, *end;
};

/* One line of the preprocessed text. */
struct pairing {
    struct stretch original_line; /* NULL if it cannot be found */
    token_list tokens;
    struct stretch *origins; /* of each token */
};

struct original_line {
    const char *start;
    const char *name; /* and `number`: as #line has changed them */
    unsigned number;
};

typedef LIST(struct original_line) line_list;

static const char *line_after(const char *line)
{
    line += strcspn(line, "\r\n");
    return line + (line[0] == '\r' && line[1] == '\n' ? 2 : *line != '\0');
}

/* Follows `#line 7 "name"` and `# 7 "name"`. */
static void renumber(struct original_line *next, const char *line)
{
    line += strspn(line, " \t");
    if (*line != '#')
        return;
    struct token token = token_at(line + 1);
    if (token_is(token, "line"))
        token = token_after(token);
    if (token.starts_line || !isdigit((unsigned char)*token.start))
        return;
    next->number = (unsigned)strtoul(token.start, NULL, 10);
    token = token_after(token);
    if (!token.starts_line && *token.start == '"' && token.length >= 2)
        next->name = copy_text(token.start + 1, token.length - 2);
}

static const char *find_original_line(const struct unit *unit, const struct line_origin *origin)
{
    static line_list *files;
    if (!files)
        files = NEW(line_list, unit->files.count);
    line_list *lines = &files[origin->file];
    const struct source_file *file = &unit->files.items[origin->file];
    struct original_line next = {file->text + (starts_with(file->text, "\xef\xbb\xbf") ? 3 : 0), file->name, 1};
    for (bool is_new = !lines->count; is_new && *next.start; next.start = line_after(next.start)) {
        APPEND(*lines, next);
        next.number++;
        renumber(&next, next.start);
    }
    /* The search begins where the line is in a file without #line. */
    for (size_t i = 0; i < lines->count; i++) {
        const struct original_line *line = &lines->items[(origin->line - 1 + i) % lines->count];
        if (line->number == origin->line && strcmp(line->name, origin->name) == 0)
            return line->start;
    }
    return NULL;
}

static bool are_equal(struct token a, struct token b)
{
    return a.length == b.length && memcmp(a.start, b.start, a.length) == 0;
}

static int bracket_step(struct token token)
{
    return token_is(token, "(") - token_is(token, ")");
}

/* A line may begin inside a comment. */
static const char *skip_end_of_comment(const char *line)
{
    size_t length = strcspn(line, "\r\n");
    const char *end = memmem(line, length, "*/", 2);
    return end && !memmem(line, (size_t)(end - line), "/*", 2) ? end + 2 : line;
}

/* The preprocessor moves up the arguments of a macro, and what follows them, so the line may stand for `most_lines`. */
static token_list original_tokens(const char *line, unsigned most_lines)
{
    const char *end = line;
    for (unsigned i = 0; i < most_lines && *end; i++)
        end = line_after(end);
    token_list tokens = {0};
    for (struct token token = token_at(skip_end_of_comment(line)); token.length && token.start < end;
         token = token_after(token)) {
        if (token.starts_line && token_is(token, "#"))
            break;
        APPEND(tokens, token);
    }
    return tokens;
}

/* partners[i] is the original of token i, or SIZE_MAX. */
static void pair_tokens(const token_list *made, const token_list *written, size_t *partners)
{
    size_t first = 0, rows = made->count, columns = written->count;
    for (size_t i = 0; i < rows; i++)
        partners[i] = SIZE_MAX;
    for (; first < rows && first < columns && are_equal(made->items[first], written->items[first]); first++)
        partners[first] = first;
    while (rows > first && columns > first && are_equal(made->items[rows - 1], written->items[columns - 1]))
        partners[--rows] = --columns;
    size_t width = columns - first + 1, cells = size_multiply(rows - first + 1, width);
    if (cells > MOST_PAIRS)
        return;
    uint16_t *common = NEW(uint16_t, cells);
    for (size_t i = rows; i-- > first;) {
        for (size_t j = columns; j-- > first;) {
            uint16_t *cell = &common[(i - first) * width + j - first];
            *cell = (uint16_t)(are_equal(made->items[i], written->items[j]) ? cell[width + 1] + 1U
                                                                            : size_max(cell[1], cell[width]));
        }
    }
    for (size_t i = first, j = first; i < rows && j < columns;) {
        const uint16_t *cell = &common[(i - first) * width + j - first];
        if (are_equal(made->items[i], written->items[j]))
            partners[i++] = j++;
        else if (cell[width] >= cell[1])
            i++;
        else
            j++;
    }
    free(common);
}

/* The name of a macro, with its arguments if it has any. */
static struct stretch macro_use(const token_list *written, size_t name)
{
    size_t last = name;
    if (name + 1 < written->count && token_is(written->items[name + 1], "(")) {
        for (int depth = bracket_step(written->items[++last]); depth && last + 1 < written->count;)
            depth += bracket_step(written->items[++last]);
    }
    return (struct stretch){written->items[name].start, written->items[last].start + written->items[last].length};
}

/* A token without a partner comes from the nearest name without one, which is a macro: the first in its own gap between
 * partners, or else the last before it. */
static void find_origins(struct pairing *pairing, const token_list *written, const size_t *partners)
{
    struct stretch macro = macro_use(written, 0);
    size_t next = 0;
    for (size_t i = 0; i < pairing->tokens.count;) {
        size_t end = i;
        while (end < pairing->tokens.count && partners[end] == SIZE_MAX)
            end++;
        size_t partner = end < pairing->tokens.count ? partners[end] : written->count;
        while (next < partner && !token_is_identifier(written->items[next]))
            next++;
        if (next < partner)
            macro = macro_use(written, next);
        while (i < end)
            pairing->origins[i++] = macro;
        if (partner < written->count) {
            struct token token = written->items[partner];
            pairing->origins[i++] = (struct stretch){token.start, token.start + token.length};
        }
        next = partner + 1;
    }
}

static const char *line_end(const struct unit *unit, size_t index)
{
    return unit->text + (index + 1 < unit->lines.count ? unit->lines.items[index + 1].offset : unit->length);
}

/* How many original lines went into this one: all up to the next that gave any text. */
static unsigned lines_covered(const struct unit *unit, size_t index)
{
    const struct line_origin *line = &unit->lines.items[index], *next = line + 1,
                             *end = unit->lines.items + unit->lines.count;
    while (next < end && unit->text[next->offset + strspn(unit->text + next->offset, " ")] == '\n')
        next++;
    return next < end && next->file == line->file && next->line > line->line ? next->line - line->line : 64;
}

static const struct pairing *pair_line(const struct unit *unit, size_t index)
{
    static struct pairing *pairings;
    if (!pairings)
        pairings = NEW(struct pairing, unit->lines.count);
    struct pairing *pairing = &pairings[index];
    if (pairing->origins)
        return pairing;
    const struct line_origin *origin = &unit->lines.items[index];
    for (struct token token = token_at(unit->text + origin->offset);
         token.length && token.start < line_end(unit, index); token = token_after(token))
        APPEND(pairing->tokens, token);
    pairing->origins = NEW(struct stretch, pairing->tokens.count);
    const char *line = find_original_line(unit, origin);
    token_list written = line ? original_tokens(line, lines_covered(unit, index)) : (token_list){0};
    if (written.count && pairing->tokens.count) {
        size_t *partners = NEW(size_t, pairing->tokens.count);
        pair_tokens(&pairing->tokens, &written, partners);
        find_origins(pairing, &written, partners);
        pairing->original_line = (struct stretch){line, line + strcspn(line, "\r\n")};
        free(partners);
    }
    free(written.items);
    return pairing;
}

static size_t line_at(const struct unit *unit, unsigned offset)
{
    size_t low = 0, high = unit->lines.count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(unit->lines.items[middle].offset <= offset ? &low : &high) = middle;
    }
    return low;
}

/* The first token that ends after `at`, or the last. */
static size_t token_index(const token_list *tokens, const char *at)
{
    size_t low = 0, high = tokens->count - 1;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (tokens->items[middle].start + tokens->items[middle].length <= at)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Grows `found` to hold the originals of all that the span has in this line. */
static void widen(struct stretch *found, const struct unit *unit, const struct pairing *pairing, struct span span)
{
    size_t first = token_index(&pairing->tokens, unit->text + span.start);
    for (size_t i = first;
         i < pairing->tokens.count && (i == first || pairing->tokens.items[i].start < unit->text + span.end); i++) {
        struct stretch origin = pairing->origins[i];
        found->start = found->start && found->start < origin.start ? found->start : origin.start;
        found->end = found->end && found->end > origin.end ? found->end : origin.end;
    }
}

static const char *on_one_line(struct stretch stretch)
{
    struct text text = {0};
    const char *previous_end = stretch.start;
    for (struct token token = token_at(stretch.start); token.length && token.start < stretch.end;
         token = token_after(token)) {
        if (text.length + token.length > LONGEST_TEXT) {
            text_printf(&text, "...");
            break;
        }
        text_printf(&text, "%s%.*s", token.start > previous_end ? " " : "", (int)token.length, token.start);
        previous_end = token.start + token.length;
    }
    return text_string(&text);
}

/* `line` has the number `origin->line`, and the stretch begins in it or below it. */
static struct source_location describe(const struct line_origin *origin, struct stretch line, struct stretch stretch)
{
    struct source_location location = {.file = origin->name, .line = origin->line, .text = on_one_line(stretch)};
    for (; line.end < stretch.start && *line.end; location.line++) {
        line.start = line_after(line.end);
        line.end = line.start + strcspn(line.start, "\r\n");
    }
    location.column = (unsigned)(stretch.start - line.start) + 1;
    location.length = (unsigned)((stretch.end < line.end ? stretch.end : line.end) - stretch.start);
    location.line_text = copy_text(line.start, size_min((size_t)(line.end - line.start), LONGEST_LINE));
    return location;
}

struct source_location locate_span(const struct unit *unit, struct span span)
{
    if (span.start >= unit->length && span.start)
        span.start = span.end = (unsigned)unit->length - 1;
    if (!unit->lines.count)
        return (struct source_location){.file = "", .line = 1, .column = 1, .line_text = "", .text = ""};
    size_t first = line_at(unit, span.start), last = line_at(unit, span.end > span.start ? span.end - 1 : span.start);
    const struct line_origin *origin = &unit->lines.items[first];
    const struct pairing *pairing = pair_line(unit, first);
    if (!pairing->original_line.start)
        return describe(origin, (struct stretch){unit->text + origin->offset, line_end(unit, first) - 1},
                        (struct stretch){unit->text + span.start, unit->text + span.end});
    struct stretch found = {0};
    widen(&found, unit, pairing, span);
    const struct pairing *ending = pair_line(unit, last);
    if (unit->lines.items[last].file == origin->file && ending->original_line.start > pairing->original_line.start)
        widen(&found, unit, ending, span);
    return describe(origin, pairing->original_line, found);
}

struct source_location locate(const struct unit *unit, CXCursor cursor)
{
    return locate_span(unit, span_of(unit, cursor));
}

const char *locate_original(const struct unit *unit, const char *name, unsigned line, unsigned column,
                            struct source_location *location)
{
    for (unsigned file = 0; file < unit->files.count; file++) {
        struct line_origin origin = {.file = file, .line = line, .name = name};
        const char *start = find_original_line(unit, &origin);
        size_t length = start ? strcspn(start, "\r\n") : 0;
        if (!column || column > length)
            continue;
        struct token token = token_at(start + column - 1);
        *location = describe(&origin, (struct stretch){start, start + length},
                             (struct stretch){token.start, token.start + token.length});
        return token.start;
    }
    return NULL;
}

void write_location(struct text *out, struct source_location location)
{
    size_t record = wire_open(out, "at");
    wire_put_string(out, location.file);
    wire_put_number(out, location.line);
    wire_put_number(out, location.column);
    wire_put_number(out, location.length);
    wire_put_string(out, location.line_text);
    wire_put_string(out, location.text);
    wire_close(out, record);
}
