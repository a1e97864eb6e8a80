/* Asks Python to load the module itself. Unlike a sitecustomize.py on PYTHONPATH, that takes nothing's place, and
 * survives a script that sets its own path. */
#include "host/python_module.h"

#include <dlfcn.h>
#include <stdbool.h>
#include <stdlib.h>

/* It leaves no name in __main__, and the package gets one that a script's own module cannot have taken. */
static const char code[] = "__import__('builtins').exec('''\n"
                           "import os, sys\n"
                           "folder = os.environ.get('" RUN_PYTHON_VARIABLE "')\n"
                           "if folder and sys.version_info >= (3, 9):\n"
                           "    package = sys.modules['_focal'] = type(sys)('_focal')\n"
                           "    package.__path__ = [folder]\n"
                           "    __import__('_focal._imports')._imports.watch()\n"
                           "''', {})";

static int (*run_code)(const char *code, void *flags);

static int load_module(void *unused)
{
    (void)unused;
    run_code(code, NULL);
    return 0;
}

/* The main thread makes the call between two instructions, as it runs a signal's handler. Asking needs no lock. */
void python_module_start(void)
{
    if (!secure_getenv(RUN_PYTHON_VARIABLE))
        return;
    int (*is_running)(void) = (int (*)(void))dlsym(RTLD_DEFAULT, "Py_IsInitialized");
    int (*call_soon)(int (*)(void *), void *) =
        (int (*)(int (*)(void *), void *))dlsym(RTLD_DEFAULT, "Py_AddPendingCall");
    run_code = (int (*)(const char *, void *))dlsym(RTLD_DEFAULT, "PyRun_SimpleStringFlags");
    bool is_python_3 = dlsym(RTLD_DEFAULT, "PyUnicode_ReadChar");
    dlerror();
    if (is_python_3 && is_running && call_soon && run_code && is_running())
        call_soon(load_module, NULL);
}
