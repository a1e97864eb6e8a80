/* Runs scenarios in child processes and judges their logs. */
#include "harness/scenario.h"

#include "harness/fixture.h"

#include <fcntl.h>
#include <jansson.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { EXIT_SKIPPED = 77, TIME_LIMIT_MS = 300000, POLL_MS = 2 };
enum verdict { PASSED, SKIPPED, FAILED }; /* a scenario's is the last of its runs' */
enum level { DEFAULT, FULL, KERNEL };

static const char *const level_names[] = {"default", "full", "kernel"};

/* One run of one variant. */
struct run {
    const struct scenario *scenario;
    bool faulty;
    enum level level;
    char log[32], output[32];
    int status;
};

static struct scenario *scenarios, **last_scenario = &scenarios;

void scenario_register(struct scenario *scenario)
{
    *last_scenario = scenario;
    last_scenario = &scenario->next;
}

/* Blamed lines travel in the layer's own log, which allows lines that are not findings. */
void scenario_blame(int line)
{
    static _Atomic int last;
    const char *path = getenv("SCENARIO_LOG");
    int log = path && last != line ? open(path, O_WRONLY | O_APPEND) : -1;
    last = line;
    if (log >= 0) {
        dprintf(log, "{\"blame\":%d}\n", line);
        close(log);
    }
}

static size_t count_lines(const char *variable, const char *mark, const char *text)
{
    const char *path = getenv(variable);
    FILE *log = path ? fopen(path, "r") : NULL;
    if (!log)
        scenario_skip("it needs the judge's files");
    char *line = NULL;
    size_t capacity = 0, count = 0;
    while (getline(&line, &capacity, log) > 0)
        count += strstr(line, mark) && strstr(line, text);
    free(line);
    fclose(log);
    return count;
}

size_t scenario_findings(const char *text)
{
    return count_lines("SCENARIO_LOG", "\"severity\"", text);
}

size_t scenario_unchecked(const char *text)
{
    return count_lines("SCENARIO_LOG", "\"event\":\"unchecked\"", text);
}

size_t scenario_prints(const char *text)
{
    return count_lines("SCENARIO_OUTPUT", "", text);
}

void scenario_fail(const char *file, int line, const char *condition)
{
    fprintf(stderr, "%s:%d: expected %s\n", file, line, condition);
    _exit(EXIT_FAILURE);
}

void scenario_skip(const char *reason)
{
    fprintf(stderr, "skipped: %s\n", reason);
    _exit(EXIT_SKIPPED);
}

static void exec_variant(const struct run *run, const char *program)
{
    const struct scenario *scenario = run->scenario;
    char options[512];
    /* Most correct variants could be proven safe, and would then not try their twins. */
    snprintf(options, sizeof options, "json_path=%s:always_twins=1:level=%s%s%s", run->log, level_names[run->level],
             scenario->options ? ":" : "", scenario->options ? scenario->options : "");
    setenv("FOCAL_OPTIONS", options, 1);
    setenv("SCENARIO_LOG", run->log, 1);
    setenv("SCENARIO_OUTPUT", run->output, 1);
    const char *layers = scenario->layers ? scenario->layers : getenv("SCENARIO_LAYERS");
    setenv("OPENCL_LAYERS", layers ? layers : FOCAL_LAYER, 1);
    if (run->level >= FULL && access(BUILD_FOLDER "/libfocal_heap.so", R_OK) == 0)
        setenv("LD_PRELOAD", BUILD_FOLDER "/libfocal_heap.so", 1);
    if (scenario->driver) {
        setenv("OCL_ICD_VENDORS", BUILD_FOLDER "/tests/fake_driver/vendors", 1);
        setenv("FAKE_DRIVER", scenario->driver, 1);
    }
    int output = open(run->output, O_WRONLY | O_APPEND);
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    execl("/proc/self/exe", program, scenario->name, run->faulty ? "faulty" : "correct", NULL);
    _exit(EXIT_FAILURE);
}

/* Every line of the log, as an array. A line that is not JSON becomes null. */
static json_t *read_log(const struct run *run)
{
    json_t *records = json_array();
    FILE *log = fopen(run->log, "r");
    char *line = NULL;
    size_t capacity = 0;
    while (log && getline(&line, &capacity, log) > 0) {
        json_t *record = json_loads(line, 0, NULL);
        json_array_append_new(records, record ? record : json_null());
    }
    free(line);
    if (log)
        fclose(log);
    return records;
}

static bool field_is(const json_t *record, const char *key, const char *value)
{
    const char *field = json_string_value(json_object_get(record, key));
    return field && value && strcmp(field, value) == 0;
}

static bool is_finding_of(const json_t *record, const char *rule)
{
    return json_object_get(record, "severity") && field_is(record, "rule", rule);
}

static bool has_made_its_finding(const struct run *run)
{
    json_t *records = read_log(run);
    bool found = false;
    for (size_t i = 0; i < json_array_size(records); i++)
        found |= is_finding_of(json_array_get(records, i), run->scenario->rule);
    json_decref(records);
    return found;
}

static void run_variant(struct run *run, const char *program)
{
    fflush(stdout);
    pid_t child = fork();
    if (child == 0)
        exec_variant(run, program);
    bool ends_at_finding = run->faulty && run->scenario->dangerous;
    for (int waited = 0; waitpid(child, &run->status, WNOHANG) == 0; waited += POLL_MS) {
        if (waited > TIME_LIMIT_MS || (ends_at_finding && has_made_its_finding(run)))
            kill(child, SIGKILL);
        usleep(POLL_MS * 1000);
    }
}

static bool is_at_blamed_line(const json_t *finding, const json_t *records)
{
    const json_t *place = json_object_get(finding, "work_item") ? json_array_get(json_object_get(finding, "stack"), 0)
                                                                : json_object_get(finding, "location");
    const json_t *line = json_object_get(place, "line");
    for (size_t i = 0; i < json_array_size(records); i++) {
        if (line && json_equal(line, json_object_get(json_array_get(records, i), "blame")))
            return true;
    }
    return false;
}

static bool says_everything(const json_t *finding, const struct scenario *scenario)
{
    char *text = json_dumps(finding, 0);
    bool complete = text != NULL;
    for (size_t i = 0; complete && i < sizeof scenario->says / sizeof *scenario->says; i++)
        complete = !scenario->says[i] || strstr(text, scenario->says[i]);
    free(text);
    return complete;
}

static bool is_tolerated(const json_t *record, const struct run *run)
{
    const struct scenario *scenario = run->scenario;
    const char *rule = json_string_value(json_object_get(record, "rule"));
    if (!json_object_get(record, "severity"))
        return true;
    if (field_is(record, "severity", "note") &&
        (field_is(record, "rule", scenario->notes[0]) || field_is(record, "rule", scenario->notes[1])))
        return true;
    /* Few scenarios care for what their kernels compute. */
    if (strncmp(rule, "memory/result-", strlen("memory/result-")) == 0)
        return true;
    if (scenario->leaks && strncmp(rule, "leak/", strlen("leak/")) == 0)
        return true;
    return run->faulty && (field_is(record, "rule", scenario->also[0]) || field_is(record, "rule", scenario->also[1]));
}

static bool was_skipped(const struct run *run)
{
    return WIFEXITED(run->status) && WEXITSTATUS(run->status) == EXIT_SKIPPED;
}

/* Returns what is wrong, or NULL. */
static const char *judge_log(const struct run *run, const json_t *records)
{
    bool found = false;
    for (size_t i = 0; i < json_array_size(records); i++) {
        const json_t *record = json_array_get(records, i);
        if (!json_is_object(record))
            return "a line of the log is not JSON";
        if (!is_finding_of(record, run->scenario->rule)) {
            if (!is_tolerated(record, run))
                return "there is an unexpected finding";
        } else if (!run->faulty) {
            return "the correct variant was accused";
        } else if (!is_at_blamed_line(record, records)) {
            return "the finding is at another line";
        } else {
            found |= says_everything(record, run->scenario);
        }
    }
    return run->faulty && !found && !was_skipped(run) ? "the finding is missing, or lacks a piece of text" : NULL;
}

static void print_file(const char *path)
{
    FILE *file = fopen(path, "r");
    for (int byte; file && (byte = getc(file)) != EOF;)
        putchar(byte);
    if (file)
        fclose(file);
}

static enum verdict judge_variant(const struct scenario *scenario, bool faulty, enum level level, const char *program)
{
    struct run run = {scenario, faulty, level, "/tmp/focal-log-XXXXXX", "/tmp/focal-output-XXXXXX", 0};
    close(mkstemp(run.log));
    close(mkstemp(run.output));
    run_variant(&run, program);

    json_t *records = read_log(&run);
    const char *problem = judge_log(&run, records);
    json_decref(records);
    bool skipped = was_skipped(&run);
    if (run.status != 0 && !skipped && !(faulty && scenario->dangerous))
        problem = "the program did not exit with 0";
    if (skipped || problem)
        printf("%s %s (%s, level %s, wait status %d): %s\n", problem ? "FAIL" : "SKIP", scenario->name,
               faulty ? "faulty" : "correct", level_names[level], run.status, problem ? problem : "it cannot run here");
    if (skipped || problem)
        print_file(run.output);
    unlink(run.log);
    unlink(run.output);
    return problem ? FAILED : skipped ? SKIPPED : PASSED;
}

static enum verdict judge(const struct scenario *scenario, const char *program)
{
    enum level first_to_see = scenario->kernel ? KERNEL : scenario->full ? FULL : DEFAULT;
    enum level last = scenario->kernel ? KERNEL : FULL;
    enum verdict verdict = PASSED;
    for (enum level level = DEFAULT; level <= last; level++) {
        int variants = scenario->rule && level >= first_to_see ? 2 : 1;
        for (int faulty = 0; faulty < variants && verdict != FAILED; faulty++) {
            enum verdict next = judge_variant(scenario, faulty, level, program);
            verdict = next > verdict ? next : verdict;
        }
    }
    return verdict;
}

/* Weak, for programs that want the fixture but judge themselves. */
__attribute__((weak)) int main(int argc, char **argv)
{
    int counts[FAILED + 1] = {0};
    for (const struct scenario *scenario = scenarios; scenario; scenario = scenario->next) {
        if (argc > 1 && strcmp(argv[1], scenario->name) != 0)
            continue;
        if (argc > 2) {
            fixture_open();
            scenario->run(strcmp(argv[2], "faulty") == 0);
            fixture_close();
            return EXIT_SUCCESS;
        }
        counts[judge(scenario, argv[0])]++;
    }
    printf("%d passed, %d failed, %d skipped\n", counts[PASSED], counts[FAILED], counts[SKIPPED]);
    if (counts[FAILED])
        return EXIT_FAILURE;
    return counts[PASSED] ? EXIT_SUCCESS : counts[SKIPPED] ? EXIT_SKIPPED : EXIT_FAILURE;
}
