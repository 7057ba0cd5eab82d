# How bad a trained model can get on diverse test data. Results are named tuples with the field
# names of evenly/risk.h, which also states each theorem.

"The worst 0-1 risk within KL divergence `gamma` of uniform, and the paper's bounds on it."
function dd_risk(uniform_risk::Real, gamma::Real)
    return output(evenly_risk_report, evenly_dd_risk, uniform_risk, gamma)
end

"""
    assess(losses, gamma; weights, confidence, max_weight, width)

The worst expected loss within KL divergence `gamma`, from held-out losses. `worst_case` is each
observation's probability under the worst test distribution.
"""
function assess(losses::Numbers, gamma::Real; weights = nothing, options...)
    chosen = job_options(:assess, options).risk
    count = length(losses)
    memory, worst_case = bytes_for(evenly_assess_size, count), zeros(count)
    report = output(evenly_risk_report, evenly_assess, doubles(losses),
                    doubles("weights", weights, count), count, gamma, chosen, memory,
                    length(memory), worst_case)
    return (; report..., worst_case)
end

"Theorem 3.2 at one `alpha` strictly between `uniform_risk` and 1."
function tangent_bound(uniform_risk::Real, gamma::Real, alpha::Real)
    return output(Float64, evenly_tangent_bound, uniform_risk, gamma, alpha)
end

"The largest uniform risk that keeps the 0-1 DD risk at most `target`."
risk_budget(target::Real, gamma::Real) = output(Float64, evenly_risk_budget, target, gamma)

"The largest gamma that keeps the 0-1 DD risk at most `target`."
function gamma_budget(target::Real, uniform_risk::Real)
    return output(Float64, evenly_gamma_budget, target, uniform_risk)
end

"Eq. 8. Here and in the next three, `estimated` says that an input comes from a sample."
function shift_bound(training_risk::Real, distance::Real; estimated::Bool)
    return output(evenly_bound, evenly_shift_bound, training_risk, distance, estimated)
end

"Theorem 4.3, on the uniform risk after training with weights."
function rebalancing_bound(weighted_risk::Real; count, max_weight, loss_lipschitz, weight_lipschitz,
                           wasserstein, reweighted_distance, confidence, estimated::Bool)
    return output(evenly_bound, evenly_rebalancing_bound, weighted_risk, count, max_weight,
                  loss_lipschitz, weight_lipschitz, wasserstein, reweighted_distance, confidence,
                  estimated)
end

"Appendix H, on the error of a risk that is estimated from `count` weighted observations."
function validation_bound(uniform_risk::Real; count, kl, tail_probability, estimated::Bool)
    return output(evenly_bound, evenly_validation_bound, uniform_risk, count, kl, tail_probability,
                  estimated)
end

"Theorem 4.2, where `kl` is between the posterior and an unbiased prior."
function finetuning_bound(empirical_risk::Real, kl::Real; estimated::Bool)
    return output(evenly_bound, evenly_finetuning_bound, empirical_risk, kl, estimated)
end

"The tail shape of weights before their cap, from their logarithms: `-tau * log_density`."
function pareto_k(log_weights::Numbers)
    count = length(log_weights)
    memory = bytes_for(evenly_assess_size, count)
    return output(evenly_estimate, evenly_pareto_k, doubles(log_weights), count, memory,
                  length(memory))
end

"An upper estimate of Theorem 4.3's W1 term, from two independent samples. Time grows as `limit^3`."
function wasserstein(A::AbstractMatrix, B::AbstractMatrix; limit::Integer = 1024, seed::Integer = 0)
    memory = bytes_for(evenly_wasserstein_size, limit)
    return output(evenly_estimate, evenly_wasserstein, Observations(A), Observations(B, size(A, 1)),
                  limit, seed, memory, length(memory))
end

"A lower estimate of the weights' Lipschitz constant: their steepest gradient at `coordinates`."
function weight_lipschitz(model::Model, coordinates::AbstractMatrix; labels = nothing)
    data = Observations(coordinates, model.dimensions)
    memory = bytes_for(evenly_estimator_size, model.handle)
    numbers = class_numbers(model, labels, length(data))
    return output(evenly_estimate, evenly_weight_lipschitz, model.handle, data, numbers, memory,
                  length(memory))
end

function corners(lower::Numbers, upper::Numbers, count)
    return doubles("lower", lower, count), doubles("upper", upper, count)
end

"Distances from the uniform density on a box to the model's, by Monte Carlo in its coordinates."
function box_distances(model::Model, lower, upper; samples::Integer = 100_000,
                       validation_count::Integer = 0, seed::Integer = 0)
    memory = bytes_for(evenly_estimator_size, model.handle)
    return output(evenly_box_report, evenly_box_distances, model.handle,
                  corners(lower, upper, model.dimensions)..., samples, validation_count, seed,
                  memory, length(memory))
end

"The entropy gap of points in a box that is cut into `bins` parts along each side."
function entropy(X::AbstractMatrix, lower, upper; bins::Integer)
    memory = bytes_for(evenly_entropy_size, size(X, 2))
    return output(evenly_entropy_report, evenly_entropy, Observations(X),
                  corners(lower, upper, size(X, 1))..., bins, memory, length(memory))
end

"The greedy adversary of Appendix B.2, on uniform points with 0-1 losses. `chosen` is its test set."
function adversary(X::AbstractMatrix, losses::Numbers, lower, upper; bins::Integer, gamma::Real)
    count = size(X, 2)
    memory, chosen = bytes_for(evenly_entropy_size, count), zeros(UInt8, count)
    estimate = output(evenly_estimate, evenly_adversary, Observations(X),
                      doubles("losses", losses, count), corners(lower, upper, size(X, 1))..., bins,
                      gamma, memory, length(memory), chosen)
    return (; estimate..., chosen = chosen .!= 0)
end

"""
    movement(initial, current; precision, posterior_precision) -> (; distance, kl, ...)

How far a network has moved. Each argument is a collection of its arrays, in one order.
"""
function movement(initial, current; precision = nothing, posterior_precision = nothing)
    totals = blank(evenly_movement)
    each(::Nothing) = Iterators.repeated(nothing)
    each(arrays) = check_length("a network", arrays, length(initial))
    for tensors in zip(initial, each(current), each(precision), each(posterior_precision))
        evenly_movement_add((flat(tensor, size(first(tensors))) for tensor in tensors)..., totals)
    end
    return described(totals)
end

flat(::Nothing, shape) = nothing
function flat(tensor::AbstractArray, shape)
    size(tensor) == shape && return Observations(reshape(tensor, 1, :))
    throw(DimensionMismatch("an array of size $shape is paired with one of size $(size(tensor))"))
end

"The checkpoint with the least distance, among those whose risk is at most `max_risk`."
function choose_checkpoint(distances::Numbers, risks::Numbers; max_risk::Real)
    count = length(distances)
    return from_one(output(Int64, evenly_choose_checkpoint, doubles(distances),
                           doubles("risks", risks, count), count, max_risk))
end
