# Offering observations to a collector, and what it keeps of them.

"""
What to do with one observation. `slot` is where a reservoir's kept one goes, from 1, and otherwise
`nothing`. `probability` is that of being kept. The flags are those of `evenly/collect.h`.

With `before` or `window`, so many `earlier` observations are kept with it; [`collect!`](@ref) lists
them all, with the probabilities to estimate by.
"""
struct Decision
    keep::Bool
    slot::Union{Int,Nothing}
    probability::Float64
    weight::Float64
    log_density::Float64
    novel::Bool
    flood::Bool
    stuck::Bool
    drift::Bool
    forced::Bool
    earlier::Int
end

function Decision(raw::evenly_decision)
    flags = ntuple(i -> isodd(raw.flags >> (i - 1)), Val(5))
    earlier = max(raw.keep - 1, 0)
    slot = raw.slot < 0 ? nothing : from_one(raw.slot + earlier) # C gives the first one's
    return Decision(raw.keep != 0, slot, raw.probability, raw.weight, raw.log_density, flags...,
                    earlier)
end

is_one(X) = X isa AbstractVector || (X isa NamedTuple && !any(value -> value isa AbstractVector, X))
as_batch(x::AbstractVector) = reshape(x, :, 1)
as_batch(x::NamedTuple) = map(value -> [value], x)

"The library's decisions on one observation or on several."
decide!(collector, X; options...) = (is_one(X) ? decide_one! : decide_all!)(collector, X; options...)

function decide_one!(collector, x; label = nothing, reading...)
    labels = isnothing(label) ? nothing : [label]
    return decide_all!(collector, as_batch(x); labels, reading...)
end

function decide_all!(collector, X; labels = nothing, reading...)
    model = collector.model
    # The same notes would come with every batch.
    data = features_of(X, something(model, collector); quiet = true, reading...).data
    numbers = class_numbers(isnothing(model) ? Classes(collector) : model, labels, length(data))
    decisions = Vector{evenly_decision}(undef, length(data))
    lock(() -> evenly_collector_offer(collector.handle, data, numbers, decisions), collector.handle)
    return decisions
end

"""
    offer!(collector, x; label) -> Decision
    offer!(collector, X; labels) -> Vector{Decision}

Decides on the next observations, in order. After a failure none of them was offered. `x` is a
vector, or a named tuple of single values. With `before` or `window`, call [`collect!`](@ref).
"""
function offer!(collector::Collector, X; options...)
    collector.lookback > 0 &&
        @warn("with before or window, `keep` leaves out earlier observations; collect! lists them all",
              maxlog = 1)
    decisions = decide!(collector, X; options...)
    return is_one(X) ? Decision(only(decisions)) : map(Decision, decisions)
end

"""
    collect!(collector, X; labels) -> (; observations, ages, slots, probabilities, decisions)
    collect!(collector, x; label)

Offers the next observations, and lists all that are to be stored now, by their places in the stream.
With `before` or `window` some came in earlier batches, so hold on to the last `collector.lookback`
of those. An age is how many were offered after it: `recent[:, end .- ages]` picks them from any
matrix that ends with `X`. `slots` is `nothing` with a rate, and an estimate then weighs each by one
over its probability. `decisions` has a [`Decision`](@ref) for each observation of `X`.
"""
function collect!(collector::Collector, X; options...)
    return lock(collector.handle) do
        decisions = decide!(collector, X; options...)
        count, about = sum(raw -> Int(raw.keep), decisions; init = 0), info(collector)
        rows, slots, probabilities = zeros(Int64, count), zeros(Int64, count), zeros(count)
        evenly_collector_kept(collector.handle, decisions, length(decisions), count, rows, slots,
                              probabilities)
        (observations = rows .+ 1, ages = about.rows - 1 .- rows,
         slots = about.slots > 0 ? slots .+ 1 : nothing, probabilities,
         decisions = map(Decision, decisions))
    end
end

"""
    held(collector) -> (; observations, probabilities)

For each of a reservoir's slots in use: its observation's place in the stream, and the probability
that this one is held now.
"""
function held(collector::Collector)
    return lock(collector.handle) do
        (; kept, slots) = info(collector)
        rows, probabilities = zeros(Int64, min(kept, slots)), zeros(min(kept, slots))
        evenly_collector_read(collector.handle, length(rows), rows, probabilities)
        (observations = rows .+ 1, probabilities)
    end
end
