"""
Makes training data even: fits a density to your observations, and weighs or selects them so that
rare ones count for more.

    weights = Evenly.weigh(X; labels = y)
    kept = Evenly.select(X, 1000)

Observations are the columns of `X`, and are numbered from 1. Only `EvenlyError` is exported, since
names such as `fit` and `select` are common.
"""
module Evenly

import Libdl
import Serialization
using LinearAlgebra: Adjoint, Transpose

export EvenlyError

include("structs.jl")
include("library.jl")
include("calls.jl")
include("values.jl")
include("arrays.jl")
include("labels.jl")
include("model.jl")
include("weights.jl")
include("fit.jl")
include("tune.jl")
include("collect.jl")
include("risk.jl")

end
