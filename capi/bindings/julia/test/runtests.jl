using Dates
using Evenly
using Serialization
using Test

const ROOT = joinpath(@__DIR__, "..", "..", "..", "..")

@testset "Evenly" begin
    include("calls.jl")
    include("tables.jl")
    include("audit.jl")
    include("streams.jl")
    include("manual.jl")
    # These read the repository, of which an installed package holds only its own folder.
    if isdir(joinpath(ROOT, "tests", "conformance"))
        include("conformance.jl")
        include("jobs.jl")
        include("weighing.jl")
    end
end
