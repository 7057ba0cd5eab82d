# Saved collectors: writing and loading one, and joining the reservoirs of several.

"""
    save(collector; attachment) -> bytes
    save(destination, collector; attachment)

The state, with its names but without a fixed model or the kept observations. An `attachment` of
your own bytes goes under the same checksum. [`describe_state`](@ref) gives it back; a loaded
collector does not hold it.
"""
function save(collector::Collector; attachment::AbstractVector{UInt8} = UInt8[])
    own = bytes_of(attachment)
    return lock(collector.handle) do
        bytes = bytes_for(evenly_collector_attach_size, collector.handle, length(own))
        evenly_collector_attach(collector.handle, own, length(own), bytes, length(bytes))
        bytes
    end
end

"""
    load_collector(source, model)
    load_collector(source)

Goes on from a saved state, with the model that it was saved with if it had a fixed one.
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

"""
    describe_state(source) -> (; needs_model, slots, attachment)

Checks a saved collector at a path, in a stream or in bytes, without loading it.
"""
function describe_state(source::Source)
    bytes, about = bytes_of(source), blank(evenly_state_info)
    attachment = GC.@preserve bytes begin
        evenly_state_describe(bytes, length(bytes), about)
        copy(unsafe_wrap(Array, Ptr{UInt8}(about.attachment), about.attachment_size))
    end
    return (; needs_model = about.needs_model != 0, slots = Int(about.slots), attachment)
end

state_bytes(collector::Collector) = save(collector)
state_bytes(source::Source) = bytes_of(source)

function state_bytes(other)
    throw(ArgumentError("a state is a collector, bytes, a stream or a path, not a $(typeof(other)); " *
                        "give a vector of them"))
end

"""
    merge_states(states, keep; seed = 0) -> (; states, slots, observations, probabilities)

Chooses `keep` of the observations in several reservoirs, or all if they hold no more. Each of
`states` is a collector, its saved bytes, a stream or a path; no model is needed.

The result has each one's place among the `states`, its slot there, its place in that stream, and
the probability that it was held there and then chosen here.
"""
function merge_states(states, keep::Integer; seed::Integer = 0)
    contents = Vector{UInt8}[state_bytes(state) for state in several(states)]
    rows = GC.@preserve contents try
        saved = [evenly_saved_state(pointer(bytes), length(bytes)) for bytes in contents]
        memory = bytes_for(evenly_merge_size, saved, length(saved), keep)
        most = min(keep, sum(bytes -> describe_state(bytes).slots, contents))
        room = Vector{evenly_merged_row}(undef, most)
        resize!(room, output(Int64, evenly_merge, saved, length(saved), most, seed, memory,
                             length(memory), room))
    catch error
        error isa EvenlyError && !isnothing(error.observation) || rethrow()
        message = "state $(error.observation): $(error.message)"
        throw(EvenlyError(error.status, message, nothing, nothing))
    end
    return (states = [row.state + 1 for row in rows], slots = [row.slot + 1 for row in rows],
            observations = [row.row + 1 for row in rows],
            probabilities = [row.probability for row in rows])
end
