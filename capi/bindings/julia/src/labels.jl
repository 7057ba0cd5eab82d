# Labels of any type, and the class numbers that the library takes for them.

"The name of a label's class. 3 and 3.0 are both \"3\"; false and true are \"0\" and \"1\"."
class_name(label) = string(label)
class_name(label::Real) = isinteger(label) ? string(BigInt(label)) : string(label)

function check_labels(labels::AbstractVector, count)
    absent(label) = ismissing(label) || isnothing(label) || (label isa Real && !isfinite(label))
    place = findfirst(absent, check_length("labels", labels, count))
    isnothing(place) || throw(ArgumentError("label $place is $(labels[place]); give it a class"))
end

"As the evenly program orders them: numerically if all are numbers, otherwise by their bytes."
function class_names(labels::AbstractVector)
    names = sort!(unique!(String[class_name(label) for label in unique(labels)]))
    numbers = tryparse.(Float64, names)
    numeric = all(number -> !isnothing(number) && isfinite(number), numbers)
    return numeric ? names[sortperm(numbers)] : names
end

class_names(::Nothing) = String[]

"Each label's place among `names`, from 0. If `names` is `nothing`, a label is its class number."
function class_numbers(labels::AbstractVector, names, count)
    check_labels(labels, count)
    places = Dict(name => Int32(i - 1) for (i, name) in enumerate(something(names, String[])))
    find(name) = isnothing(names) ? tryparse(Int32, name) : get(places, name, nothing)
    number_of = Dict(label => find(class_name(label)) for label in unique(labels))
    numbers = Vector{Int32}(undef, count)
    for (i, label) in enumerate(labels)
        numbers[i] = @something number_of[label] throw(unknown_label(i, label))
    end
    return numbers
end

class_numbers(::Nothing, names, count) = nothing

function unknown_label(observation, label)
    message = "observation $observation has the label $(repr(label)), which is not among the " *
              "fitted classes; drop it or fit again"
    return EvenlyError(:unknown_label, message, observation, nothing)
end
