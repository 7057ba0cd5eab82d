# Asks the C compiler whether the package's declarations agree with evenly.h.

const C_NAMES = Dict(Cvoid => "void", Cchar => "char", UInt8 => "uint8_t", Int32 => "int32_t",
                     UInt32 => "uint32_t", Int64 => "int64_t", UInt64 => "uint64_t",
                     Float32 => "float", Float64 => "double")

c_name(T) = get(() -> string(nameof(T)), C_NAMES, T)
c_name(::Type{Ptr{T}}) where {T} = c_name(T) * "*"
c_name(::Type{NTuple{N,Cchar}}) where {N} = "char[$N]"

has_type(expression, type) = "__builtin_types_compatible_p(__typeof__($expression), $type)"

function holds_in_c(conditions; stderr = stderr)
    source = "#define const\n#include <evenly/evenly.h>\n" *
             join("_Static_assert($condition, \"$condition\");\n" for condition in conditions)
    compiler = `cc -fsyntax-only -I$ROOT/include -xc -`
    return success(pipeline(compiler; stdin = IOBuffer(source), stderr))
end

function layout(T)
    name = c_name(T)
    conditions = ["sizeof($name) == $(sizeof(T))"]
    for (i, field) in enumerate(fieldnames(T))
        push!(conditions, "offsetof($name, $field) == $(fieldoffset(T, i))")
        field === :run && continue # a pointer to a function
        push!(conditions, has_type("(($name *)0)->$field", c_name(fieldtype(T, i))))
    end
    return conditions
end

function constants(tables, value)
    return ["$(prefix)_$(uppercase(string(name))) == $(value(i - 1))"
            for (prefix, names) in values(tables) for (i, name) in enumerate(names)]
end

@testset "the declarations match the header" begin
    declared = [getfield(Evenly, name) for name in names(Evenly; all = true)
                if startswith(string(name), "evenly_")]
    structs = filter(T -> T isa DataType && isstructtype(T), declared)
    @test Evenly.evenly_fit_options in structs
    @testset "$T" for T in structs
        @test holds_in_c(layout(T))
    end
    @test holds_in_c(has_type(name, "int32_t($(join(c_name.(types), ", ")))")
                     for (name, types) in Evenly.SIGNATURES)
    @test holds_in_c(constants(Evenly.CHOICES, identity))
    @test holds_in_c(constants(Evenly.FLAGS, bit -> 1 << bit))
    @test holds_in_c(["EVENLY_ABI_VERSION == $(Evenly.ABI_VERSION)",
                      "EVENLY_MAX_THREADS == $(Evenly.MAX_THREADS)"])
    @test !holds_in_c(["sizeof(evenly_matrix) == 1"]; stderr = devnull)
end
