# From observations to weights by any method, in one call or in bounded steps.

"""
    Weighing(X; labels, method = :density, options...)
    Weighing(targets; regression = true, options...)

Starts a weighing, for [`step!`](@ref) or [`finish!`](@ref) to run. Then `weigh`, `shortcut`, `Model`
and `warnings` give its results. `X` is not copied: leave it unchanged. `options(:weigh)` lists the
options. It also takes the keywords of a [`Table`](@ref).

With `regression`, the numbers to predict are the `labels`, or else the first argument. No feature
is read.
"""
struct Weighing
    handle::Handle{evenly_weighing}
    count::Int
    classes::Int
    class_labels::Union{AbstractVector,Nothing} # under the method shortcut, a label of each class
    threads::Int
end

"The numbers to predict, as observations of one feature."
function target_features(X, labels)
    if isnothing(labels)
        X isa AbstractVector || throw(ArgumentError("regression needs the number to predict; give labels"))
    elseif !(X isa AbstractVector)
        check_length("labels", labels, observation_count(X))
    else
        throw(ArgumentError("give the numbers to predict once: as labels, or as the first argument"))
    end
    targets = coalesce.(something(labels, X), NaN)
    all(target -> target isa Real, targets) || throw(ArgumentError("the targets must be numbers"))
    return features_of(reshape(Vector{Float64}(targets), 1, :))
end

function Weighing(X; labels = nothing, regression::Union{Bool,Nothing} = nothing,
                  threads::Integer = default_threads(), options...)
    reading, options = split_reading(options)
    by_target = something(regression, false)
    job = job_options(:weigh, (; threads, regression = by_target, options...))
    features = by_target ? target_features(X, labels) : features_of(X; reading...)
    rows = features.data
    classes, numbers = find_classes(by_target ? nothing : labels, length(rows))
    isnothing(regression) && warn_of_targets(labels)
    borrowed = (rows, numbers, by_target ? vec(rows.owner) : nothing)
    names = name!(job.fit, features.names, classes)
    GC.@preserve borrowed names begin
        data = evenly_weighing_data(sizeof(evenly_weighing_data), 0, map(address, borrowed)...)
        memory = bytes_for(evenly_weighing_size, data, job.weighing, job.fit)
        handle = Handle{evenly_weighing}(memory, evenly_weighing_init, data, job.weighing, job.fit,
                                         job.weights; borrowed)
    end
    by_shortcut = job.weighing.method == WEIGH.members.shortcut
    class_labels = by_shortcut ? collect(labels)[Int.(indexin(0:classes.count-1, numbers))] : nothing
    return Weighing(handle, length(rows), classes.count, class_labels, threads)
end

Base.show(io::IO, job::Weighing) = print(io, "Evenly.Weighing($(job.count) observations)")

stepper(::Weighing) = evenly_weighing_step

function weigh(job::Weighing)
    values = zeros(job.count)
    return lock(job.handle) do
        Weights(values, summarised(job.classes, evenly_weighing_weights, job.handle, values))
    end
end

"""
    shortcut(weighing) -> (; finding, message, looks, groups, trust, suspects, suspect_looks, ...)

What the method `:shortcut` found. Unless the `finding` is `:shortcut`, the weights only balance the
classes. For each observation, `looks` has the label whose trait it has, `groups` a number from 1 for
its label and look together, and `trust` the share of its group's weight that it keeps. `suspects`
are those whose labels may be wrong, the most doubtful first, and seem to have the `suspect_looks`.
"""
function shortcut(job::Weighing)
    return lock(job.handle) do
        summary = output(evenly_shortcut_summary, evenly_weighing_shortcut, job.handle)
        looks, groups, trust = zeros(Int32, job.count), zeros(Int32, job.count), zeros(job.count)
        evenly_weighing_groups(job.handle, looks, groups, trust)
        suspects, seeming = zeros(Int64, summary.suspects), zeros(Int32, summary.suspects)
        evenly_weighing_suspects(job.handle, suspects, seeming)
        (; summary..., looks = job.class_labels[looks .+ 1], groups = groups .+ 1, trust,
         suspects = suspects .+ 1, suspect_looks = job.class_labels[seeming .+ 1])
    end
end

"The finished fit in a weighing's memory."
function fit_of(job::Weighing)
    inner = lock(() -> output(Ptr{evenly_fit}, evenly_weighing_fit, job.handle), job.handle)
    inner == C_NULL && throw(ArgumentError("the method :shortcut fits no model"))
    handle = Handle{evenly_fit}(inner, job.handle.memory, job.handle, job.handle.lock)
    return Fit(handle, job.count, job.classes, job.threads)
end

"The model that weighs later observations alike, or under regression a row of later targets."
Model(job::Weighing) = Model(fit_of(job))

"A sentence for each warning that the weighing raised. To find no shortcut is one."
function warnings(job::Weighing)
    isnothing(job.class_labels) && return warnings(fit_of(job))
    found, raised = shortcut(job), String[explain(flag) for flag in weigh(job).summary.warnings]
    return found.finding == :shortcut ? raised : [raised; found.message]
end

"""
    weigh(X; labels, method = :density, progress, options...) -> Weights
    weigh(targets; regression = true, progress, options...) -> Weights

Runs a [`Weighing`](@ref), logs its warnings, and gives each observation a weight. The weights have
mean 1. `:density` favours rare observations, out of fold if there are `folds`. `:shortcut` favours
those that lack a trait which most of their class has. `regression` favours rare targets.
"""
weigh(X; options...) = weigh(finished(Weighing, X; options...))
