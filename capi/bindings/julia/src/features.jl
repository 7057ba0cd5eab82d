# Features that have names: a table's columns, or a matrix's rows with `feature_names`.

"The numbers of the features to use for those `wanted`, which may be a count or `nothing`."
function match_features(names::Vector{String}, wanted)
    offered, needed = Names(names), Names(wanted isa Vector ? wanted : nothing)
    columns(texts, count) = evenly_columns(sizeof(evenly_columns), count, address(texts), C_NULL, C_NULL)
    GC.@preserve offered needed begin
        both = (columns(offered, length(names)),
                columns(needed, wanted isa Vector ? length(wanted) : something(wanted, 0)))
        memory, chosen = bytes_for(evenly_columns_match_size, both...), zeros(Int32, length(names))
        count = output(Int32, evenly_columns_match, both..., memory, length(memory), chosen)
    end
    return chosen[1:count] .+ 1
end

"`X` as a matrix of the features that are `wanted`, and their names if it has any."
arranged(X::AbstractMatrix, ::Nothing, wanted) = X, nothing

function arranged(X::AbstractMatrix, feature_names, wanted)
    names = Names("feature_names", feature_names, size(X, 1)).texts
    chosen = match_features(names, wanted)
    return (chosen == axes(X, 1) ? X : X[chosen, :]), names[chosen]
end

function arranged(table, feature_names, wanted)
    isnothing(feature_names) || throw(ArgumentError("a table has its own names; leave those out"))
    keys = collect(propertynames(table))
    names = String[string(key) for key in keys]
    chosen = match_features(names, wanted)
    return stack([getproperty(table, key) for key in keys[chosen]]; dims = 1), names[chosen]
end

observation_count(X::AbstractMatrix) = size(X, 2)
observation_count(table) = length(getproperty(table, first(propertynames(table))))
