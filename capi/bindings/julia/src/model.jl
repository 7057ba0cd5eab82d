# A fitted model: save, load, describe, score, sample.

"""
A fitted pipeline. It is read-only, so tasks may share it, and an observation's result does not
depend on those beside it. Get one from [`fit`](@ref), [`load`](@ref) or [`import_flow`](@ref).
"""
struct Model
    handle::Handle{evenly_model}
    features::Int
    dimensions::Int
    classes::Int
    class_names::Union{Vector{String},Nothing}
    feature_names::Union{Vector{String},Nothing}
    loose_labels::Bool
    has_kinds::Bool
end

function Model(handle::Handle{evenly_model})
    about = output(evenly_model_info, evenly_model_describe, handle)
    function names_of(described...)
        names = [item.name for item in describe_each(described...)]
        return any(isnothing, names) ? nothing : names
    end
    return Model(handle, about.columns, about.dimensions, about.classes,
                 names_of(evenly_class_info, evenly_model_describe_class, handle, about.classes),
                 names_of(evenly_column_info, evenly_model_describe_column, handle, about.columns),
                 about.loose_labels, about.has_kinds)
end

function Base.show(io::IO, model::Model)
    print(io, "Evenly.Model($(model.features) features, $(model.dimensions) dimensions, ",
          "$(model.classes) classes)")
end

# The names in these structs point into the handle's memory.
function describe_each(::Type{T}, describe, handle::Handle, count) where {T}
    return GC.@preserve handle [output(T, describe, handle, i - 1) for i in 1:count]
end

"A named tuple that describes a model, fit, search or collector, with the C header's field names."
info(model::Model) = output(evenly_model_info, evenly_model_describe, model.handle)

"The name and kind of each feature, and what the model does with it."
function features(model::Model)
    return describe_each(evenly_column_info, evenly_model_describe_column, model.handle,
                         model.features)
end

"The name of each class, and its observations in calibration."
function classes(model::Model)
    return describe_each(evenly_class_info, evenly_model_describe_class, model.handle,
                         model.classes)
end

Classes(model::Model) = Classes(model.classes, model.class_names, model.loose_labels)

function class_numbers(model::Model, labels, count)
    if model.classes == 0 && !isnothing(labels)
        throw(ArgumentError("the model was fitted without labels; leave them out"))
    end
    return class_numbers(Classes(model), labels, count)
end

wanted(model::Model) = something(model.feature_names, model.features)
needs_table(model::Model) = model.has_kinds

"`X` with the model's features, and the keywords that do not say how to read it."
function observations(model::Model, X, options)
    reading, others = split_reading(options)
    return features_of(X, model; reading...).data, others
end

const Source = Union{AbstractString,IO,AbstractVector{UInt8}}
bytes_of(source::Union{AbstractString,IO}) = read(source)
bytes_of(bytes::AbstractVector{UInt8}) = convert(Vector{UInt8}, bytes)

"""
    load(source; kernels = :auto, precision = :saved)

Opens a saved model from a path, a stream or bytes. A `precision` of `:float16` or `:float32`
converts its flow's weights.
"""
function load(source::Source; options...)
    bytes = bytes_of(source)
    chosen = job_options(:load, options).load
    chosen.in_place = 0
    memory = bytes_for(evenly_model_load_size, bytes, length(bytes), chosen)
    return Model(Handle{evenly_model}(memory, evenly_model_load, bytes, length(bytes), chosen))
end

function model_bytes(handle)
    bytes = bytes_for(evenly_model_save_size, handle)
    evenly_model_save(handle, bytes, length(bytes))
    return bytes
end

"A copy of the model that `call` finds inside `owner`."
function model_in(owner::Handle, call)
    return lock(owner) do
        model = output(Ptr{evenly_model}, call, owner)
        load(model_bytes(model); output(evenly_model_info, evenly_model_describe, model).kernels)
    end
end

"""
    save(object) -> bytes
    save(destination, object)

The bytes of a model or a collector, or writes them to a path or a stream. For a model,
`precision` is as in [`load`](@ref).
"""
function save(model::Model; precision = :saved)
    bytes = model_bytes(model.handle)
    return precision == :saved ? bytes : save(load(bytes; precision))
end

function save(destination::Union{AbstractString,IO}, object; options...)
    write(destination, save(object; options...))
    return nothing
end

function Serialization.serialize(stream::Serialization.AbstractSerializer, model::Model)
    Serialization.serialize_type(stream, Model)
    Serialization.serialize(stream, save(model))
end

function Serialization.deserialize(stream::Serialization.AbstractSerializer, ::Type{Model})
    return load(Serialization.deserialize(stream))
end

"Memory to pass as `scratch` to calls on `model` in a loop. It serves one call at a time."
function scratch(model::Model; threads::Integer = 1)
    return bytes_for(evenly_model_scratch_size, model.handle, threads)
end

"Calls `f(parallel, scratch, scratch_size)`."
function working(f, model::Model; threads::Integer = 1,
                 scratch::Vector{UInt8} = scratch(model; threads))
    return with_threads(parallel -> f(parallel, scratch, length(scratch)), threads)
end

"""
    score(model, X; labels, feature_names, threads = 1, scratch)
    score!(out, model, X; ...)

Each observation's `log p(x|y)` with labels, and its `log p(x)` without. A table's columns, and
features with `feature_names`, are matched to the model's by name.
"""
score(model::Model, X; options...) = score!(zeros(observation_count(X)), model, X; options...)

function score!(out::AbstractVector, model::Model, X; labels = nothing, options...)
    data, options = observations(model, X, options)
    numbers = class_numbers(model, labels, length(data))
    return filled!(Float64, out, length(data)) do values
        working((work...) -> evenly_model_score(model.handle, data, numbers, work..., values),
                model; options...)
    end
end

points(model::Model, count) = zeros(model.dimensions, count)

"""
    transform(model, X; feature_names, threads = 1, scratch)
    transform!(out, model, X; ...)

Each observation's coordinates, which are what the density is of.
"""
function transform(model::Model, X; options...)
    return transform!(points(model, observation_count(X)), model, X; options...)
end

function transform!(out::AbstractMatrix, model::Model, X; options...)
    data, options = observations(model, X, options)
    return filled!(Float64, out, model.dimensions, length(data)) do values
        working((work...) -> evenly_model_transform(model.handle, data, work..., values), model;
                options...)
    end
end

"""
    forward(model, coordinates; labels) -> (; latent, log_density, gradient)

Runs the flow: the standard normal points, and the log-density with its gradient.
"""
function forward(model::Model, coordinates::AbstractMatrix; labels = nothing)
    data, memory = Observations(coordinates, model.dimensions), scratch(model)
    count = length(data)
    out = (latent = points(model, count), log_density = zeros(count),
           gradient = points(model, count))
    evenly_model_forward(model.handle, data, class_numbers(model, labels, count), memory,
                         length(memory), out...)
    return out
end

"""
    inverse(model, latent; labels)
    inverse!(out, model, latent; labels)

The coordinates that the flow maps to `latent`.
"""
function inverse(model::Model, latent::AbstractMatrix; options...)
    return inverse!(points(model, size(latent, 2)), model, latent; options...)
end

function inverse!(out::AbstractMatrix, model::Model, latent::AbstractMatrix; labels = nothing)
    data, memory = Observations(latent, model.dimensions), scratch(model)
    numbers = class_numbers(model, labels, length(data))
    return filled!(Float64, out, model.dimensions, length(data)) do values
        evenly_model_inverse(model.handle, data, numbers, memory, length(memory), values)
    end
end

"""
    sample(model, count; labels, seed = 0)
    sample!(out, model; labels, seed = 0)

The coordinates of random points. A model with classes needs a label for each.
"""
sample(model::Model, count::Integer; options...) = sample!(points(model, count), model; options...)

function sample!(out::AbstractMatrix, model::Model; labels = nothing, seed::Integer = 0)
    count, memory = size(out, 2), scratch(model)
    numbers = class_numbers(model, labels, count)
    return filled!(Float64, out, model.dimensions, count) do values
        evenly_model_sample(model.handle, numbers, count, seed, memory, length(memory), values)
    end
end

"""
    import_flow(order, widths, parameters; classes = 0, feature_names, class_names)

A model from a masked autoregressive flow in zuko's convention, which `evenly/model.h` sets out.
Column `k` of `order` lists the features of layer `k`, from 1, each seeing only those before it.
The model scores at once, and weighs after [`calibrate`](@ref).
"""
function import_flow(order::AbstractMatrix{<:Integer}, widths::AbstractVector{<:Integer},
                     parameters::Numbers; feature_names = nothing, class_names = nothing,
                     classes::Integer = length(something(class_names, ())))
    features, layers = size(order)
    arrays = (Vector{Int32}(widths), Matrix{Int32}(order .- 1), Vector{Float32}(parameters))
    names = (Names("feature_names", feature_names, features),
             Names("class_names", class_names, classes))
    GC.@preserve arrays names begin
        flow = evenly_flow_arrays(sizeof(evenly_flow_arrays), features, classes, layers,
                                  length(widths), map(pointer, arrays)..., length(parameters),
                                  map(pointer, names)...)
        memory = bytes_for(evenly_model_import_size, flow)
        return Model(Handle{evenly_model}(memory, evenly_model_import, flow))
    end
end
