# Labels of any type, and the class numbers that the library takes for them.

"The classes of a model or of some labels. Without `names`, a label is its class number."
struct Classes
    count::Int
    names::Union{Vector{String},Nothing}
    loose::Bool
end

"Calls `f` with the labels as the library takes them."
function with_labels(f, labels::AbstractVector)
    type, values = typed(labels)
    GC.@preserve values return f(evenly_labels(sizeof(evenly_labels), VALUES.members[type],
                                               address(values), length(labels), C_NULL, 0))
end

function typed(labels::AbstractVector)
    all(label -> label isa Float32, labels) && return :float32, Vector{Float32}(labels)
    all(label -> label isa Union{Float32,Float64}, labels) && return :float64, doubles(Float64.(labels))
    all(fits_int64, labels) && return :int64, Vector{Int64}(labels)
    names = Dict(label => class_name(label) for label in unique(labels))
    return :text, Names(String[names[label] for label in labels])
end

"The name of a label's class. 3 and 3.0 are both \"3\"; false and true are \"0\" and \"1\"."
class_name(label) = string(label)
class_name(label::Real) = isinteger(label) ? string(BigInt(label)) : string(label)

function class_name(label::Union{Float32,Float64})
    name = zeros(Cchar, 32)
    with_labels(given -> evenly_label_name(given, 0, name, length(name)), [label])
    return text_of(Tuple(name))
end

function check_labels(labels::AbstractVector, count)
    absent(label) = is_gap(label) || (label isa Real && !isfinite(label))
    place = findfirst(absent, check_length("labels", labels, count))
    isnothing(place) || throw(ArgumentError("label $place is $(labels[place]); give it a class"))
    return labels
end

"The classes in `labels`, and each one's number among them."
function find_classes(labels::AbstractVector, count)
    found, numbers = blank(evenly_classes), zeros(Int32, count)
    return with_labels(check_labels(labels, count)) do given
        memory = bytes_for(evenly_classes_find_size, given)
        evenly_classes_find(given, memory, length(memory), found, numbers)
        names = GC.@preserve memory [unsafe_string(unsafe_load(found.names, i)) for i in 1:found.count]
        Classes(found.count, names, false), numbers
    end
end

find_classes(::Nothing, count) = Classes(0, nothing, false), nothing

"Warns if the labels seem to be a number to predict, and no classes."
function warn_of_targets(labels::AbstractVector)
    answer = with_labels(labels) do given
        scratch = bytes_for(evenly_classes_find_size, given)
        output(Int32, evenly_labels_are_targets, given, scratch, length(scratch))
    end
    answer == 0 || @warn("The labels look like a number to predict, but each of their values is " *
                         "taken for a class. To favour rare values, give regression = true to " *
                         "weigh or tune.")
end

warn_of_targets(::Nothing) = nothing

"Each label's number among `classes`, from 0. With `open`, one of no class has -1."
function class_numbers(classes::Classes, labels::AbstractVector, count; open::Bool = false)
    classes.count == 0 && throw(ArgumentError("there are no classes to match; leave labels out"))
    names, numbers = Names(classes.names), zeros(Int32, count)
    GC.@preserve names with_labels(check_labels(labels, count)) do given
        known = evenly_classes(sizeof(evenly_classes), classes.count, address(names), classes.loose,
                               open)
        memory = bytes_for(evenly_classes_match_size, known, given)
        evenly_classes_match(known, given, memory, length(memory), numbers)
    end
    return numbers
end

class_numbers(::Classes, ::Nothing, count; open = false) = nothing
