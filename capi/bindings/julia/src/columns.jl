# Julia's vectors as the columns that the library reads.

"Values of one of the library's types. It reads them in place, and through `codes` if there are any."
struct Column
    type::Symbol
    values::StridedVector
    codes::Union{Vector{Int32},Nothing}
    kept::Any
end

Column(type, values, codes = nothing) = Column(type, values, codes, storage(values))

"What holds an array's values. A vector that grows moves to new memory, and lets go of the old."
storage(values::Array{T}) where {T} = Base.cconvert(Ptr{T}, values)
storage(values) = parent(values) === values ? values : storage(parent(values))

Base.length(column::Column) = length(something(column.codes, column.values))

"It is valid while the column and the name are kept alive."
function source(column::Column, name::Ptr, kind::Symbol)
    (; type, values, codes) = column
    return evenly_source(name, SOURCE.members[type], KIND.members[kind], pointer(values),
                         length(values), stride(values, 1) * sizeof(eltype(values)),
                         address(codes), length(column), C_NULL)
end

is_gap(value) = ismissing(value) || isnothing(value)
fits_int64(value) = value isa Integer && typemin(Int64) <= value <= typemax(Int64)

const Moment = Union{Dates.Date,Dates.DateTime,Dates.Time}
const Duration = Union{Dates.Week,Dates.Day,Dates.TimePeriod}

seconds(time::Dates.DateTime) = Dates.datetime2unix(time)
seconds(date::Dates.Date) = seconds(Dates.DateTime(date))
seconds(time::Dates.Time) = Dates.value(time) / 1e9
seconds(duration::Duration) = Dates.toms(duration) / 1e3

column_of(name, values::StridedVector{Float32}) = Column(:float32, values)
column_of(name, values::StridedVector{Float64}) = Column(:float64, values)
column_of(name, values::StridedVector{Int64}) = Column(:int64, values)

function column_of(name, values)
    throw(ArgumentError("column $name is a $(typeof(values)); give a vector for each column"))
end

function column_of(name, values::AbstractVector)
    Base.require_one_based_indexing(values)
    holds(test) = all(value -> is_gap(value) || test(value), values)
    holds(::Type{T}) where {T} = holds(value -> value isa T)
    floats(T, convert) = T[is_gap(value) ? NaN : convert(value) for value in values]
    holds(Float32) && return Column(:float32, floats(Float32, identity))
    holds(fits_int64) && return integer_column(values)
    # Longer integers go as text, which loses no digit.
    holds(Real) && !holds(Integer) && return Column(:float64, floats(Float64, identity))
    holds(Moment) && return Column(:seconds, floats(Float64, seconds))
    holds(Duration) && return Column(:float64, floats(Float64, seconds))
    return text_column(name, values)
end

"The distinct values, and for each value its place among them from 0, or -1 for a gap."
function levels_of(values::AbstractVector{T}) where {T}
    levels, places, codes = T[], Dict{T,Int32}(), Int32[]
    for value in values
        push!(codes, is_gap(value) ? -1 : get!(() -> length(push!(levels, value)) - 1, places, value))
    end
    return levels, codes
end

function integer_column(values)
    any(is_gap, values) || return Column(:int64, Vector{Int64}(values))
    levels, codes = levels_of(values)
    return Column(:int64, Vector{Int64}(levels), codes)
end

function text_column(name, values)
    levels, codes = levels_of(values)
    texts = String[string(level) for level in levels]
    if (level = findfirst(contains('\0'), texts)) !== nothing
        place = findfirst(==(level - 1), codes)
        throw(ArgumentError("observation $place, column $name holds a NUL; remove it"))
    end
    names = Names(texts)
    return Column(:text, names.starts, codes, names)
end
