/* Writes the trace, and keeps the lines of several threads and processes apart. */
#include "trace/text/lines.h"

#include "base/lock.h"
#include "report/config/options.h"
#include "report/output/descriptor.h"
#include "report/output/output.h"
#include "report/report.h"
#include "trace/shared_file.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

#define UNFINISHED " ...\n"

static struct sleeping_lock lock;
static struct shared_file file; /* without a pattern, the trace goes where the text of findings does */
static bool is_off;
static uint64_t line_count, open_line; /* 0 if this process has no unfinished line */
static off_t end_of_open_line;         /* in a regular file */

/* One turn at writing. */
struct turn {
    int descriptor;
    bool is_in_a_line, is_in_own_line;
    struct text text;
};

static bool ends_in_a_line(int descriptor, off_t size)
{
    char last = '\n';
    return size > 0 && pread(descriptor, &last, 1, size - 1) == 1 && last != '\n';
}

void lines_finish_file(int descriptor)
{
    if (ends_in_a_line(descriptor, lseek(descriptor, 0, SEEK_END)))
        descriptor_write(descriptor, UNFINISHED, strlen(UNFINISHED));
}

/* Record locks are separate from the flock() that shared_file.c holds. */
static void lock_file(int descriptor, short type)
{
    while (fcntl(descriptor, F_SETLKW, &(struct flock){.l_type = type}) != 0 && errno == EINTR)
        continue;
}

static struct turn begin_turn(void)
{
    sleeping_lock_acquire(&lock, LOCK_RANK_OUTERMOST);
    struct turn turn = {.descriptor = file.pattern && !is_off ? shared_file_descriptor(&file) : -1};
    turn.is_in_a_line = turn.is_in_own_line = open_line;
    if (turn.descriptor >= 0 && file.is_regular) {
        lock_file(turn.descriptor, F_WRLCK);
        off_t size = lseek(turn.descriptor, 0, SEEK_END);
        turn.is_in_own_line &= size == end_of_open_line;
        turn.is_in_a_line = turn.is_in_own_line || ends_in_a_line(turn.descriptor, size);
    }
    return turn;
}

static void end_turn(struct turn *turn)
{
    const char *bytes = text_string(&turn->text);
    if (!file.pattern) {
        output_text(bytes, turn->text.length);
    } else if (!is_off && (turn->descriptor < 0 || !descriptor_write(turn->descriptor, bytes, turn->text.length))) {
        report_notice("cannot write to '%s': %s; the trace ends here", file.path, strerror(errno));
        is_off = true;
    }
    if (turn->descriptor >= 0 && file.is_regular) {
        end_of_open_line = lseek(turn->descriptor, 0, SEEK_END);
        lock_file(turn->descriptor, F_UNLCK);
    }
    sleeping_lock_release(&lock);
    text_free(&turn->text);
}

static void start_new_line(struct turn *turn, const struct text *start)
{
    text_printf(&turn->text, "%s%s", turn->is_in_a_line ? UNFINISHED : "", text_string(start));
}

uint64_t lines_begin(const struct text *first_half)
{
    struct turn turn = begin_turn();
    start_new_line(&turn, first_half);
    uint64_t line = open_line = ++line_count;
    end_turn(&turn);
    return line;
}

void lines_end(uint64_t line, const struct text *resumption, const struct text *second_half)
{
    struct turn turn = begin_turn();
    if (!turn.is_in_own_line || line != open_line)
        start_new_line(&turn, resumption);
    text_printf(&turn.text, "%s", text_string(second_half));
    open_line = 0;
    end_turn(&turn);
}

void lines_make_way_for_text(void)
{
    if (file.pattern)
        return;
    struct turn turn = begin_turn();
    start_new_line(&turn, &(struct text){0});
    open_line = 0;
    end_turn(&turn);
}

static void forget_parents_line(void)
{
    open_line = 0;
}

/* The file is made at once, so that a bad path is named early. */
void lines_start(void)
{
    if (!trace_goes_with_findings(&options))
        file = (struct shared_file){.pattern = options.trace, .folder = output_style().folder};
    pthread_atfork(NULL, NULL, forget_parents_line);
    struct turn turn = begin_turn();
    end_turn(&turn);
}

/* A call after this opens the file again. */
void lines_finish(void)
{
    lines_make_way_for_text();
    sleeping_lock_acquire(&lock, LOCK_RANK_OUTERMOST);
    shared_file_leave(&file, lines_finish_file);
    sleeping_lock_release(&lock);
}
