# Julia's arrays as the library's matrices, buffers and handles.

const Element = Union{Float32,Float64,Int16,Int32}
const Numbers = AbstractVector{<:Real}

"Observations, one a column. A strided array of an `Element` type, or its transpose, is not copied."
struct Observations
    view::evenly_matrix
    boxed::Base.RefValue{evenly_matrix} # the same, at an address
    owner::Any
end

Observations(view::evenly_matrix, owner) = Observations(view, Ref(view), owner)

function Observations(array::StridedMatrix{T}, transposed::Bool = false) where {T<:Element}
    along, across = transposed ? (1, 2) : (2, 1)
    shape = (size(array, along), size(array, across))
    steps = sizeof(T) .* (stride(array, along), stride(array, across))
    type = T === Float32 ? FLOAT32 : T === Float64 ? FLOAT64 : T === Int16 ? INT16 : INT32
    return Observations(evenly_matrix(pointer(array), type, shape..., steps...), array)
end

Observations(X::Adjoint{<:Element,<:StridedMatrix}) = Observations(parent(X), true)
Observations(X::Transpose{<:Element,<:StridedMatrix}) = Observations(parent(X), true)

function Observations(X::AbstractMatrix{<:Union{Real,Missing}})
    return Observations(Matrix{Float64}(coalesce.(X, NaN)))
end

"Observations that must have `features` values each."
function Observations(X::AbstractMatrix, features::Signed)
    size(X, 1) == features && return Observations(X)
    throw(DimensionMismatch("each observation is a column of $features values, but the matrix " *
                            "has size $(size(X))"))
end

Base.length(data::Observations) = Int(data.view.rows)

function Base.unsafe_convert(::Type{Ptr{evenly_matrix}}, data::Observations)
    return Base.unsafe_convert(Ptr{evenly_matrix}, data.boxed)
end

function check_length(name, values, count)
    length(values) == count && return values
    throw(DimensionMismatch("$name has $(length(values)) values; give $count"))
end

doubles(values::Numbers) = convert(Vector{Float64}, values)
doubles(name, values::Numbers, count) = doubles(check_length(name, values, count))
doubles(name, ::Nothing, count) = nothing

"Has `write` fill an `Array{T}` of that shape, which is `out` itself where it can be."
function filled!(write, ::Type{T}, out::AbstractArray, shape::Integer...) where {T}
    size(out) == shape || throw(DimensionMismatch("the output has size $(size(out)); give $shape"))
    dense = out isa Array{T} ? out : Array{T}(undef, shape)
    write(dense)
    return dense === out ? out : copyto!(out, dense)
end

"As many bytes as a `_size` call asks for."
bytes_for(size_of, arguments...) = Vector{UInt8}(undef, output(Csize_t, size_of, arguments...))

"""
A handle, with its memory and whatever else it points into. `ccall` keeps all of it alive. Calls
that change the object hold `lock`, so that tasks can share it.
"""
mutable struct Handle{T}
    const pointer::Ptr{T}
    const memory::Vector{UInt8}
    const borrowed::Any
    const lock::ReentrantLock
end

function Handle{T}(memory::Vector{UInt8}, init::Function, arguments...;
                   borrowed = nothing) where {T}
    pointer = output(Ptr{T}, init, arguments..., memory, length(memory))
    return Handle{T}(pointer, memory, borrowed, ReentrantLock())
end

Base.unsafe_convert(::Type{Ptr{T}}, handle::Handle{T}) where {T} = handle.pointer
Base.lock(f, handle::Handle) = lock(() -> GC.@preserve(handle, f()), handle.lock)

# A copy of the memory would still point into the original.
Base.deepcopy_internal(handle::Handle{<:Union{evenly_model,evenly_sampler}}, ::IdDict) = handle
function Base.deepcopy_internal(::Handle, ::IdDict)
    throw(ArgumentError("a fit, search or collector cannot be copied; save and load it instead"))
end

"Names as an array of C strings, which is valid while this is kept alive."
struct Names
    texts::Vector{String}
    starts::Vector{Ptr{Cchar}}
end

function Names(texts::Vector{String})
    return Names(texts, [pointer(Base.unsafe_convert(Cstring, text)) for text in texts])
end

Names(::Nothing) = Names(String[])
Names(what, ::Nothing, count) = Names(nothing)
Names(what, names, count) = Names(String[string(name) for name in check_length(what, names, count)])

Base.pointer(names::Names) = isempty(names.starts) ? C_NULL : pointer(names.starts)

"What to put in a struct's pointer field, while the value is kept alive."
address(::Nothing) = C_NULL
address(values::Union{Vector,Names}) = pointer(values)
address(value::CStruct) = pointer_from_objref(value)
address(data::Observations) = Base.unsafe_convert(Ptr{evenly_matrix}, data)
address(handle::Handle) = handle.pointer
