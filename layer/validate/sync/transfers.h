/* Host memory that commands use after their call has returned. */
#pragma once

#include "call/command.h"
#include "history/transfer.h"

/* Before the command goes down. Returns its transfers, for start_transfers() or stamp_watchers_destroy(). */
struct stamp_watcher *prepare_transfers(struct command *command);
void start_transfers(struct stamp_watcher *transfers);

/* The host now knows that all up to `moment` is complete. `call` is NULL in a callback. */
void check_completion(struct call *call, const struct moment *moment);
/* The same, if it has only asked for a status. */
void check_polled_completion(struct call *call, const struct moment *moment);

/* Level full: the host memory of a CL_MEM_USE_HOST_PTR object that a command is to use. */
void check_backing(struct call *call, struct memory *root);

/* At exit. */
void report_unawaited_reads(void);
