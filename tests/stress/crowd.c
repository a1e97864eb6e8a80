/* Runs one function on many threads at once. */
#include "crowd.h"

#include "harness/scenario.h"

#include <pthread.h>
#include <stdint.h>

static pthread_t threads[CROWD_SIZE];
static pthread_barrier_t all_here;
static void (*common_work)(unsigned);

static void *run(void *number)
{
    pthread_barrier_wait(&all_here);
    common_work((unsigned)(uintptr_t)number);
    return NULL;
}

void crowd_start(void (*work)(unsigned number))
{
    common_work = work;
    pthread_barrier_init(&all_here, NULL, CROWD_SIZE);
    for (uintptr_t i = 0; i < CROWD_SIZE; i++)
        EXPECT(pthread_create(&threads[i], NULL, run, (void *)i) == 0);
}

void crowd_join(void)
{
    for (size_t i = 0; i < CROWD_SIZE; i++)
        pthread_join(threads[i], NULL);
    pthread_barrier_destroy(&all_here);
}
