# Fitting a model, in bounded steps.

"""
    Fit(X; labels, feature_names, preset = :default, options...)

Starts a fit, for [`step!`](@ref) or [`finish!`](@ref) to run. `X` is not copied: leave it unchanged
until the last step. `options(:fit)` lists the options, such as
`reduce = "pca:8", tau = 0.5`. `threads` defaults to Julia's own number. It also takes the
keywords of a [`Table`](@ref).

    Fit(model, X; labels, preset = :default, threads, options...)

Starts a fit that keeps the density of `model`, and only calibrates its weights on `X`. It
keeps the label rule too, unless `label_rule` or `preset` is given.
"""
struct Fit
    handle::Handle{evenly_fit}
    count::Int
    classes::Int
    threads::Int
end

default_threads() = min(Threads.nthreads(), MAX_THREADS)

"Points the fit options to the names, which are valid while the result is kept alive."
function name!(fitting::evenly_fit_options, feature_names, classes::Classes)
    names = (Names(feature_names), Names(classes.names))
    fitting.classes = classes.count
    fitting.column_names, fitting.class_names = map(pointer, names)
    return names
end

function Fit(X; labels = nothing, threads::Integer = default_threads(), options...)
    reading, options = split_reading(options)
    job = job_options(:fit, (; threads, options...))
    features = features_of(X; reading...)
    data = features.data
    classes, numbers = find_classes(labels, length(data))
    warn_of_targets(labels)
    names = name!(job.fit, features.names, classes)
    GC.@preserve names begin
        memory = bytes_for(evenly_fit_size, data, numbers, job.fit)
        handle = Handle{evenly_fit}(memory, evenly_fit_init, data, numbers, job.fit, job.weights;
                                    borrowed = data)
    end
    return Fit(handle, length(data), classes.count, threads)
end

function Fit(model::Model, X; labels = nothing, threads::Integer = default_threads(), options...)
    data, options = observations(model, X, options)
    weighing = job_options(:calibrate, options; model = model.handle).weights
    numbers = class_numbers(model, labels, length(data))
    memory = bytes_for(evenly_calibrate_size, model.handle, length(data), threads)
    handle = Handle{evenly_fit}(memory, evenly_calibrate_init, model.handle, data, numbers,
                                weighing, threads; borrowed = (model, data))
    return Fit(handle, length(data), model.classes, threads)
end

Base.show(io::IO, fit::Fit) = print(io, "Evenly.Fit($(fit.count) observations)")

stepper(::Fit) = evenly_fit_step

function stepped!(job, parallel)
    return lock(() -> output(evenly_progress, stepper(job), job.handle, parallel), job.handle)
end

"""
    step!(job) -> (; done, stage, epoch, fraction, ...)

Does a bounded piece of the work of a `Fit`, a `Weighing`, a `Selector`, a `Tune`, an `Auditor` or
a `Collector`.
"""
step!(job) = with_threads(parallel -> stepped!(job, parallel), job.threads)

"""
    finish!(job; progress)

Runs the steps that are left, and calls `progress` with what each returns. Ctrl-C stops it between
steps, and calling it again goes on from there.
"""
function finish!(job; progress = identity)
    with_threads(job.threads) do parallel
        while true
            now = stepped!(job, parallel)
            progress(now)
            now.done && break
        end
    end
    return job
end

Model(fit::Fit) = model_in(fit.handle, evenly_fit_model)

info(fit::Fit) = lock(() -> output(evenly_fit_summary, evenly_fit_describe, fit.handle), fit.handle)

"""
    weigh(fit; out_of_fold = false) -> Weights

For the fitted observations. Out of fold, which needs `folds`, none of them was trained on.
"""
function weigh(fit::Fit; out_of_fold::Bool = false)
    values = zeros(fit.count)
    return lock(fit.handle) do
        Weights(values, summarised(fit.classes, evenly_fit_weights, fit.handle, out_of_fold,
                                   nothing, values))
    end
end

"""
    score(fit; out_of_fold = false)

The fitted observations' log-densities.
"""
function score(fit::Fit; out_of_fold::Bool = false)
    values = zeros(fit.count)
    lock(() -> evenly_fit_weights(fit.handle, out_of_fold, values, nothing, nothing), fit.handle)
    return values
end

"What the fit did with each observation: `:training`, `:held_out`, `:outlier` or `:unused`."
function roles(fit::Fit)
    codes = zeros(UInt8, fit.count)
    lock(() -> evenly_fit_row_roles(fit.handle, codes), fit.handle)
    return Symbol[decode(ROW, code) for code in codes]
end

"A sentence for each warning that the fit raised."
warnings(fit::Fit) = lock(() -> sentences(fit.handle, info(fit).warnings), fit.handle)

"In the words of `fit`, where it has any."
function sentences(fit, flags)
    texts = [evenly_fit_warning_text(fit, WARN.members[flag]) for flag in flags]
    return String[text == C_NULL ? explain(flag) : from_one(unsafe_string(text))
                  for (flag, text) in zip(flags, texts)]
end

"Routine events, such as training on a sample, are listed by `warnings` but not logged."
function log_warnings(job)
    routine = map(from_one ∘ explain, decode(WARN, ROUTINE_WARNINGS))
    for sentence in warnings(job)
        any(start -> startswith(sentence, start), routine) || @warn(sentence)
    end
end

"Runs a job of that type, and logs its warnings."
function finished(Job, inputs...; progress = identity, options...)
    job = finish!(Job(inputs...; options...); progress)
    log_warnings(job)
    return job
end

"""
    fit(X; labels, progress, options...) -> Model

Fits a model, and logs its warnings. The options are those of [`Fit`](@ref).
"""
fit(X; options...) = Model(finished(Fit, X; options...))

"""
    calibrate(model, X; labels, progress, options...) -> Model

A model with the same density, and with its weights calibrated on `X`.
"""
calibrate(model::Model, X; options...) = Model(finished(Fit, model, X; options...))
