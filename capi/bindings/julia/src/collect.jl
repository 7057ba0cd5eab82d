# Starting a collector, which chooses the observations of a stream to keep, in fixed memory.

"""
    Collector(features; classes = 0, feature_names, options...)
    Collector(table; classes = 0, options...)
    Collector(model; options...)

Decides which observations of a stream to keep; you store them. Give a `rate`, or the `keep` slots
of a reservoir. `options(:collect)` lists the options.

Give the number of features, or a table whose features' names, kinds and missing values it is to
copy; that table's observations are not offered. Both take the keywords of a [`Table`](@ref).
`classes` are their names, or their number if labels are class numbers from 0.

The method is `:cover`, which keeps observations far from those kept before. With a model, or an
option of a fit such as `layers`, it is `:rare`, which keeps those of low density.

Without a model, rare fits its own whenever you call [`finish!`](@ref) or [`step!`](@ref). So does
cover, for `log_density` and `Model(collector)` alone, unless you give `method`, `before`, `after`,
`max_gap`, `window`, `memory_rows`, `settle_rows` or `device`; `densities` decides that outright.
"""
struct Collector
    handle::Handle{evenly_collector}
    model::Union{Model,Nothing}
    features::Int
    classes::Int
    feature_names::Union{Vector{String},Nothing}
    class_names::Union{Vector{String},Nothing}
    has_kinds::Bool
    lookback::Int
    threads::Int
end

function Collector(memory::Vector{UInt8}, model, threads, init, arguments...)
    handle = Handle{evenly_collector}(memory, init, arguments...; borrowed = model)
    about = output(evenly_collector_info, evenly_collector_describe, handle)
    names_of(name, count) = name(handle, 0) == C_NULL ? nothing :
                            GC.@preserve handle [unsafe_string(name(handle, i - 1)) for i in 1:count]
    return Collector(handle, model, about.columns, about.classes,
                     names_of(evenly_collector_column_name, about.columns),
                     names_of(evenly_collector_class_name, about.classes), about.has_kinds,
                     about.lookback, threads)
end

function Collector(model::Model; options...)
    for name in filter(!in(fieldnames(evenly_collector_options)), keys(options))
        throw(ArgumentError("there is no option $name for a collector that has a model"))
    end
    inputs = (model.handle, job_options(:collect, options; model = model.handle).collector)
    return Collector(bytes_for(evenly_collector_size, inputs...), model, 1, evenly_collector_init,
                     inputs...)
end

function Collector(features::Integer; options...)
    reading, others = split_reading(options)
    isempty(reading) || return Collector(zeros(features, 0); options...)
    return cold_collector(features, nothing; others...)
end

function Collector(X; options...)
    reading, others = split_reading(options)
    table = likeness(features_of(X; reading...))
    return cold_collector(table.view.columns, table.handle; others...)
end

function cold_collector(features, table; classes = 0, options...)
    names = Names(classes isa Number ? String[] : String[class_name(label) for label in classes])
    allunique(names.texts) || throw(ArgumentError("classes must be distinct, not $classes"))
    job = job_options(:collect, (; options..., classes = classes isa Number ? classes : length(classes)))
    inputs = (features, job.collector, job.fit)
    GC.@preserve table names begin
        job.fit.table, job.fit.class_names = address(table), address(names)
        memory = bytes_for(evenly_collector_cold_size, inputs...)
        return Collector(memory, nothing, job.fit.threads, evenly_collector_cold_init, inputs...)
    end
end

wanted(collector::Collector) = something(collector.feature_names, collector.features)
needs_table(collector::Collector) = collector.has_kinds
Classes(collector::Collector) = Classes(collector.classes, collector.class_names, false)

function Base.show(io::IO, collector::Collector)
    return print(io, "Evenly.Collector($(collector.features) features)")
end

stepper(::Collector) = evenly_collector_step

Model(collector::Collector) = model_in(collector.handle, evenly_collector_model)

function info(collector::Collector)
    return lock(() -> output(evenly_collector_info, evenly_collector_describe, collector.handle),
                collector.handle)
end
