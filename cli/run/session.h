/* One run of a program under the layer. */
#pragma once

#include "log/findings.h"
#include "report/config/options.h"
#include "run/child.h"

struct session {
    struct child child;
    const struct options *options; /* as the layer will see them */
    const char *added_options;     /* to FOCAL_OPTIONS */
    const char *loader;            /* to use whatever the program would find; or NULL */

    /* Filled in by session_run(). Paths may be NULL. */
    char *layer, *program;
    char *unfit_loader; /* one without layer support that the program would have picked up */
    char *used_loader;  /* what took its place */
    struct findings findings;
};

/* Changes this process's environment. Returns false if the layer is missing, after saying so. */
bool session_run(struct session *session);
void session_free(struct session *session);

/* For a run in which no process loaded the layer. */
void session_explain_why_not_loaded(const struct session *session);
