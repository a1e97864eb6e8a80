/* Threads that all run one function, each with a number of its own. */
#pragma once

enum { CROWD_SIZE = 6 };

void crowd_start(void (*work)(unsigned number));
void crowd_join(void);
