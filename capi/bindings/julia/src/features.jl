# What a caller gives as observations, a matrix or a table, as the features that a job takes.

"Observations, the `names` of their features, and the `table` that they come from, if there is one."
struct Features
    data::Observations
    names::Union{Vector{String},Nothing}
    table::Union{Table,Nothing}
end

Features(table::Table) = Features(Observations(table.view, table), table.feature_names, table)

"""
The features of `X`, or those that `like` has: by name where both have names, and otherwise by
position. A matrix is read as a table only if a keyword asks for that, or `like` needs it.
"""
function features_of(X, like = nothing; quiet::Bool = false, reading...)
    X isa Table && isnothing(like) && isempty(reading) && return Features(X)
    plain = keys(reading) ⊆ (:feature_names,) && !needs_table(like)
    X isa AbstractMatrix && plain && return plain_features(X, like; reading...)
    table = table_of(X, like; reading...)
    X isa AbstractMatrix && isnothing(like) && !haskey(reading, :missing_values) && refuse_gaps(table)
    quiet || X isa Table || foreach(sentence -> @warn(sentence), warnings(table))
    return Features(table)
end

"Where only the features of `like` are asked for, no other column is converted or looked at."
function table_of(X, like; reading...)
    if isempty(reading) && !(X isa Union{Table,AbstractMatrix}) && wanted(like) isa Vector
        keys = column_keys(X)
        chosen = match_features(String[string(key) for key in keys], wanted(like))
        return Table(named_contents(X, keys[chosen]), likeness(like))
    end
    return Table(X; like = likeness(like), reading...)
end

function refuse_gaps(table::Table)
    place = findfirst(column -> column.gaps > 0, columns(table))
    isnothing(place) && return
    throw(ArgumentError("feature $place has NaN or missing; to take these for gaps, pass " *
                        "missing_values = NaN"))
end

"What a `Table` can be like. For a plain matrix, that is a table of its features with no rows."
likeness(like) = like
function likeness(like::Features)
    isnothing(like.table) || return like.table
    return Table(zeros(like.data.view.columns, 0); feature_names = like.names)
end

"The names of the features that others must match, or else their number."
wanted(::Nothing) = nothing
wanted(like::Features) = something(like.names, Int(like.data.view.columns))

"Whether even a matrix must be read with the kinds and markers of `like`."
needs_table(::Nothing) = false
needs_table(like::Features) = like.data.view.type == TABLE

function plain_features(X::AbstractMatrix, like; feature_names = nothing)
    names, needed = nothing, wanted(like)
    if !isnothing(feature_names)
        names = Names("feature_names", feature_names, size(X, 1)).texts
        chosen = match_features(names, needed)
        X, names = (chosen == axes(X, 1) ? X : X[chosen, :]), names[chosen]
    end
    count = needed isa Vector ? length(needed) : something(needed, size(X, 1))
    return Features(Observations(X, count), names, nothing)
end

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

"""
The features of `like` in more observations, such as those in hand. Two matrices are read alike. A
table finds them by name, and need not have the other columns that `reading` names.
"""
function more_features(X, like::Features, original, reading)
    return X isa AbstractMatrix && original isa AbstractMatrix ?
           features_of(X, like; reading...) : features_of(X, like)
end

observation_count(X::AbstractMatrix) = size(X, 2)
observation_count(table::Table) = Int(table.view.rows)
observation_count(table) = length(getproperty(table, first(column_keys(table))))
