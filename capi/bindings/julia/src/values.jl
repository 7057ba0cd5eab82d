# Result structs into named tuples.

const HIDDEN = (:struct_size, :reserved, :class_capacity, :class_shares)
const BOOLEANS = (:done, :known, :helps, :fit_pending, :loose_labels, :has_gaps,
                  :has_kinds, :takes_gaps, :shortcut_found, :groups_inferred)

decode(set::Choices, value) = something(findfirst(==(value), set.members), :unknown)
decode(set::Flags, bits) = Symbol[name for (name, bit) in pairs(set.members) if bits & bit != 0]

function encode(set, what, word)
    word isa Symbol && haskey(set.members, word) && return set.members[word]
    throw(ArgumentError("$what is $(repr(word)); use one of $(keys(set.members))"))
end

function decode(owner::Symbol, field::Symbol, value)
    # Of a risk, not of a column: one flag.
    field in (:kind, :covers) && value isa UInt32 && return get(decode(RISK, value), 1, :unknown)
    haskey(FIELDS, (owner, field)) && return decode(FIELDS[owner, field], value)
    field in BOOLEANS && return value != 0
    field in (:winner, :last_drift_row) && return from_one(value)
    value isa Ptr{Cchar} && return value == C_NULL ? nothing : unsafe_string(value)
    value isa Tuple && return text_of(value)
    return value isa Integer ? Int(value) : value
end

function described(value::T) where {T<:CStruct}
    fields = filter(!in(HIDDEN), fieldnames(T))
    return NamedTuple{fields}(map(field -> decode(nameof(T), field, getfield(value, field)), fields))
end

"The value that `call` writes to its last argument; a struct comes as a named tuple."
function output(::Type{T}, call, arguments...) where {T}
    value = Ref{T}()
    call(arguments..., value)
    return value[]
end

function output(::Type{T}, call, arguments...) where {T<:CStruct}
    value = blank(T)
    call(arguments..., value)
    return described(value)
end

"""
    explain(flag)

The library's sentence for a symbol in a result's `warnings`. With `risk = true`, for one in its
`kind`, `covers` or `cautions`.
"""
function explain(flag::Symbol; risk::Bool = !haskey(WARN.members, flag))
    risk && return unsafe_string(evenly_risk_text(encode(RISK, "the flag", flag)))
    return unsafe_string(evenly_warning_text(encode(WARN, "the flag", flag)))
end
