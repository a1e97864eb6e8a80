/* A file that many processes append to. It is opened again if the application closes it, and after fork(). */
#pragma once

#include "base/lock.h"

#include <stdint.h>

struct log_file {
    const char *pattern; /* NULL for no file */
    const char *folder;  /* where a relative path starts */
    const char *loss;    /* for report_loss(), if a line cannot be written; NULL if that loses nothing */
    bool is_borrowed;    /* made by `focal run`: never expanded or created, and nothing is said if it has gone */

    struct sleeping_lock lock;
    atomic_int descriptor;
    _Atomic uint64_t identity;
    unsigned generation; /* of the process that opened it */
    atomic_bool failed;
};

/* The first failure gets a notice, and turns the log off. With no bytes, this only opens the file. Needs no heap. */
bool log_file_append(struct log_file *log, const char *bytes, size_t length);

/* Takes no lock, so it does nothing unless the file is open. */
void log_file_append_if_open(struct log_file *log, const char *bytes, size_t length);
