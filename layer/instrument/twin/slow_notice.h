/* Tells a user at a terminal that the program is waiting for a twin, once that has taken a second. */
#pragma once

#include <pthread.h>
#include <semaphore.h>
#include <stdbool.h>

struct slow_notice {
    const char *kernel;
    bool has_thread;
    pthread_t thread;
    sem_t done;
};

/* Around the slow work. */
void slow_notice_begin(struct slow_notice *notice, const char *kernel);
void slow_notice_end(struct slow_notice *notice);
