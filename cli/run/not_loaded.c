/* Why no process loaded the layer. Each function says so and returns true if it has found the reason. */
#include "json.h"
#include "message.h"
#include "run/session.h"
#include "system/inventory.h"
#include "system/layer.h"
#include "system/loader.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static bool layer_is_broken(const struct session *session)
{
    char *problem = layer_problem(session->layer);
    if (!problem)
        return false;
    say("the layer cannot be opened: %s", problem);
    free(problem);
    return true;
}

static bool no_loader_fits(const struct session *session)
{
    if (!session->unfit_loader || session->used_loader)
        return false;
    say("%s has no layer support, and the system has no loader that has; " INSTALL_LOADER_HINT
        ", or name one with --loader",
        session->unfit_loader);
    return true;
}

static bool program_is_privileged(const struct session *session)
{
    struct stat status;
    if (!session->program || stat(session->program, &status) != 0)
        return false;
    bool changes_user = (status.st_mode & S_ISUID) && status.st_uid != getuid();
    bool changes_group = (status.st_mode & S_ISGID) && status.st_gid != getgid();
    if (changes_user || changes_group)
        say("%s is setuid or setgid, so it does not trust its environment; run a copy without that bit",
            session->program);
    return changes_user || changes_group;
}

static bool there_is_no_platform(void)
{
    json_t *inventory = list_platforms_in_isolation();
    const char *problem = member_string(inventory, "problem");
    bool is_reason = problem || !json_array_size(json_object_get(inventory, "platforms"));
    if (is_reason)
        say("OpenCL does not start here: %s; `focal doctor` says more", problem ? problem : "there is no driver");
    json_decref(inventory);
    return is_reason;
}

void session_explain_why_not_loaded(const struct session *session)
{
    say("error: the layer was not loaded, so nothing was checked");
    if (layer_is_broken(session) || no_loader_fits(session) || program_is_privileged(session) || there_is_no_platform())
        return;
    say("'%s' made no OpenCL call, or it cleared OPENCL_LAYERS, or it brings its own loader without layer support",
        session->child.words[0]);
    say("pass --allow-no-opencl for the first, and --loader system for the last");
    say("loaders also leave layers out in a process that can load no driver");
}
