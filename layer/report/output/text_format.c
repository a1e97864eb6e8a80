/* Writes findings and summaries as text. */
#include "report/output/text_format.h"

#include "base/sizes.h"
#include "report/output/escape.h"
#include "report/output/source_line.h"
#include "report/unchecked.h"
#include "report/wrappers.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define BOLD "1"
#define FAINT "2"
#define GREEN "1;32"
#define RESET "0"

static const char *const severity_colors[] = {
    [SEVERITY_NOTE] = "1;36",
    [SEVERITY_WARNING] = "1;35",
    [SEVERITY_ERROR] = "1;31",
};

struct page {
    struct text *text;
    const struct text_style *style;
};

bool color_is_wanted(enum color choice, int descriptor)
{
    if (choice != COLOR_AUTO)
        return choice == COLOR_ALWAYS;
    const char *no_color = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");
    return !(no_color && *no_color) && !(terminal && strcmp(terminal, "dumb") == 0) && isatty(descriptor);
}

const char *path_within(const char *path, const char *folder)
{
    size_t length = folder ? strlen(folder) : 0;
    return length && strncmp(path, folder, length) == 0 && path[length] == '/' ? path + length + 1 : path;
}

bool format_place(struct text *text, const struct location *location, const char *folder)
{
    if (location->file || location->line) {
        append_plain(text, location->file ? path_within(location->file, folder) : "<kernel source>");
        if (location->line)
            text_printf(text, ":%u", location->line);
    } else if (location->module) {
        append_plain(text, location->module);
        text_printf(text, "+0x%" PRIxPTR, location->offset);
    }
    return location->file || location->line || location->module;
}

static void paint(const struct page *page, const char *color)
{
    if (page->style->color)
        text_printf(page->text, "\033[%sm", color);
}

static void put_label(const struct page *page, const char *color, const char *label)
{
    paint(page, color);
    text_printf(page->text, "%s:", label);
    paint(page, RESET);
    text_append(page->text, " ", 1);
}

static void put_located_label(const struct page *page, const struct location *location, enum severity severity)
{
    paint(page, BOLD);
    if (!format_place(page->text, location, page->style->folder))
        text_printf(page->text, "focal");
    text_printf(page->text, ": ");
    put_label(page, severity_colors[severity], severity_name(severity));
}

/* The bar keeps a line of a build log from passing for a finding, or for a command to a CI runner. */
static void put_lines(const struct page *page, const char *lines)
{
    append_plain_lines(page->text, lines, "      | ");
}

static void put_indented_label(const struct page *page, const char *color, const char *label)
{
    text_printf(page->text, "  ");
    put_label(page, color, label);
}

void format_headline(struct text *text, const struct diagnostic *diagnostic, const struct text_style *style)
{
    const struct page page = {text, style};
    put_located_label(&page, &diagnostic->location, diagnostic->severity);
    paint(&page, BOLD);
    append_plain(text, diagnostic->message);
    paint(&page, RESET);
    text_printf(text, " [");
    append_plain(text, diagnostic->rule);
    text_printf(text, "]\n");
}

/* Appends `mark` for each character that the first `length` bytes of `source` are shown as. Tabs stay. */
static void put_marks(const struct page *page, const char *source, size_t length, char mark)
{
    struct text raw = {0}, shown = {0};
    text_append(&raw, source, length);
    append_plain(&shown, text_string(&raw));
    for (const char *byte = text_string(&shown); *byte; byte++) {
        if ((*byte & 0xc0) != 0x80)
            text_append(page->text, *byte == '\t' ? byte : &mark, 1);
    }
    text_free(&raw);
    text_free(&shown);
}

static void put_source(const struct page *page, const struct location *location, const char *source)
{
    size_t start = page->text->length;
    text_printf(page->text, "%5u", location->line);
    int width = (int)(page->text->length - start);
    text_printf(page->text, " | ");
    append_plain(page->text, source);
    text_printf(page->text, "\n");

    size_t length = strlen(source), position = location->column ? source_line_position(location) : length;
    if (position >= length)
        return;
    text_printf(page->text, "%*s | ", width, "");
    put_marks(page, source, position, ' ');
    paint(page, GREEN);
    size_t caret = page->text->length;
    put_marks(page, source + position, size_min(size_max(location->length, 1), length - position), '~');
    if (caret < page->text->length)
        page->text->bytes[caret] = '^';
    paint(page, RESET);
    text_printf(page->text, "\n");
}

/* A note that has one name in it. */
static void put_named(const struct page *page, const char *words, const char *name)
{
    put_indented_label(page, severity_colors[SEVERITY_NOTE], "note");
    text_printf(page->text, "%s", words);
    append_plain(page->text, name);
    text_printf(page->text, "\n");
}

void format_note(struct text *text, const struct note *note, const struct text_style *style)
{
    const struct page page = {text, style};
    if (note->has_location)
        put_located_label(&page, &note->location, SEVERITY_NOTE);
    else
        put_indented_label(&page, severity_colors[SEVERITY_NOTE], "note");
    put_lines(&page, note->message);
    text_printf(text, "\n");
    if (note->source)
        put_source(&page, &note->location, note->source);
}

static void format_rank(struct text *text, const struct process *process)
{
    text_printf(text, "rank %ld on ", process->rank);
    append_plain(text, process->host ? process->host : "?");
}

static void put_frame(const struct page *page, size_t index, const struct location *frame)
{
    paint(page, FAINT);
    text_printf(page->text, "    #%zu ", index);
    append_plain(page->text, frame->function ? frame->function : "??");
    if (frame->file || frame->module)
        text_append(page->text, " ", 1);
    format_place(page->text, frame, page->style->folder);
    paint(page, RESET);
    text_printf(page->text, "\n");
}

void format_diagnostic(struct text *text, const struct diagnostic *diagnostic, const struct text_style *style)
{
    const struct page page = {text, style};
    format_headline(text, diagnostic, style);
    if (diagnostic->source)
        put_source(&page, &diagnostic->location, diagnostic->source);
    else if (diagnostic->api)
        put_named(&page, "the call is ", diagnostic->api);
    for (size_t i = 0; i < diagnostic->note_count; i++)
        format_note(text, &diagnostic->notes[i], style);
    if (diagnostic->process.test)
        put_named(&page, "the test is ", diagnostic->process.test);
    if (diagnostic->process.command)
        put_named(&page, "the command is ", diagnostic->process.command);
    if (diagnostic->process.rank != NO_RANK) {
        put_indented_label(&page, severity_colors[SEVERITY_NOTE], "note");
        text_printf(text, "in ");
        format_rank(text, &diagnostic->process);
        text_printf(text, "\n");
    }
    if (diagnostic->help && *diagnostic->help) {
        put_indented_label(&page, GREEN, "help");
        put_lines(&page, diagnostic->help);
        text_printf(text, "\n");
    }
    size_t position = position_in_stack(diagnostic), first = position < diagnostic->depth ? position : 0;
    for (size_t i = first; i < diagnostic->depth; i++)
        put_frame(&page, i - first, &diagnostic->stack[i]);
}

void format_unchecked(struct text *text, const struct unchecked *unchecked)
{
    text_printf(text, "not checked: ");
    append_plain(text, unchecked->checks);
    text_printf(text, ", because ");
    append_plain(text, unchecked->reason);
    if (unchecked->count <= 1 && !unchecked->subject_count)
        return;
    text_printf(text, " (");
    if (unchecked->count > 1)
        text_printf(text, "%" PRIu64 " times%s", unchecked->count, unchecked->subject_count ? ": " : "");
    for (size_t i = 0; i < unchecked->subject_count; i++) {
        text_printf(text, "%s", i ? ", " : "");
        append_plain(text, unchecked->subjects[i]);
    }
    text_printf(text, "%s)", unchecked->has_more_subjects ? ", ..." : "");
}

static void start_summary_line(struct text *text, const struct process *process)
{
    text_printf(text, "focal: ");
    if (process && process->rank != NO_RANK) {
        format_rank(text, process);
        text_printf(text, ": ");
    }
}

void format_summary(struct text *text, const struct totals *totals, const struct process *process, const char *scope)
{
    for (size_t i = 0; i < totals->unchecked_count; i++) {
        start_summary_line(text, process);
        format_unchecked(text, &totals->unchecked[i]);
        text_printf(text, "\n");
    }
    if (totals->loss) {
        start_summary_line(text, process);
        text_printf(text, "error: findings may be missing: ");
        append_plain(text, totals->loss);
        text_printf(text, "\n");
    }
    start_summary_line(text, process);
    const char *separator = "";
    for (int severity = SEVERITY_ERROR; severity >= SEVERITY_NOTE; severity--) {
        uint64_t count = totals->findings[severity];
        if (count) {
            text_printf(text, "%s%" PRIu64 " %s%s", separator, count, severity_name((enum severity)severity),
                        plural(count));
            separator = ", ";
        }
    }
    text_printf(text, "%s%s", *separator ? "" : totals->loss ? "the result is incomplete" : "no findings", scope);
    if (totals->repeats)
        text_printf(text, "; %" PRIu64 " repeat%s not shown", totals->repeats, plural(totals->repeats));
    if (totals->suppressed)
        text_printf(text, "; %" PRIu64 " suppressed", totals->suppressed);
    if (totals->unguarded)
        text_printf(text, "; %" PRIu64 " allocation%s went unguarded", totals->unguarded, plural(totals->unguarded));
    if (totals->unchecked_count)
        text_printf(text, "; some checks were left out");
    text_printf(text, "\n");
}
