# What abi.jl declares the C ABI with.

"A struct that is passed by address. `blank(T)` makes one that is ready for the library."
abstract type CStruct end

function Base.unsafe_convert(::Type{Ptr{T}}, value::T) where {T<:CStruct}
    return Ptr{T}(pointer_from_objref(value))
end

function blank(::Type{T}) where {T<:CStruct}
    value = T(map(zero_of, fieldtypes(T))...)
    hasfield(T, :struct_size) && (value.struct_size = sizeof(T))
    return value
end

zero_of(::Type{T}) where {T} = isprimitivetype(T) ? T(0) : T(map(zero_of, fieldtypes(T))...)
zero_of(::Type{NTuple{N,T}}) where {N,T} = ntuple(_ -> T(0), Val(N))

"Constants of which a value is exactly one."
struct Choices
    members::NamedTuple
end

"Constants of which a value is a set."
struct Flags
    members::NamedTuple
end

"The name of a call, its types, its arguments, and those as `ccall` takes them."
function parts(call)
    name, types = call.args[1], call.args[2:end]
    arguments = [Symbol(:argument, i) for i in eachindex(types)]
    return name, types, arguments, [:(something($argument, C_NULL)) for argument in arguments]
end

"""
Declares a call that returns a status. The Julia function leaves out the last argument, the error,
and throws instead. It takes `nothing` for NULL.
"""
macro c_call(call)
    name, types, arguments, passed = parts(call)
    return esc(:(function $name($(arguments...))
        failure = blank(evenly_error)
        status = ccall(($(QuoteNode(name)), library), Int32, ($(types...), Ptr{evenly_error}),
                       $(passed...), failure)
        status == 0 || throw(EvenlyError(failure))
        return nothing
    end))
end

"Declares a call that cannot fail."
macro c_plain(result, call)
    name, types, arguments, passed = parts(call)
    return esc(:(function $name($(arguments...))
        return ccall(($(QuoteNode(name)), library), $result, ($(types...),), $(passed...))
    end))
end
