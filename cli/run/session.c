/* Prepares the environment of a run, runs the program, and collects what its processes have left. */
#include "run/session.h"

#include "host/python_module.h"
#include "log/reader.h"
#include "message.h"
#include "report/config/log_path.h"
#include "report/output/descriptor.h"
#include "report/output/json_format.h"
#include "report/record/loss.h"
#include "run/deaths.h"
#include "run/environment.h"
#include "system/installation.h"
#include "system/loader.h"
#include "system/scratch.h"
#include "verdict.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Takes over `loader`, and returns it only if it lacks layer support. */
static char *if_unfit(char *loader)
{
    if (loader && !loader_supports_layers(loader))
        return loader;
    free(loader);
    return NULL;
}

/* A program that is not linked against a loader may open one by either name, or start another that does. */
static char *find_unfit_loader(const char *program)
{
    char *linked = program ? loader_of_program(program) : NULL;
    if (linked)
        return if_unfit(linked);
    char *unfit = if_unfit(loader_by_default(LOADER_SONAME));
    return unfit ? unfit : if_unfit(loader_by_default(LOADER_LINK_NAME));
}

static void choose_loader(struct session *session, const char *scratch)
{
    if (session->loader) {
        session->used_loader = format_string("%s", session->loader);
    } else if ((session->unfit_loader = find_unfit_loader(session->program))) {
        session->used_loader = loader_of_system();
        if (session->used_loader)
            say("%s has no layer support, so this run uses %s", session->unfit_loader, session->used_loader);
    }
    if (session->used_loader)
        environment_use_loader(session->used_loader, scratch);
}

static void preload_heap_tracker(const char *scratch)
{
    char *tracker = find_own_library(HEAP_LIBRARY);
    if (tracker)
        environment_preload(tracker, scratch);
    else
        say(HEAP_LIBRARY " is not installed beside the layer, so heap blocks go unchecked");
    free(tracker);
}

/* It is in the build folder, or else among the installation's Python packages. */
static void offer_python_module(void)
{
    char *folder = find_own_library("python/focal");
    folder = folder ? folder : find_own_library(PYTHON_FOLDER_FROM_COMMAND "/focal");
    if (folder)
        setenv(RUN_PYTHON_VARIABLE, folder, true);
    free(folder);
}

/* Also tells whether the layer could have written, since the disk may have filled up. */
static bool append_blank_line(const char *path)
{
    int file = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
    if (file < 0)
        return false;
    bool written = write(file, "\n", 1) == 1;
    close(file);
    return written;
}

/* Written out in full, so that a process can later store to it on a full disk. */
static bool create_loss_file(const char *path)
{
    FILE *file = fopen(path, "wxe");
    if (!file)
        return false;
    bool written = fwrite(&(struct loss){0}, sizeof(struct loss), 1, file) == 1;
    if (fclose(file) == 0 && written)
        return true;
    unlink(path);
    return false;
}

/* To be freed. */
static char *secret_path(const char *folder)
{
    uint64_t name[2];
    if (getentropy(name, sizeof name) != 0)
        fail(EXIT_UNCHECKED, "cannot make up a name for the log: %s", strerror(errno));
    return format_string("%s/%016" PRIx64 "%016" PRIx64 ".jsonl", folder, name[0], name[1]);
}

/* A process of the run may have become another user, so anyone who knows the names may write. Nobody else can list
 * the folder, and only the run's environment has them. */
static bool create_log(const char *folder, const char *log, const char *loss_file)
{
    return append_blank_line(log) && create_loss_file(loss_file) && chmod(log, 0622) == 0 &&
           chmod(loss_file, 0666) == 0 && chmod(folder, 0711) == 0;
}

static void read_loss_file(struct session *session, const char *path)
{
    struct loss loss;
    FILE *file = fopen(path, "re");
    if (!file)
        return;
    if (fread(&loss, sizeof loss, 1, file) == 1 && loss.pid)
        findings_add_loss(&session->findings, "%.*s, in process %d", (int)sizeof loss.reason, loss.reason, loss.pid);
    fclose(file);
}

/* A process that lost findings may have been unable to say so in json_path, which `focal report` is going to read. */
static void pass_on_loss(const struct session *session)
{
    const char *loss = findings_loss(&session->findings), *pattern = session->options->json_path;
    char path[PATH_MAX];
    if (!loss || !pattern || strcmp(pattern, "stderr") == 0 || log_path_expand(pattern, path))
        return;
    struct text line = {0};
    json_format_event(&line, "lost");
    json_format_member(&line, "reason", loss);
    text_printf(&line, "}\n");
    int file = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC | O_NOCTTY | O_NONBLOCK, 0666);
    if (file >= 0) {
        descriptor_write(file, line.bytes, line.length);
        close(file);
    }
    text_free(&line);
}

/* Each process that loads the layer adds a line to the blank one. */
static bool layer_was_loaded(const char *log)
{
    struct stat status;
    return stat(log, &status) == 0 && status.st_size > 1;
}

/* Returns false if a finding could not be written. */
static bool run_and_report_deaths(struct session *session, const char *scratch, const char *log)
{
    struct exits exits;
    struct deaths deaths = {0};
    exits_open(&exits, scratch);
    child_run(&session->child, &exits);
    if (layer_was_loaded(log))
        deaths_collect(&deaths, scratch, &exits, &session->child);
    bool written = deaths_report(&deaths, session->options, &session->child);
    deaths_free(&deaths);
    exits_close(&exits);
    return written;
}

bool session_run(struct session *session)
{
    session->layer = find_own_library(LAYER_LIBRARY);
    if (!session->layer) {
        say("cannot find " LAYER_LIBRARY " beside the command or in " LIBRARY_FOLDER_FROM_COMMAND
            "; build or install Focal again");
        return false;
    }
    session->program = child_find_program(session->child.words[0]);
    char *scratch = scratch_create(), *log = secret_path(scratch);
    char *loss_file = format_string("%s" LOSS_FILE_SUFFIX, log);
    bool is_complete = create_log(scratch, log, loss_file);
    choose_loader(session, scratch);
    if (session->options->features.heap_blocks)
        preload_heap_tracker(scratch);
    environment_add_layer(session->layer, scratch);
    offer_python_module();
    environment_add_options(session->added_options);
    environment_add_log(log);

    is_complete &= run_and_report_deaths(session, scratch, log);
    read_loss_file(session, loss_file);
    FILE *stream = fopen(log, "re");
    is_complete &= stream && log_read(&session->findings, stream, "the log of `focal run`", say_nothing);
    if (stream)
        fclose(stream);
    if (!is_complete || !append_blank_line(log))
        findings_add_loss(&session->findings, "a log could not be written; is the temporary folder full?");
    pass_on_loss(session);
    free(loss_file);
    free(log);
    scratch_remove(scratch);
    return true;
}

void session_free(struct session *session)
{
    free(session->layer);
    free(session->program);
    free(session->unfit_loader);
    free(session->used_loader);
    findings_free(&session->findings);
}
