/* The steps of both jobs. */
#include "reply.h"

#include "facts/facts.h"
#include "facts/features.h"
#include "parse/questions.h"
#include "rewrite/twin.h"

static const char *get_text(struct text *reply, struct unit *unit)
{
    struct wire saved = unit->request->unit;
    return wire_size(saved) ? read_unit(saved, unit) : preprocess(unit, reply);
}

static const char *reply_with_facts(struct text *reply, struct unit *unit)
{
    const char *failure = get_text(reply, unit);
    if (failure)
        return failure;
    write_unit(reply, unit);
    failure = parse(unit);
    size_t record = wire_open(reply, "facts");
    if (!failure) {
        write_kernels(reply, unit);
        write_features(reply, unit);
    }
    if (unit->tree)
        write_diagnostics(reply, unit);
    wire_close(reply, record);
    return failure;
}

static const char *reply_with_twin(struct text *reply, struct unit *unit)
{
    struct text twin = {0};
    ask_about_language();
    const char *failure = get_text(reply, unit);
    if (!failure)
        failure = parse(unit);
    if (!failure)
        failure = write_twin(&twin, unit);
    if (failure)
        return failure;
    size_t record = wire_open(reply, "twin");
    wire_put_bytes(reply, twin.bytes, twin.length);
    wire_close(reply, record);
    return NULL;
}

struct text reply_to(const struct request *request)
{
    struct text reply = {0};
    struct unit unit = {.request = request};
    const char *failure = request->job == JOB_FACTS ? reply_with_facts(&reply, &unit) : reply_with_twin(&reply, &unit);
    write_questions(&reply, request);
    if (failure) {
        size_t record = wire_open(&reply, "failure");
        wire_put_string(&reply, failure);
        wire_close(&reply, record);
    }
    if (unit.is_unrepeatable || (failure && !unit.tree))
        wire_close(&reply, wire_open(&reply, "unrepeatable"));
    wire_close(&reply, wire_open(&reply, "end"));
    return reply;
}
