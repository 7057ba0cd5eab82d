# Tables of numbers, categories and times, with gaps.

"""
    Table(X; categories, numbers, times, ignore_columns, missing_values, feature_names, like)

Reads a table: a named tuple of vectors, any object whose properties are its columns, or a matrix
with a row for each. Every call that takes observations does this itself, and takes the same
keywords; make a `Table` to see what it finds, with [`columns`](@ref) and [`warnings`](@ref).

The first four keywords each name a column or several, by name or by number from 1. The kinds of
the others are guessed, or are those of the features of `like`: a model, a table or a collector.
`missing_values` are more spellings of a gap. Vectors of `Float32`, `Float64` and `Int64` are not
copied: leave them unchanged while the table is in use.

`Matrix(table)` has the features' values, and `table[observation, column]` a cell's text.
"""
struct Table
    handle::Handle{evenly_table}
    contents::NamedTuple
    view::evenly_matrix
    feature_names::Union{Vector{String},Nothing}
end

const ROLES = (categories = :category, numbers = :number, times = :time, ignore_columns = :unused)

"Keywords as those that say how to read a table, and the others."
function split_reading(options)
    reads(option) = first(option) in (keys(ROLES)..., :missing_values, :feature_names)
    given(option) = reads(option) && !isnothing(last(option))
    return (; Iterators.filter(given, pairs(options))...),
           (; Iterators.filter(!reads, pairs(options))...)
end

several(::Nothing) = ()
several(many::Union{AbstractArray,Tuple,AbstractSet,AbstractDict,Base.Generator}) = many
several(one) = (one,)

"A table's `names` and `columns`, with the `kind` of those that have none of the `roles`."
function contents_of(X::AbstractMatrix{<:Union{Real,Missing}}, feature_names)
    names = isnothing(feature_names) ? nothing : Names("feature_names", feature_names, size(X, 1)).texts
    return contents_of(names, Column[column_of(i, row) for (i, row) in enumerate(eachrow(X))], :number)
end

function contents_of(X, feature_names)
    isnothing(feature_names) || throw(ArgumentError("a table has its own names; leave those out"))
    X isa Table && return X.contents
    return named_contents(X, column_keys(X))
end

function named_contents(X, keys)
    return contents_of(String[string(key) for key in keys],
                       Column[column_of(key, getproperty(X, key)) for key in keys], :auto)
end

function contents_of(names, columns::Vector{Column}, kind::Symbol)
    foreach((name, column) -> check_length("column $name", column, length(columns[1])),
            something(names, ()), columns)
    return (; names, columns, kind, roles = Pair{String,Symbol}[], markers = String[])
end

function column_keys(X)
    X isa Union{AbstractArray,AbstractDict} || isempty(propertynames(X)) ||
        return collect(propertynames(X))
    throw(ArgumentError("a $(typeof(X)) has no columns; give a matrix of numbers, or a table such " *
                        "as a named tuple of vectors"))
end

"What the library calls a column. Its numbers start at 0, and a name that is a number goes first."
function column_name(contents, column::Integer)
    count = length(contents.columns)
    1 <= column <= count ||
        throw(ArgumentError("there is no column $column; they are numbered 1 to $count"))
    return isnothing(contents.names) ? string(column - 1) : contents.names[column]
end

function column_name(contents, column)
    name = string(column)
    number = name in something(contents.names, ()) ? nothing : tryparse(Int, name)
    isnothing(number) || return column_name(contents, number)
    isnothing(contents.names) || return name
    throw(ArgumentError("there is no column $name; give its number, or feature_names"))
end

"The library calls a column that has no name by its number from 0, in quotes."
function in_words(contents, sentence::String)
    isnothing(contents.names) || return sentence
    return replace(sentence, r"\bcolumn '\d{1,18}'" => place -> from_one(replace(place, '\'' => "")))
end

function Table(X; like = nothing, feature_names = nothing, missing_values = nothing, roles...)
    contents = contents_of(X, feature_names)
    for name in filter(!in(keys(ROLES)), keys(roles))
        throw(ArgumentError("there is no option $name for a table"))
    end
    named = [column_name(contents, column) => ROLES[role] for (role, listed) in pairs(roles)
             for column in several(listed)]
    markers = [is_gap(value) ? "NaN" : string(value) for value in several(missing_values)]
    return Table((; contents..., roles = Pair{String,Symbol}[contents.roles; named],
                  markers = String[contents.markers; markers]), like)
end

function Table(contents::NamedTuple, like)
    handle = try
        read_table(contents, isnothing(like) ? nothing : like.handle)
    catch error
        error isa EvenlyError || rethrow()
        throw(EvenlyError(error.status, in_words(contents, error.message), error.observation,
                          error.feature))
    end
    about = blank(evenly_table_info)
    evenly_table_describe(handle, about)
    names = about.names == C_NULL ? nothing :
            GC.@preserve handle unsafe_string.(unsafe_wrap(Array, about.names, about.rows.columns))
    return Table(handle, contents, about.rows, names)
end

like_field(::Handle{evenly_model}) = :like_model
like_field(::Handle{evenly_table}) = :like_table
like_field(::Handle{evenly_collector}) = :like_collector

function read_table(contents, like)
    names, named, markers = Names(contents.names), Names(first.(contents.roles)), Names(contents.markers)
    sources = evenly_source[source(column, get(names.starts, i, C_NULL), contents.kind)
                            for (i, column) in enumerate(contents.columns)]
    roles = evenly_role[evenly_role(name, KIND.members[kind])
                        for (name, (_, kind)) in zip(named.starts, contents.roles)]
    options = blank(evenly_table_options)
    handle = GC.@preserve contents names named markers roles like begin
        options.roles, options.role_count = pointer(roles), length(roles)
        options.missing_values, options.missing_count = pointer(markers), length(markers.texts)
        isnothing(like) || setproperty!(options, like_field(like), address(like))
        inputs = (sources, length(sources), options)
        Handle{evenly_table}(bytes_for(evenly_table_size, inputs...), evenly_table_init, inputs...;
                             borrowed = contents)
    end
    while !output(evenly_progress, evenly_table_step, handle).done
    end
    return handle
end

# It is read-only, and a copy's handle would still point to the original's columns.
Base.deepcopy_internal(table::Table, ::IdDict) = table

function Base.show(io::IO, table::Table)
    return print(io, "Evenly.Table($(table.view.rows) observations, $(table.view.columns) features)")
end

"""
    columns(table)

Each column's `name`, `kind` (`:number`, `:category`, `:time` or `:unused`), `gaps` and `levels`,
and the `note` that a user should be told of, with its `message`.
"""
function columns(table::Table)
    found = describe_each(evenly_table_column, evenly_table_describe_column, table.handle,
                          length(table.contents.columns))
    return [(; column..., message = in_words(table.contents, column.message)) for column in found]
end

warnings(table::Table) = String[column.message for column in columns(table) if column.note !== :none]

"One observation a column: numbers, times in seconds, the keys of categories, and NaN for gaps."
function Base.Matrix(table::Table)
    values = zeros(table.view.columns, table.view.rows)
    evenly_table_read(table.handle, 0, table.view.rows, values)
    return values
end

function Base.getindex(table::Table, observation::Integer, column::Integer)
    inside = observation in 1:table.view.rows && column in eachindex(table.contents.columns)
    inside || throw(BoundsError(table, (observation, column)))
    room = zeros(UInt8, 64)
    while true
        try
            count = output(Int64, evenly_table_cell, table.handle, observation - 1, column - 1, room,
                           length(room))
            return count < 0 ? missing : String(room[1:count])
        catch error
            error isa EvenlyError && error.status === :short_buffer || rethrow()
            resize!(room, 2 * length(room))
        end
    end
end
