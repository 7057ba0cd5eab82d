# Fitting a model, in bounded steps.

"""
    Fit(X; labels, feature_names, preset = :default, options...)

Starts a fit, for [`step!`](@ref) or [`finish!`](@ref) to run. `X` is not copied: leave it unchanged
until the last step. The options are the fields of `evenly_fit_options` and `evenly_weight_options`,
such as `reducer = :pca, dimensions = 8, tau = 0.5`. `threads` defaults to Julia's own number.

    Fit(model, X; labels, preset = :default, threads, options...)

Starts a fit that keeps the density of `model`, and only calibrates its weights on `X`.
"""
struct Fit
    handle::Handle{evenly_fit}
    count::Int
    classes::Int
    threads::Int
end

const MAX_THREADS = 256
default_threads() = min(Threads.nthreads(), MAX_THREADS)

function Fit(X::AbstractMatrix; labels = nothing, feature_names = nothing, preset = :default,
             fitting = fit_options(preset), threads::Integer = default_threads(), options...)
    weighing = weight_options(preset)
    configure!(options, fitting, weighing)
    data, classes = Observations(X), class_names(labels)
    numbers = class_numbers(labels, classes, length(data))
    names = (Names("feature_names", feature_names, size(X, 1)),
             Names("classes", classes, length(classes)))
    fitting.threads, fitting.classes = threads, length(classes)
    fitting.column_names, fitting.class_names = map(pointer, names)
    GC.@preserve names begin
        memory = bytes_for(evenly_fit_size, data, numbers, fitting)
        handle = Handle{evenly_fit}(memory, evenly_fit_init, data, numbers, fitting, weighing;
                                    borrowed = (data, numbers))
    end
    return Fit(handle, length(data), length(classes), threads)
end

function Fit(model::Model, X::AbstractMatrix; labels = nothing, preset = :default,
             threads::Integer = default_threads(), options...)
    weighing = configure!(options, weight_options(preset))
    data, numbers = Observations(X, model.features), class_numbers(model, labels, size(X, 2))
    memory = bytes_for(evenly_calibrate_size, model.handle, length(data), threads)
    handle = Handle{evenly_fit}(memory, evenly_calibrate_init, model.handle, data, numbers,
                                weighing, threads; borrowed = (model, data, numbers))
    return Fit(handle, length(data), model.classes, threads)
end

Base.show(io::IO, fit::Fit) = print(io, "Evenly.Fit($(fit.count) observations)")

stepper(::Fit) = evenly_fit_step

function stepped!(job, parallel)
    return lock(() -> output(evenly_progress, stepper(job), job.handle, parallel), job.handle)
end

"""
    step!(job) -> (; done, stage, epoch, fraction, ...)

Does a bounded piece of the work of a `Fit`, a `Tune` or a `Collector`.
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
    return Symbol[decode(:role, code) for code in codes]
end

"A sentence for each warning that the fit raised."
function warnings(fit::Fit)
    sentence(flag) = ccall((:evenly_fit_warning_text, library), Cstring, (Ptr{evenly_fit}, UInt32),
                           fit.handle, flag_bit(:warnings, flag))
    return lock(fit.handle) do
        texts = sentence.(info(fit).warnings)
        String[from_one(unsafe_string(text)) for text in texts if text != C_NULL]
    end
end

function finished(inputs...; progress = identity, options...)
    fit = finish!(Fit(inputs...; options...); progress)
    foreach(sentence -> @warn(sentence), warnings(fit))
    return fit
end

"""
    fit(X; labels, progress, options...) -> Model

Fits a model, and logs its warnings. The options are those of [`Fit`](@ref).
"""
fit(X::AbstractMatrix; options...) = Model(finished(X; options...))

"""
    calibrate(model, X; labels, progress, options...) -> Model

A model with the same density, and with its weights calibrated on `X`.
"""
calibrate(model::Model, X::AbstractMatrix; options...) = Model(finished(model, X; options...))

"""
    weigh(X; labels, progress, options...) -> Weights

Fits a model, and gives each observation a weight. The weights have mean 1.
"""
weigh(X::AbstractMatrix; options...) = weigh(finished(X; options...))

"""
    select(X, keep; labels, seed = 0, progress, options...) -> Selection

Fits a model that suits selection, and keeps exactly `keep` observations, favouring the rare.
"""
function select(X::AbstractMatrix, keep::Integer; labels = nothing, seed::Integer = 0,
                preset = :default, options...)
    count = size(X, 2)
    0 <= keep <= count || throw(ArgumentError("cannot keep $keep of $count observations"))
    is_weighing((name, _)) = hasfield(evenly_weight_options, name)
    fitting = preset === :default ? defaults(evenly_fit_options, evenly_select_fit_options_init) :
              fit_options(preset)
    model = fit(X; labels, seed, preset, fitting, Iterators.filter(!is_weighing, options)...)
    threads = get(options, :threads, default_threads())
    weighing = Iterators.filter(is_weighing, options)
    return select(model, X, keep; labels, seed, preset, threads, weighing...)
end
