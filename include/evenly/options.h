/* Options by name, for hosts that take them from a user. Include evenly.h, not this file.
 *
 * One table holds each option's name, type, default, range and help. docs/options.md prints it. */
#ifndef EVENLY_OPTIONS_H
#define EVENLY_OPTIONS_H

#include "audit.h"
#include "base.h"
#include "collect.h"
#include "fit.h"
#include "model.h"
#include "risk.h"
#include "selection.h"
#include "tune.h"
#include "weighing.h"
#include "weights.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Beside each job stand the members of `evenly_job_options` that it takes. */
enum {
    EVENLY_JOB_FIT = 0,       /* fit, weights */
    EVENLY_JOB_CALIBRATE = 1, /* weights */
    EVENLY_JOB_SELECT = 2,    /* selection, fit, weights */
    EVENLY_JOB_COLLECT = 3,   /* collector, fit */
    EVENLY_JOB_TUNE = 4,      /* tune, fit */
    EVENLY_JOB_ASSESS = 5,    /* risk */
    EVENLY_JOB_LOAD = 6,      /* load */
    EVENLY_JOB_AUDIT = 7,     /* audit */
    EVENLY_JOB_WEIGH = 8      /* weighing, fit, weights */
};

/* A name is a field's, or its short form. A `-` may stand for `_`, and those in front are ignored,
 * so "--held-out" is "held_out". A value is a number, with a point in every locale, or a word. */
typedef struct evenly_setting {
    const char *name;
    const char *value;
} evenly_setting;

/* Where to put a job's options. Each struct may be NULL; otherwise set its `struct_size`. */
typedef struct evenly_job_options {
    uint32_t struct_size;
    int32_t job; /* EVENLY_JOB_* */
    /* NULL, or the model that will be calibrated. Unless a preset is named, its label rule is the
     * default. */
    const evenly_model *model;
    evenly_fit_options *fit;
    evenly_weight_options *weights;
    evenly_selection_options *selection;
    evenly_collector_options *collector;
    evenly_tune_options *tune;
    evenly_risk_options *risk;
    evenly_load_options *load;
    evenly_audit_options *audit;
    evenly_weighing_options *weighing;
} evenly_job_options;

/* Fills the structs with the job's defaults, or those of the setting "preset", and lays the other
 * `count` settings over them. "reduce" also takes "pca:K" and "umap:K", which set the dimensions.
 * "ess" has tau chosen for it, so it cannot come with "tau". An option that the chosen method has
 * no use for is refused. A message names an option as it was given. */
EVENLY_API evenly_status evenly_options_set(const evenly_setting *settings, int64_t count,
                                            const evenly_job_options *options, evenly_error *error);

enum {
    EVENLY_OPTION_INTEGER = 0,
    EVENLY_OPTION_REAL = 1,
    EVENLY_OPTION_CHOICE = 2, /* one of `words`, whose place there is the field's value */
    EVENLY_OPTION_SWITCH = 3  /* 0 or 1 */
};

/* What an option is about. Each is one bit, so that a host can keep a set of them. */
enum {
    EVENLY_TOPIC_PRESET = 1 << 0,
    EVENLY_TOPIC_DENSITY = 1 << 1,
    EVENLY_TOPIC_FOLDS = 1 << 2,
    EVENLY_TOPIC_WEIGHTS = 1 << 3,
    EVENLY_TOPIC_RUNNING = 1 << 4,
    EVENLY_TOPIC_SELECTING = 1 << 5,
    EVENLY_TOPIC_COLLECTING = 1 << 6,
    EVENLY_TOPIC_TUNING = 1 << 7,
    EVENLY_TOPIC_RISK = 1 << 8,
    EVENLY_TOPIC_HOST = 1 << 9, /* the host sets it, and does not offer it to users */
    EVENLY_TOPIC_AUDITING = 1 << 10,
    EVENLY_TOPIC_WEIGHING = 1 << 11 /* which method weighs the rows */
};

/* The pointers are to static text. */
typedef struct evenly_option_info {
    uint32_t struct_size;
    int32_t type;           /* EVENLY_OPTION_* */
    const char *name;       /* of its field */
    const char *short_name; /* the same, unless it has a shorter one */
    const char *help;
    const char *words; /* that it takes, as "a|b|c", besides any numbers; NULL if none */
    int64_t topic;     /* one EVENLY_TOPIC_* */
    char range[96];    /* in words, such as "a whole number from 1 to 128" */
    char initial[32];  /* its default in this job: a value, or "by method" */
} evenly_option_info;

/* How many options a job has; 0 if there is no such job. */
EVENLY_API int32_t evenly_option_count(int32_t job);
EVENLY_API evenly_status evenly_option_describe(int32_t job, int32_t number,
                                                evenly_option_info *info, evenly_error *error);

#ifdef __cplusplus
}
#endif
#endif
