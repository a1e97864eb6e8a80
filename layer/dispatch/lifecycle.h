/* The start and the end of the process. The layer is never unloaded, but the loader may be, and be opened again. */
#pragma once

/* At each initialisation by a loader. */
void lifecycle_start(void);

/* Call once a driver is running, so that its commands are collected before its own exit handlers run. */
void lifecycle_watch_exit(void);

/* The last moment at which the driver may be called. */
void lifecycle_leave_driver(void);
