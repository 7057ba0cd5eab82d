# Keeping the rare observations of a stream, in fixed memory.

"""
    Collector(model; options...)
    Collector(features; classes = 0, preset = :default, options...)
    Collector(table; classes = 0, preset = :default, options...)

Decides which observations of a stream to keep; you store them. Give a `rate`, or the `keep` slots
of a reservoir. `options(:collect)` lists the options.

Without a model it fits its own whenever you call [`finish!`](@ref) or [`step!`](@ref), and also
takes the options of a fit. Labels are then class numbers, from 0 to `classes - 1`. Give it the
number of features, or a table whose features' names, kinds and missing values it is to copy, with
the keywords of a [`Table`](@ref). That table's observations are not offered.
"""
struct Collector
    handle::Handle{evenly_collector}
    model::Union{Model,Nothing}
    features::Int
    has_kinds::Bool
    threads::Int
end

function Collector(memory::Vector{UInt8}, model, threads, init, arguments...)
    handle = Handle{evenly_collector}(memory, init, arguments...; borrowed = model)
    about = output(evenly_collector_info, evenly_collector_describe, handle)
    return Collector(handle, model, about.columns, about.has_kinds, threads)
end

function Collector(model::Model; options...)
    for name in filter(!in(fieldnames(evenly_collector_options)), keys(options))
        throw(ArgumentError("there is no option $name for a collector that has a model"))
    end
    inputs = (model.handle, job_options(:collect, options).collector)
    return Collector(bytes_for(evenly_collector_size, inputs...), model, 1, evenly_collector_init,
                     inputs...)
end

Collector(features::Integer; options...) = cold_collector(features, nothing, options)

function Collector(X; options...)
    reading, options = split_reading(options)
    table = likeness(features_of(X; reading...))
    return cold_collector(table.view.columns, table.handle, options)
end

function cold_collector(features, table, options)
    job = job_options(:collect, options)
    inputs = (features, job.collector, job.fit)
    GC.@preserve table begin
        job.fit.table = address(table)
        memory = bytes_for(evenly_collector_cold_size, inputs...)
        return Collector(memory, nothing, job.fit.threads, evenly_collector_cold_init, inputs...)
    end
end

wanted(collector::Collector) = collector.features
# Only a table can be matched to the names that a cold start holds.
needs_table(collector::Collector, named) = collector.has_kinds || named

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

Decides on the next observations, in order. After a failure none of them was offered. `x` is a
vector, or a named tuple of single values.
"""
function offer!(collector::Collector, X; labels = nothing, reading...)
    model = collector.model
    # The same notes would come with every batch.
    data = features_of(X, something(model, collector); quiet = true, reading...).data
    count = length(data)
    numbers = isnothing(labels) ? nothing :
              !isnothing(model) ? class_numbers(model, labels, count) :
              class_numbers(Classes(info(collector).classes, nothing, false), labels, count)
    decisions = Vector{evenly_decision}(undef, count)
    lock(() -> evenly_collector_offer(collector.handle, data, numbers, decisions), collector.handle)
    return map(Decision, decisions)
end

function offer!(collector::Collector, x::AbstractVector; options...)
    return offer_one!(collector, reshape(x, :, 1); options...)
end

function offer!(collector::Collector, X::NamedTuple; options...)
    has_columns = any(value -> value isa AbstractVector, X)
    has_columns || return offer_one!(collector, map(value -> [value], X); options...)
    return invoke(offer!, Tuple{Collector,Any}, collector, X; options...)
end

function offer_one!(collector, X; label = nothing, reading...)
    return only(offer!(collector, X; labels = isnothing(label) ? nothing : [label], reading...))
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
