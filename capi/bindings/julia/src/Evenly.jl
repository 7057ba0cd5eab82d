"""
Makes training data even: fits a density to your observations, and weighs or selects them so that
rare ones count for more.

    weights = Evenly.weigh(X; labels = y)
    kept = Evenly.select(X, 1000)

Observations are the columns of `X`, and are numbered from 1. `X` may also be a table, such as a
named tuple of vectors or a data frame, whose columns hold numbers, categories and times; see
[`Table`](@ref). Only `EvenlyError` is exported, since names such as `fit` and `select` are common.
"""
module Evenly

import Dates
import Libdl
import Serialization
using LinearAlgebra: Adjoint, Transpose

export EvenlyError

library::String = ""

include("declare.jl")
include("abi.jl")
include("library.jl")
include("values.jl")
include("arrays.jl")
include("options.jl")
include("labels.jl")
include("columns.jl")
include("table.jl")
include("features.jl")
include("model.jl")
include("weights.jl")
include("fit.jl")
include("weighing.jl")
include("quotas.jl")
include("select.jl")
include("tune.jl")
include("collect.jl")
include("decisions.jl")
include("states.jl")
include("audit.jl")
include("risk.jl")
include("comparison.jl")

end
