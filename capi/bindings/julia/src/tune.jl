# Choosing weights on validation data, in bounded steps.

"""
    Tune(X, y, V, validation_y; groups, regression = false, preset = :default, options...)

Starts a search for the weights that most help a linear probe, trained on `X` and judged on `V`.
`y` holds labels or, with `regression`, numbers. With `groups`, one for each column of `V`, the
worst group counts; `infer_groups = true` infers them. The method `:shortcut` is tried too.
`options(:tune)` lists the options. It also takes the keywords of a
[`Table`](@ref).
"""
struct Tune
    handle::Handle{evenly_tune}
    count::Int
    threads::Int
end

function Tune(X, y::AbstractVector, V, validation_y::AbstractVector; groups = nothing,
              regression::Union{Bool,Nothing} = nothing, threads::Integer = default_threads(),
              options...)
    unsaid, regression = isnothing(regression), something(regression, false)
    reading, options = split_reading(options)
    job = job_options(:tune, (; threads, options...))
    features = features_of(X; reading...)
    rows, held = features.data, more_features(V, features, X, reading).data
    classes, numbers = find_classes(regression ? nothing : y, length(rows))
    unsaid && warn_of_targets(y)
    targets(data, values) = regression ? copy(doubles("targets", values, length(data))) : nothing
    held_numbers = class_numbers(classes, regression ? nothing : validation_y, length(held))
    borrowed = (rows, numbers, targets(rows, y), held, held_numbers, targets(held, validation_y),
                last(find_classes(groups, length(held))))
    GC.@preserve borrowed begin
        data = evenly_tune_data(sizeof(evenly_tune_data), 0, map(address, borrowed)...)
        memory = bytes_for(evenly_tune_size, data, job.fit, job.tune)
        handle = Handle{evenly_tune}(memory, evenly_tune_init, data, job.fit, job.tune; borrowed)
    end
    return Tune(handle, length(rows), threads)
end

Base.show(io::IO, search::Tune) = print(io, "Evenly.Tune($(search.count) observations)")

stepper(::Tune) = evenly_tune_step

"The `candidates` that a search tried, its `winner`'s place among them, and whether that `helps`."
function info(search::Tune)
    return lock(search.handle) do
        summary = output(evenly_tune_summary, evenly_tune_describe, search.handle)
        candidates = describe_each(evenly_tune_candidate, evenly_tune_describe_candidate,
                                   search.handle, summary.candidates)
        (; summary..., candidates)
    end
end

"The winner's weights, whose `summary` is `info(search)`."
function weigh(search::Tune)
    values = zeros(search.count)
    lock(() -> evenly_tune_weights(search.handle, values), search.handle)
    return Weights(values, info(search))
end

"""
    tune(X, y, V, validation_y; progress, options...) -> Weights

Runs a [`Tune`](@ref), and gives the winner's weights.
"""
function tune(data...; progress = identity, options...)
    weights = weigh(finish!(Tune(data...; options...); progress))
    if get(options, :infer_groups, false) == true && weights.summary.criterion == :balanced
        @warn("No groups were inferred, so the class-balanced risk decided. That takes classes, a " *
              "shortcut in the training set, and enough validation observations that look like " *
              "another class.")
    end
    return weights
end
