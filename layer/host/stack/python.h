/* The lines of the Python script behind a call, without linking to Python. */
#pragma once

#include "host/stack/point.h"
#include "host/stack/thread.h"

/* NULL if this thread is not running a script, or the version of Python is not known. */
const struct site *python_site(struct host_thread *thread, const struct module *binding);
