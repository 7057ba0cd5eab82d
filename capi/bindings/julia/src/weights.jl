# Weights and selections, from a model or from densities got anywhere.

"A vector of weights. Its `summary` has `tau`, `ess_fraction`, `class_shares`, `warnings` and more."
struct Weights <: AbstractVector{Float64}
    values::Vector{Float64}
    summary::NamedTuple
end

"""
A vector of the observations to keep. Its `probabilities` give every observation's chance of being
kept, and are empty under the method `:cover`. Its `summary` describes the weights, unless those were
given; from `select` it also has the method and the coverage.
"""
struct Selection <: AbstractVector{Int}
    values::Vector{Int}
    probabilities::Vector{Float64}
    summary::Union{NamedTuple,Nothing}
end

Base.size(vector::Union{Weights,Selection}) = size(vector.values)
Base.getindex(vector::Union{Weights,Selection}, i::Int) = vector.values[i]
Base.IndexStyle(::Type{<:Union{Weights,Selection}}) = IndexLinear()

"The summary that `call` writes to its last argument."
function summarised(classes, call, arguments...)
    summary, class_shares = blank(evenly_weight_summary), zeros(classes)
    summary.class_capacity, summary.class_shares = classes, pointer(class_shares)
    GC.@preserve class_shares call(arguments..., summary)
    return (; described(summary)..., class_shares)
end

function weighed!(values::Vector{Float64}, model::Model, X; labels = nothing, options...)
    data, options = observations(model, X, options)
    check_length("X", data, length(values))
    numbers = class_numbers(model, labels, length(values))
    return working(model; options...) do work...
        summarised(model.classes, evenly_model_weigh, model.handle, data, numbers, work..., values)
    end
end

"""
    weigh(model, X; labels, feature_names, threads = 1, scratch) -> Weights
    weigh!(out, model, X; ...)

Weights by the model's stored calibration; they are not rescaled to this batch.
"""
function weigh(model::Model, X; options...)
    values = zeros(observation_count(X))
    return Weights(values, weighed!(values, model, X; options...))
end

function weigh!(out::AbstractVector, model::Model, X; options...)
    return filled!(values -> weighed!(values, model, X; options...), Float64, out, observation_count(X))
end

"The first four arguments of `evenly_weigh` and `evenly_select`."
function densities(log_density, labels)
    classes, numbers = find_classes(labels, length(log_density))
    return doubles(log_density), numbers, length(log_density), classes.count
end

"""
    weigh_by_density(log_density; labels, preset = :default, options...) -> Weights

Weights of mean 1. With labels pass `log p(x|y)`; under the ratio rule, `log p(x|y) - log p(x)`.
The options are `tau`, `ess_fraction`, `cap_quantile`, `junk_fraction` and `label_rule`.
"""
function weigh_by_density(log_density::Numbers; labels = nothing, options...)
    chosen = job_options(:calibrate, options).weights
    inputs = (_, _, count, classes) = densities(log_density, labels)
    memory, values = bytes_for(evenly_weigh_size, count, classes), zeros(count)
    return Weights(values, summarised(classes, evenly_weigh, inputs..., chosen, memory,
                                      length(memory), values))
end

"Room for `keep` observations. The library refuses one outside `0:count` before it writes."
room_for(keep, count) = zeros(Int64, clamp(keep, 0, count))

"""
    heaviest(weights, listed; log_density)

The heaviest observations, heaviest first. Equal weights go by lowest `log_density`.
"""
function heaviest(weights::Numbers, listed::Integer; log_density = nothing)
    count = length(weights)
    rows = room_for(listed, count)
    evenly_heaviest(doubles(weights), doubles("log_density", log_density, count), count, listed,
                    rows)
    return rows .+ 1
end

"""
    select_by_density(log_density, keep; labels, seed = 0, reducer = :none, options...) -> Selection

Exactly `keep` observations. `reducer` is the one under the densities, and sets the defaults of the
options, which are those of [`weigh_by_density`](@ref).
"""
function select_by_density(log_density::Numbers, keep::Integer; labels = nothing, seed::Integer = 0,
                           reducer = :none, options...)
    chosen, bold = job_options(:calibrate, options).weights, blank(evenly_weight_options)
    evenly_select_options_init(encode(REDUCE, "reducer", reducer), sizeof(bold), bold)
    settled = any(in(keys(options)), (:tau, :ess, :ess_fraction))
    settled || get(options, :preset, :default) !== :default || (chosen.tau = bold.tau)
    inputs = (_, _, count, classes) = densities(log_density, labels)
    memory = bytes_for(evenly_select_size, count, classes)
    rows, probabilities = room_for(keep, count), zeros(count)
    summary = summarised(classes, evenly_select, inputs..., keep, seed, chosen, memory,
                         length(memory), rows, probabilities)
    return Selection(rows .+ 1, probabilities, summary)
end

"""
    select_by_weight(weights, keep; seed = 0) -> Selection

Exactly `keep` observations, each with a probability in proportion to its weight, up to 1.
"""
function select_by_weight(weights::Numbers, keep::Integer; seed::Integer = 0)
    count = length(weights)
    memory = bytes_for(evenly_select_weighted_size, count)
    rows, probabilities = room_for(keep, count), zeros(count)
    evenly_select_weighted(doubles(weights), count, keep, seed, memory, length(memory), rows,
                           probabilities)
    return Selection(rows .+ 1, probabilities, nothing)
end

"`Sampler(weights)` draws observations with replacement, in constant time. See [`draw`](@ref)."
struct Sampler
    handle::Handle{evenly_sampler}

    function Sampler(weights::Numbers)
        memory = bytes_for(evenly_sampler_size, length(weights))
        return new(Handle{evenly_sampler}(memory, evenly_sampler_init, doubles(weights),
                                          length(weights)))
    end
end

Base.show(io::IO, ::Sampler) = print(io, "Evenly.Sampler")

"""
    draw(sampler, count; seed = 0, first = 1)
    draw!(out, sampler; ...)

A stretch of the seed's endless sequence of observations. Workers and epochs can each take one.
"""
draw(sampler::Sampler, count::Integer; options...) = draw!(zeros(Int, count), sampler; options...)

function draw!(out::AbstractVector, sampler::Sampler; seed::Integer = 0, first::Integer = 1)
    first >= 1 || throw(ArgumentError("first is $first; draws count from 1"))
    return filled!(Int64, out, length(out)) do rows
        evenly_sampler_draw(sampler.handle, first - 1, length(rows), seed, rows)
        rows .+= 1
    end
end
