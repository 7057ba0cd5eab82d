# Quotas and groups, for a selection.

"A column, with the least and the most to keep of each of its levels; 0 is no limit."
function limits(min_per, max_per)
    function listed(what, quotas, lowest)
        return map(collect(quotas isa NamedTuple ? pairs(quotas) : several(quotas))) do quota
            quota isa Pair && last(quota) isa Integer && last(quota) >= lowest && return quota
            throw(ArgumentError("$what has $(repr(quota)); give column => count, from $lowest"))
        end
    end
    return [[(column, least, 0) for (column, least) in listed("min_per", min_per, 0)]
            [(column, 0, most) for (column, most) in listed("max_per", max_per, 1)]]
end

const NO_RULES = (C_NULL, C_NULL, 0, C_NULL)

"The last four fields of `evenly_selection_data`, and what must be kept alive while they are used."
function rules(table::Table, limits, group_column)
    # The library's messages then have Julia's numbers.
    isnothing(table.contents.names) && (table = numbered(table))
    name(column) = column_name(table.contents, column)
    names = Names(String[name(first(limit)) for limit in limits])
    group = Names(String[name(column) for column in several(group_column)])
    length(group.texts) <= 1 || throw(ArgumentError("group_column names several columns; give one"))
    quotas = evenly_quota[evenly_quota(start, least, most)
                          for (start, (_, least, most)) in zip(names.starts, limits)]
    return (address(table.handle), pointer(quotas), length(quotas), get(group.starts, 1, C_NULL)),
           (table, names, group, quotas)
end

"A table whose columns have no names, with their numbers from 1 for names."
function numbered(table::Table)
    (; columns, roles) = table.contents
    names = string.(eachindex(columns))
    roles = Pair{String,Symbol}[names[parse(Int, number) + 1] => kind for (number, kind) in roles]
    return Table((; table.contents..., names, roles), nothing)
end
