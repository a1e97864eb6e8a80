/* Random programs of queues, events, markers, barriers, waits and user events. The layer must report a race at exactly
 * those commands at which a plain search of the happens-before graph finds one.
 *
 *     order_property [FIRST_SEED [COUNT]] */
#include "order/commands.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { STEPS = 40, MAX_NODES = 128, QUEUES = 3, BUFFERS = 2, GATES = 3, MAX_WAITS = 3, PARTS = 4 };
enum { PART = BYTES / PARTS, NONE = -1 };

/* A command, or a moment of the host. */
struct node {
    int queue; /* NONE for the host */
    cl_event event;
    bool is_barrier;
    bool follows[MAX_NODES]; /* direct edges */
    int buffer;              /* NONE if it touches nothing */
    unsigned first, end;     /* in parts */
    bool writes, is_closed, is_reported;
};

static struct node nodes[MAX_NODES];
static int node_count, host, gate_count;
static cl_command_queue queues[QUEUES];
static bool is_in_order[QUEUES];
static cl_mem buffers[BUFFERS];
static char host_memory[MAX_NODES][BYTES];
static unsigned short random_state[3];
static FILE *log_file;

/* For the fixture, in place of the runner of scenarios. */
void scenario_fail(const char *file, int line, const char *condition)
{
    fprintf(stderr, "%s:%d: expected %s\n", file, line, condition);
    _exit(EXIT_FAILURE);
}

void scenario_skip(const char *reason)
{
    scenario_fail(__FILE__, __LINE__, reason);
}

static int below(int limit)
{
    return (int)(nrand48(random_state) % limit);
}

static bool reaches(int from, int to, bool *seen)
{
    seen[from] = true;
    for (int i = 0; from != to && i < node_count; i++) {
        if (nodes[from].follows[i] && !seen[i] && reaches(i, to, seen))
            return true;
    }
    return from == to;
}

static bool is_after(int later, int earlier)
{
    return reaches(later, earlier, (bool[MAX_NODES]){0});
}

/* Waiting for such a node might hang. A real driver may run any queue in order, as PoCL partly does. */
static bool is_held(int node)
{
    bool may_be_in_order = !getenv("FAKE_DRIVER"), held[MAX_NODES];
    for (int i = 0; i <= node; i++) {
        held[i] = nodes[i].is_closed;
        for (int j = 0; nodes[i].queue != NONE && j < i; j++)
            held[i] |= held[j] && (nodes[i].follows[j] || (may_be_in_order && nodes[i].queue == nodes[j].queue));
    }
    return held[node];
}

static bool has_race(int later)
{
    for (int i = 0; i < later; i++) {
        const struct node *a = &nodes[i], *b = &nodes[later];
        if (a->buffer != NONE && a->buffer == b->buffer && (a->writes || b->writes) && a->first < b->end &&
            b->first < a->end && !is_after(later, i) && !is_after(i, later))
            return true;
    }
    return false;
}

static int add_node(int queue_index)
{
    EXPECT(node_count < MAX_NODES);
    nodes[node_count] = (struct node){.queue = queue_index, .buffer = NONE};
    nodes[node_count].follows[host] = true;
    return node_count++;
}

static void host_learns(int node)
{
    host = add_node(NONE);
    nodes[host].follows[node] = true;
}

static int any_event(void)
{
    int node = below(node_count);
    return nodes[node].event ? node : NONE;
}

struct enqueue {
    struct node *node;
    cl_uint wait_count;
    cl_event waits[MAX_WAITS];
    cl_bool blocking;
};

static cl_int enqueue_now(const struct enqueue *enqueue)
{
    struct node *node = enqueue->node;
    cl_command_queue target = queues[node->queue];
    const cl_event *waits = enqueue->wait_count ? enqueue->waits : NULL;
    if (node->buffer == NONE)
        return (node->is_barrier ? clEnqueueBarrierWithWaitList
                                 : clEnqueueMarkerWithWaitList)(target, enqueue->wait_count, waits, &node->event);
    cl_mem buffer = buffers[node->buffer];
    size_t offset = (size_t)node->first * PART, size = (size_t)(node->end - node->first) * PART;
    char *data = host_memory[node - nodes];
    if (node->writes)
        return clEnqueueWriteBuffer(target, buffer, enqueue->blocking, offset, size, data, enqueue->wait_count, waits,
                                    &node->event);
    return clEnqueueReadBuffer(target, buffer, enqueue->blocking, offset, size, data, enqueue->wait_count, waits,
                               &node->event);
}

/* Spells the number of the command in octal in the frames of the stack, so that a finding tells which it is. */
#define DIGITS(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7)
#define SPELL(enqueue, number) digits[(number) % 8](enqueue, (number) / 8)

static cl_int (*const digits[8])(const struct enqueue *enqueue, int rest);

#define DEFINE_DIGIT(digit)                                              \
    static cl_int digit_##digit(const struct enqueue *enqueue, int rest) \
    {                                                                    \
        return rest ? SPELL(enqueue, rest) : enqueue_now(enqueue);       \
    }
DIGITS(DEFINE_DIGIT)

#define NAME_DIGIT(digit) digit_##digit,
static cl_int (*const digits[8])(const struct enqueue *enqueue, int rest) = {DIGITS(NAME_DIGIT)};

static int spelled_number(const json_t *stack)
{
    int number = 0;
    for (size_t i = 0; i < json_array_size(stack); i++) {
        const char *function = json_string_value(json_object_get(json_array_get(stack, i), "function"));
        if (function && strncmp(function, "digit_", strlen("digit_")) == 0)
            number = 8 * number + function[strlen("digit_")] - '0';
    }
    return number;
}

static void add_command(bool is_work)
{
    int index = add_node(below(QUEUES));
    struct node *node = &nodes[index];
    struct enqueue enqueue = {.node = node};
    for (int tries = below(MAX_WAITS + 1); tries > 0; tries--) {
        int awaited = any_event();
        if (awaited != NONE) {
            node->follows[awaited] = true;
            enqueue.waits[enqueue.wait_count++] = nodes[awaited].event;
        }
    }
    bool follows_all = is_in_order[node->queue] || (!is_work && !enqueue.wait_count);
    for (int i = 0; i < index; i++)
        node->follows[i] |= nodes[i].queue == node->queue && (follows_all || nodes[i].is_barrier);
    node->is_barrier = !is_work && below(2);
    if (is_work) {
        node->buffer = below(BUFFERS);
        node->first = (unsigned)below(PARTS);
        node->end = node->first + 1 + (unsigned)below(PARTS - (int)node->first);
        node->writes = below(2);
        enqueue.blocking = !below(6) && !is_held(index);
    }
    EXPECT(SPELL(&enqueue, index) == CL_SUCCESS);
    clFlush(queues[node->queue]);
    if (enqueue.blocking)
        host_learns(index);
}

static void await_event(bool polls)
{
    int awaited = any_event();
    if (awaited == NONE || is_held(awaited))
        return;
    if (polls)
        poll_until_complete(nodes[awaited].event);
    else
        EXPECT(clWaitForEvents(1, &nodes[awaited].event) == CL_SUCCESS);
    host_learns(awaited);
}

static void finish(int queue_index)
{
    for (int i = 0; i < node_count; i++) {
        if (nodes[i].queue == queue_index && is_held(i))
            return;
    }
    EXPECT(clFinish(queues[queue_index]) == CL_SUCCESS);
    host = add_node(NONE);
    for (int i = 0; i < host; i++)
        nodes[host].follows[i] |= nodes[i].queue == queue_index;
}

static void add_gate(void)
{
    struct node *gate = &nodes[add_node(NONE)];
    gate->event = make_gate();
    gate->is_closed = true;
    gate_count++;
}

/* What is behind the gate comes after all that the host knows by now. */
static void open_if_closed(int node)
{
    if (!nodes[node].is_closed)
        return;
    nodes[node].is_closed = false;
    nodes[node].follows[host] = true;
    EXPECT(clSetUserEventStatus(nodes[node].event, CL_COMPLETE) == CL_SUCCESS);
}

static void take_step(void)
{
    int choice = below(20);
    if (choice < 11)
        add_command(choice < 8);
    else if (choice < 14)
        await_event(choice == 11);
    else if (choice == 14)
        finish(below(QUEUES));
    else if (choice == 15 && gate_count < GATES)
        add_gate();
    else
        open_if_closed(below(node_count));
}

static void run_program(int seed)
{
    memcpy(random_state, (unsigned short[]){1, (unsigned short)seed, (unsigned short)(seed >> 16)},
           sizeof random_state);
    node_count = host = gate_count = 0;
    add_node(NONE);
    for (int i = 0; i < QUEUES; i++) {
        is_in_order[i] = below(2);
        queues[i] = clCreateCommandQueue(context, device, is_in_order[i] ? 0 : OUT_OF_ORDER, NULL);
    }
    while (gate_count < seed % GATES)
        add_gate();
    for (int step = 0; step < STEPS; step++)
        take_step();
    for (int i = 0; i < node_count; i++)
        open_if_closed(i);
    for (int i = 0; i < QUEUES; i++)
        EXPECT(clFinish(queues[i]) == CL_SUCCESS && clReleaseCommandQueue(queues[i]) == CL_SUCCESS);
    for (int i = 0; i < node_count; i++)
        EXPECT(!nodes[i].event || clReleaseEvent(nodes[i].event) == CL_SUCCESS);
}

static void read_findings(void)
{
    char *line = NULL;
    size_t capacity = 0;
    for (clearerr(log_file); getline(&line, &capacity, log_file) > 0;) {
        json_t *record = json_loads(line, 0, NULL);
        const char *rule = json_string_value(json_object_get(record, "rule"));
        if (json_object_get(record, "severity") && strcmp(rule, "sync/polled-order") != 0) {
            EXPECT(strcmp(rule, "sync/race") == 0);
            nodes[spelled_number(json_object_get(record, "stack"))].is_reported = true;
        }
        json_decref(record);
    }
    free(line);
}

static void open_log(char *path)
{
    char options[128];
    log_file = fdopen(mkstemp(path), "r");
    EXPECT(log_file);
    snprintf(options, sizeof options, "json_path=%s:log_path=/dev/null:print_repeats=1", path);
    setenv("FOCAL_OPTIONS", options, 1);
    setenv("OPENCL_LAYERS", BUILD_FOLDER "/libfocal_layer.so", 1);
}

int main(int argc, char **argv)
{
    int first = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 0, count = argc > 2 ? (int)strtol(argv[2], NULL, 10) : 500;
    int races = 0, clean = 0, wrong = 0;
    char path[] = "/tmp/focal-property-XXXXXX";
    open_log(path);
    fixture_open();
    for (int i = 0; i < BUFFERS; i++)
        buffers[i] = plain_buffer();
    for (int seed = first; seed < first + count; seed++) {
        run_program(seed);
        read_findings();
        for (int i = 0; i < node_count; i++) {
            bool is_race = has_race(i);
            races += is_race;
            clean += !is_race && nodes[i].buffer != NONE;
            wrong += is_race != nodes[i].is_reported;
            if (is_race != nodes[i].is_reported)
                printf("seed %d: command %d is %s\n", seed, i, is_race ? "a race that was missed" : "falsely accused");
        }
    }
    fixture_close();
    unlink(path);
    printf("%d commands race, %d do not, and the layer is wrong about %d\n", races, clean, wrong);
    return wrong || !races || !clean ? EXIT_FAILURE : EXIT_SUCCESS;
}
