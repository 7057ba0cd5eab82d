/* evenly: make training data even. This is the whole C ABI; include this file alone.
 *
 * These rules hold for every call.
 *
 * Arguments come in one order: handle, inputs, options, parallel, memory, outputs, error. Options
 * may be NULL for the defaults, `parallel` NULL for the calling thread alone, and `error` NULL to
 * skip the message. Other pointers may be NULL only where it says so.
 *
 * Memory is the caller's. `X_size` gives the bytes that `X` (or `X_init`) needs, at any alignment.
 * A handle points into its memory: keep that in place while the handle is in use, then just free
 * it. `scratch` is free again when the call returns.
 *
 * Structs that start with `struct_size` gain fields at the end. Fill options with their `_init`
 * function. In a result, set `struct_size` and zero the rest: `T result = {sizeof result};`
 *
 * Threads may share anything passed as const. A handle that is not const, and scratch, serve one
 * call at a time.
 *
 * Any call may return EVENLY_BAD_ARGUMENT; one that takes memory, EVENLY_SHORT_BUFFER; one that
 * takes sizes, EVENLY_TOO_LARGE; one that takes a struct, EVENLY_NEWER_VERSION. Each call lists its
 * other statuses. After a failure the outputs are unspecified.
 *
 * Rows, columns and classes count from 0. Logarithms are natural.
 */
#ifndef EVENLY_EVENLY_H
#define EVENLY_EVENLY_H

#include "audit.h"      /* find the rows that a model fails on */
#include "base.h"       /* statuses, matrices, progress, threads */
#include "collect.h"    /* keep or drop rows of a stream */
#include "comparison.h" /* estimate gamma from a second set of rows */
#include "fit.h"        /* fit a model */
#include "model.h"      /* load, save, score, weigh, sample */
#include "names.h"      /* labels and column names */
#include "options.h"    /* options by name */
#include "risk.h"       /* bound the risk on diverse test distributions */
#include "select.h"     /* choose rows by weight */
#include "selection.h"  /* choose rows to keep */
#include "table.h"      /* categories, times and gaps; Arrow */
#include "tune.h"       /* choose a configuration on validation data */
#include "weighing.h"   /* training weights, by any method */
#include "weights.h"    /* weights from log-densities */

#endif
