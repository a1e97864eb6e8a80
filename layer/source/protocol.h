/* What the layer asks of the front end, and what it gets back, as records of base/wire.h. A star means any number.
 *
 * request   job(enum job, options, address bits)
 *           macro(name, enum macro_state, value)*        what the driver has said so far
 *   facts:  source(text)  header(name, text)*            or else unit(...)
 *   twin:   unit(...)  twin(kernel, struct twin_wishes)
 *
 * reply     question(name, whether its value matters)*   macros that the result assumes to be undefined
 *           failure(reason)                              instead of facts or a twin
 *           unrepeatable()                               if the reply must not be cached
 *           end()
 *   facts:  input(path, whether it exists, hash)*        the files that the result depends on
 *           unit(...)                                    the preprocessed source, for a later request for a twin
 *           facts(type(...)*  kernel(...)*  feature(...)*  diagnostic(...)*)
 *   twin:   twin(the bytes that twin_contract.h describes) */
#pragma once

#define FRONTEND_NAME "focal-frontend"

/* With this argument the front end reads a request from its standard input, and replies on its standard output. */
#define FRONTEND_SERVE "--serve"

enum job { JOB_FACTS, JOB_TWIN };

enum macro_state {
    MACRO_UNDEFINED,
    MACRO_DEFINED, /* its value was not asked for */
    MACRO_SIGNED,
    MACRO_UNSIGNED,
};

enum { FRONTEND_MOST_MEGABYTES = 2048, FRONTEND_MOST_REPLY_MEGABYTES = 256 };
