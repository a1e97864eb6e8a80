/* Sends text and JSON to stderr, to the logs and to `focal run`. */
#include "report/output/output.h"

#include "report/output/descriptor.h"
#include "report/output/json_format.h"
#include "report/output/log_file.h"
#include "report/output/supervisor.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static struct log_file text_log, json_log = {.loss = "json_path could not be written"};
static bool json_goes_to_stderr;
static char first_folder[PATH_MAX];

static struct sleeping_lock stderr_lock;
static uint64_t first_stderr;

/* A descriptor that was inherited cannot have been marked to close on exec. */
__attribute__((constructor)) static void remember_stderr(void)
{
    if (fileno(stderr) == STDERR_FILENO && fcntl(STDERR_FILENO, F_GETFD) == 0)
        first_stderr = descriptor_identity(STDERR_FILENO);
}

/* A program that closes stderr gets its number back from the next open(), perhaps for its results. */
static bool stderr_is_safe(void)
{
    return descriptor_identity(STDERR_FILENO) == first_stderr || isatty(STDERR_FILENO) || supervisor_shares_stderr();
}

static bool write_to_stderr(const char *text, size_t length)
{
    sleeping_lock_acquire(&stderr_lock, LOCK_RANK_OUTPUT);
    bool written = stderr_is_safe() && descriptor_write(STDERR_FILENO, text, length);
    sleeping_lock_release(&stderr_lock);
    return written;
}

static bool means_stderr(const char *path)
{
    return path && (strcmp(path, "stderr") == 0 || strcmp(path, "/dev/stderr") == 0);
}

/* The file is made at once, so that a clean run leaves an empty log and a bad path is named early. */
static void open_log(struct log_file *log, const char *pattern)
{
    log->folder = *first_folder ? first_folder : NULL;
    log->pattern = means_stderr(pattern) ? NULL : pattern;
    log_file_append(log, "", 0);
}

void output_open(void)
{
    if (!getcwd(first_folder, sizeof first_folder))
        *first_folder = '\0';
    open_log(&text_log, options.log_path);
    open_log(&json_log, options.json_path);
    json_goes_to_stderr = means_stderr(options.json_path);
}

struct text_style output_style(void)
{
    return (struct text_style){color_is_wanted(options.color, text_log.pattern ? -1 : STDERR_FILENO), first_folder};
}

bool output_text(const char *text, size_t length)
{
    return log_file_append(&text_log, text, length) || (write_to_stderr(text, length) && supervisor_shares_stderr());
}

void output_json(const char *line, size_t length)
{
    if (json_goes_to_stderr)
        write_to_stderr(line, length);
    log_file_append(&json_log, line, length);
    supervisor_send(line, length);
}

void output_loss(const char *reason)
{
    char line[320];
    snprintf(line, sizeof line, JSON_LINE_START ",\"event\":\"lost\",\"pid\":%ld,\"reason\":\"%.200s\"}\n",
             (long)getpid(), reason);
    if (json_goes_to_stderr && stderr_is_safe())
        descriptor_write(STDERR_FILENO, line, strlen(line));
    log_file_append_if_open(&json_log, line, strlen(line));
}

bool output_reaches_focal_run(void)
{
    return supervisor_send("", 0);
}
