# Choosing weights on validation data, in bounded steps.

"""
    Tune(X, y, V, validation_y; groups, regression = false, preset = :default, options...)

Starts a search for the weights that most help a linear probe, trained on `X` and judged on `V`.
`y` holds labels or, with `regression`, numbers. With `groups`, one for each column of `V`, the
worst group counts. The options are the fields of `evenly_tune_options` and `evenly_fit_options`.
"""
struct Tune
    handle::Handle{evenly_tune}
    count::Int
    threads::Int
end

function Tune(X::AbstractMatrix, y::AbstractVector, V::AbstractMatrix, validation_y::AbstractVector;
              groups = nothing, regression::Bool = false, preset = :default,
              threads::Integer = default_threads(), options...)
    tuning, fitting = defaults(evenly_tune_options, evenly_tune_options_init), fit_options(preset)
    configure!(pairs((; threads, options...)), tuning, fitting)
    names = regression ? nothing : class_names(y)
    function fields(data, outcomes)
        regression && return data, nothing, copy(doubles("targets", outcomes, length(data)))
        return data, class_numbers(outcomes, names, length(data)), nothing
    end
    borrowed = (fields(Observations(X), y)..., fields(Observations(V, size(X, 1)), validation_y)...,
                class_numbers(groups, class_names(groups), size(V, 2)))
    GC.@preserve borrowed begin
        data = evenly_tune_data(sizeof(evenly_tune_data), 0, map(address, borrowed)...)
        memory = bytes_for(evenly_tune_size, data, fitting, tuning)
        handle = Handle{evenly_tune}(memory, evenly_tune_init, data, fitting, tuning; borrowed)
    end
    return Tune(handle, size(X, 2), threads)
end

address(::Nothing) = C_NULL
address(values::Vector) = pointer(values)
address(data::Observations) = Base.unsafe_convert(Ptr{evenly_matrix}, data)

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
function tune(data::AbstractArray...; progress = identity, options...)
    return weigh(finish!(Tune(data...; options...); progress))
end
