# Keeping the rare observations of a stream, in fixed memory.

"""
    Collector(model; options...)
    Collector(features; classes = 0, preset = :default, options...)

Decides which observations of a stream to keep; you store them. Give a `rate`, or the `keep` slots
of a reservoir. The options are the fields of `evenly_collector_options`.

Without a model it fits its own whenever you call [`finish!`](@ref) or [`step!`](@ref), and also
takes the fields of `evenly_fit_options`. Labels are then class numbers, from 0 to `classes - 1`.
"""
struct Collector
    handle::Handle{evenly_collector}
    model::Union{Model,Nothing}
    features::Int
    threads::Int
end

function Collector(memory::Vector{UInt8}, model, threads, init, arguments...)
    handle = Handle{evenly_collector}(memory, init, arguments...; borrowed = model)
    features = output(evenly_collector_info, evenly_collector_describe, handle).columns
    return Collector(handle, model, features, threads)
end

collector_options() = defaults(evenly_collector_options, evenly_collector_options_init)

function Collector(model::Model; options...)
    inputs = (model.handle, configure!(options, collector_options()))
    return Collector(bytes_for(evenly_collector_size, inputs...), model, 1, evenly_collector_init,
                     inputs...)
end

function Collector(features::Integer; preset = :default, options...)
    fitting = fit_options(preset)
    inputs = (features, configure!(options, collector_options(), fitting), fitting)
    memory = bytes_for(evenly_collector_cold_size, inputs...)
    return Collector(memory, nothing, fitting.threads, evenly_collector_cold_init, inputs...)
end

"""
    load_collector(source, model)
    load_collector(source)

Goes on from a saved state, with the model that it was saved with, or from a cold start's.
"""
function load_collector(source::Source, model::Model)
    bytes = bytes_of(source)
    inputs = (model.handle, bytes, length(bytes))
    return Collector(bytes_for(evenly_collector_load_size, inputs...), model, 1,
                     evenly_collector_load, inputs...)
end

function load_collector(source::Source)
    bytes = bytes_of(source)
    memory = bytes_for(evenly_collector_cold_load_size, bytes, length(bytes))
    return Collector(memory, nothing, 1, evenly_collector_cold_load, bytes, length(bytes))
end

function save(collector::Collector)
    return lock(collector.handle) do
        bytes = bytes_for(evenly_collector_save_size, collector.handle)
        evenly_collector_save(collector.handle, bytes, length(bytes))
        bytes
    end
end

function Base.show(io::IO, collector::Collector)
    return print(io, "Evenly.Collector($(collector.features) features)")
end

stepper(::Collector) = evenly_collector_step

Model(collector::Collector) = model_in(collector.handle, evenly_collector_model)

function info(collector::Collector)
    return lock(() -> output(evenly_collector_info, evenly_collector_describe, collector.handle),
                collector.handle)
end

"""
What to do with one observation. `slot` is where a reservoir's kept one goes, from 1, and otherwise
`nothing`. `probability` is that of being kept. The flags are those of `evenly/collect.h`.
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
end

function Decision(raw::evenly_decision)
    flags = ntuple(i -> isodd(raw.flags >> (i - 1)), Val(4))
    return Decision(raw.keep != 0, from_one(raw.slot), raw.probability, raw.weight, raw.log_density,
                    flags...)
end

"""
    offer!(collector, x; label) -> Decision
    offer!(collector, X; labels) -> Vector{Decision}

Decides on the next observations, in order. After a failure none of them was offered.
"""
function offer!(collector::Collector, X::AbstractMatrix; labels = nothing)
    data, model = Observations(X, collector.features), collector.model
    count = length(data)
    numbers = isnothing(model) ? class_numbers(labels, nothing, count) :
              class_numbers(model, labels, count)
    decisions = Vector{evenly_decision}(undef, count)
    lock(() -> evenly_collector_offer(collector.handle, data, numbers, decisions), collector.handle)
    return map(Decision, decisions)
end

function offer!(collector::Collector, x::AbstractVector; label = nothing)
    return only(offer!(collector, reshape(x, :, 1); labels = isnothing(label) ? nothing : [label]))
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
