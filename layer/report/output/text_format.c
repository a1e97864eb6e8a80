#include "report/output/text_format.h"

#include "report/output/escape.h"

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
    if (location->file) {
        append_plain(text, path_within(location->file, folder));
        if (location->line)
            text_printf(text, ":%u", location->line);
    } else if (location->module) {
        append_plain(text, location->module);
        text_printf(text, "+0x%" PRIxPTR, location->offset);
    }
    return location->file || location->module;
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

static void put_headline(const struct page *page, const struct diagnostic *diagnostic)
{
    put_located_label(page, &diagnostic->location, diagnostic->severity);
    paint(page, BOLD);
    append_plain(page->text, diagnostic->message);
    paint(page, RESET);
    text_printf(page->text, " [");
    append_plain(page->text, diagnostic->rule);
    text_printf(page->text, "]\n");
}

/* The source line, or failing that the name of the call. */
static void put_call(const struct page *page, const struct diagnostic *diagnostic)
{
    if (diagnostic->source) {
        text_printf(page->text, "%5u | ", diagnostic->location.line);
        append_plain(page->text, diagnostic->source);
    } else if (diagnostic->api) {
        put_indented_label(page, severity_colors[SEVERITY_NOTE], "note");
        text_printf(page->text, "the call is ");
        append_plain(page->text, diagnostic->api);
    } else {
        return;
    }
    text_printf(page->text, "\n");
}

static void put_note(const struct page *page, const struct note *note)
{
    if (note->has_location)
        put_located_label(page, &note->location, SEVERITY_NOTE);
    else
        put_indented_label(page, severity_colors[SEVERITY_NOTE], "note");
    put_lines(page, note->message);
    text_printf(page->text, "\n");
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
    put_headline(&page, diagnostic);
    if (diagnostic->detail != DETAIL_FULL)
        return;
    put_call(&page, diagnostic);
    for (size_t i = 0; i < diagnostic->note_count; i++)
        put_note(&page, &diagnostic->notes[i]);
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
    for (size_t i = 0; i < diagnostic->depth; i++)
        put_frame(&page, i, &diagnostic->stack[i]);
}

void format_summary(struct text *text, const struct totals *totals, const struct process *process, const char *scope)
{
    text_printf(text, "focal: ");
    if (process && process->rank != NO_RANK) {
        format_rank(text, process);
        text_printf(text, ": ");
    }
    const char *separator = "";
    for (int severity = SEVERITY_ERROR; severity >= SEVERITY_NOTE; severity--) {
        uint64_t count = totals->findings[severity];
        if (count) {
            text_printf(text, "%s%" PRIu64 " %s%s", separator, count, severity_name((enum severity)severity),
                        plural(count));
            separator = ", ";
        }
    }
    text_printf(text, "%s%s", *separator ? "" : "no findings", scope);
    if (totals->repeats)
        text_printf(text, "; %" PRIu64 " repeat%s not shown", totals->repeats, plural(totals->repeats));
    if (totals->suppressed)
        text_printf(text, "; %" PRIu64 " suppressed", totals->suppressed);
    if (totals->unguarded)
        text_printf(text, "; %" PRIu64 " allocation%s went unguarded", totals->unguarded, plural(totals->unguarded));
    text_printf(text, "\n");
}
