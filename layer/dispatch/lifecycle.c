/* Starts the layer, and makes its last checks when the process exits. */
#include "dispatch/lifecycle.h"

#include "base/intern.h"
#include "base/own_stack.h"
#include "call/progress.h"
#include "driver/driver.h"
#include "host/python_module.h"
#include "instrument/commands.h"
#include "objects/registry.h"
#include "report/config/options.h"
#include "report/report.h"
#include "target/target.h"
#include "trace/observe.h"
#include "validate/advice/leak.h"
#include "validate/sync/failure.h"
#include "validate/sync/transfers.h"

#include <dlfcn.h>
#include <stdlib.h>

static atomic_bool has_started, has_left_driver;
static const char *module_below;

static const char *find_module_below(void)
{
    Dl_info info;
    return dladdr((void *)driver.clGetEventInfo, &info) && info.dli_fname ? intern(info.dli_fname) : NULL;
}

static void load_targets(void *unused)
{
    (void)unused;
    for (size_t i = 0; i < options.target.count; i++) {
        if (!targets_load(&targets, options.target.items[i], report_notice))
            report_loss("a target could not be read, so nothing was checked against it");
    }
}

void lifecycle_start(void)
{
    if (!atomic_exchange(&has_started, true)) {
        report_start();
        if (options.target.count && !run_on_own_stack(load_targets, NULL))
            report_loss("there was no memory to read the targets");
        progress_start();
        observe_start();
        python_module_start();
    }
    module_below = find_module_below();
    has_left_driver = false;
}

static void collect_last_commands(void)
{
    /* ocl-icd can be closed without a word to its layers. */
    if (has_left_driver || find_module_below() != module_below)
        return;
    instrument_exit();
    size_t count = 0;
    struct object **contexts = registry_collect(OBJECT_CONTEXT, &count);
    for (size_t i = 0; i < count; i++) {
        check_context_pending_commands((struct context *)contexts[i], COLLECT_FOR_GOOD);
        object_remove_dependent(contexts[i]);
    }
    free(contexts);
}

void lifecycle_watch_exit(void)
{
    static atomic_bool is_watching;
    if (!LOAD(is_watching) && !atomic_exchange(&is_watching, true))
        atexit(collect_last_commands);
}

void lifecycle_leave_driver(void)
{
    collect_last_commands();
    has_left_driver = true;
}

static void finish(int status, void *unused)
{
    (void)unused;
    report_unawaited_reads();
    report_leaks();
    observe_finish();
    report_finish(status);
    record_close(RECORD_EXITED);
}

/* The destructors of the application's libraries may come after this one, and still release objects. An exit handler
 * that is registered now runs after all of them. */
__attribute__((destructor)) static void schedule_finish(void)
{
    if (has_started && on_exit(finish, NULL) != 0)
        finish(0, NULL);
}
