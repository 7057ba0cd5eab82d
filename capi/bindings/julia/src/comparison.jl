# Estimating gamma from a second set of observations, in bounded steps.

"""
    Comparison(X, compared; weights, limit, seed = 0)

Starts to estimate KL(`compared` ‖ `X`), or with `weights` KL(`compared` ‖ reweighted `X`): the
gamma at which [`assess`](@ref), on the losses of `X`, covers the compared set. At most `limit`
observations are drawn from the two together. It also takes the keywords of a [`Table`](@ref).
"""
struct Comparison
    handle::Handle{evenly_comparison}
    threads::Int

    function Comparison(X, compared; weights = nothing, limit::Integer = 0, seed::Integer = 0,
                        threads::Integer = default_threads(), options...)
        reading, unknown = split_reading(options)
        isempty(unknown) || throw(ArgumentError("there is no option $(first(keys(unknown)))"))
        features = features_of(X; reading...)
        rows, others = features.data, more_features(compared, features, X, reading).data
        masses = isnothing(weights) ? nothing : copy(doubles("weights", weights, length(rows)))
        memory = bytes_for(evenly_comparison_size, rows, others, limit)
        handle = Handle{evenly_comparison}(memory, evenly_comparison_init, rows, masses, others,
                                           limit, seed; borrowed = (rows, masses, others))
        return new(handle, threads)
    end
end

Base.show(io::IO, ::Comparison) = print(io, "Evenly.Comparison()")

stepper(::Comparison) = evenly_comparison_step

"A finished comparison's `gamma`, and the `feature` that tells the sets apart, or `nothing`."
function info(job::Comparison)
    found = lock(() -> output(evenly_gamma_estimate, evenly_comparison_describe, job.handle),
                 job.handle)
    return (; Base.structdiff(found, (; found.column))..., feature = from_one(found.column))
end

"""
    estimate_gamma(X, compared; progress, options...) -> (; gamma, standard_error, cautions, ...)

Runs a [`Comparison`](@ref). The estimate errs low. It is `Inf` if `compared` has observations where
`X` has none.
"""
function estimate_gamma(X, compared; progress = identity, options...)
    return info(finish!(Comparison(X, compared; options...); progress))
end
