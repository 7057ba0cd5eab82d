# Choosing observations to keep, in bounded steps.

"""
    Selector(X, keep; labels, feature_names, have, have_labels, priority, model, options...)

Starts a selection, for [`step!`](@ref) or [`finish!`](@ref) to run; by default of observations that
cover the data. `have` holds observations already in hand, with the features of `X`. `priority`
multiplies each one's weight. `options(:select)` lists the options. `needs` names the results that
will be read, among `:probabilities` and `:rarity`. It also takes the keywords of a [`Table`](@ref).

`min_per` and `max_per` say how many to keep of each level of a column, such as `:site => 5`; give
several in a vector, a dictionary or a named tuple. The observations that share a value of
`group_column`, which is then no feature, are kept or dropped together, and fewer than `keep` may
come back.
"""
struct Selector
    handle::Handle{evenly_selection}
    count::Int
    keep::Int
    classes::Int
    threads::Int
end

function Selector(X, keep::Integer; labels = nothing, have = nothing, have_labels = nothing,
                  priority = nothing, model = nothing, min_per = nothing, max_per = nothing,
                  group_column = nothing, needs = (), threads::Integer = default_threads(),
                  options...)
    needs = sum(need -> encode(NEED, "needs", need), needs; init = 0)
    reading, options = split_reading(options)
    job = job_options(:select, (; threads, needs, options...))
    job.selection.reducers = evenly_all_reducers()
    quotas = limits(min_per, max_per)
    has_rules = !isempty(quotas) || !isnothing(group_column)
    if has_rules # for which a matrix too is read as a table
        ignore_columns = (several(get(reading, :ignore_columns, ()))..., several(group_column)...)
        reading = (; reading..., ignore_columns)
    end
    features = features_of(X, model; reading...)
    rows, count = features.data, length(features.data)
    0 <= keep <= count || throw(ArgumentError("cannot keep $keep of $count observations"))
    classes, numbers = isnothing(model) || isnothing(labels) ? find_classes(labels, count) :
                       (Classes(model), class_numbers(model, labels, count))
    held = nothing
    if !isnothing(have)
        held = more_features(have, features, X, reading).data
        have_labels = class_numbers(classes, have_labels, length(held); open = true)
    elseif !isnothing(have_labels)
        throw(ArgumentError("have_labels needs have"))
    end
    priority = isnothing(priority) ? nothing : copy(doubles("priority", priority, count))
    borrowed = (rows, numbers, priority, held, have_labels, isnothing(model) ? nothing : model.handle)
    names = name!(job.fit, features.names, classes)
    fields, ruled = has_rules ? rules(features.table, quotas, group_column) : (NO_RULES, nothing)
    GC.@preserve borrowed names ruled begin
        data = evenly_selection_data(sizeof(evenly_selection_data), 0, map(address, borrowed)...,
                                     C_NULL, fields...)
        inputs = (data, keep, job.selection, job.fit, job.weights)
        memory = bytes_for(evenly_selection_size, inputs...)
        handle = Handle{evenly_selection}(memory, evenly_selection_init, inputs...;
                                          borrowed = (borrowed, ruled))
    end
    return Selector(handle, count, keep, classes.count, threads)
end

Base.show(io::IO, job::Selector) = print(io, "Evenly.Selector($(job.keep) of $(job.count))")

stepper(::Selector) = evenly_selection_step

function info(job::Selector)
    return lock(() -> output(evenly_selection_summary, evenly_selection_describe, job.handle), job.handle)
end

function warnings(job::Selector)
    return lock(job.handle) do
        sentences(output(Ptr{evenly_fit}, evenly_selection_fit, job.handle), info(job).warnings)
    end
end

"The [`Selection`](@ref) of a finished `Selector`."
function select(job::Selector)
    about = info(job)
    rows, probabilities = zeros(Int64, about.kept), zeros(about.method === :cover ? 0 : job.count)
    evenly_selection_rows(job.handle, rows)
    about.method === :cover || evenly_selection_probabilities(job.handle, probabilities)
    summary = summarised(job.classes, evenly_selection_weights, job.handle)
    return Selection(rows .+ 1, probabilities, (; summary..., about...))
end

"""
    explain(selector; listed = 0) -> (; order, stands_for, weight, rarity, features, deviations, ...)

Why each observation was kept, with its `listed` most unusual features. `gaps` and `random_gaps` are
the distances to a kept one that 0%, 1%, ..., 100% of all observations stay within.
"""
function explain(job::Selector; listed::Integer = 0)
    kept = info(job).kept
    order, features = zeros(Int64, kept), zeros(Int32, listed, kept)
    stands_for, weight, rarity = (zeros(kept) for _ in 1:3)
    deviations, gaps, random_gaps = zeros(listed, kept), zeros(101), zeros(101)
    arrays = (order, stands_for, weight, rarity, features, deviations)
    GC.@preserve arrays begin
        wanted = evenly_explanation(sizeof(evenly_explanation), listed, map(pointer, arrays)...)
        evenly_selection_explain(job.handle, wanted)
    end
    evenly_selection_gaps(job.handle, length(gaps), gaps, random_gaps)
    return (; order = order .+ 1, stands_for, weight, rarity, features = features .+ 1, deviations,
            gaps, random_gaps)
end

"""
    select(X, keep; method, labels, seed = 0, progress, options...) -> Selection
    select(model, X, keep; threads = 1, ...)

Keeps `keep` observations, with the keywords of [`Selector`](@ref). `method = :cover` is the best to
train on, and is the one for quotas and groups. Without those or a `method`, every observation gets
a probability: by `:sample`, or by `:rare` where a model or an option concerns the density.
"""
function select(X, keep::Integer; progress = identity, options...)
    given(name) = !isempty(several(get(options, name, ())))
    has_rules = any(given, (:min_per, :max_per, :group_column))
    needs = has_rules || Symbol(get(options, :method, :auto)) === :cover ? () : (:probabilities,)
    job = finish!(Selector(X, keep; needs, options...); progress)
    log_warnings(job)
    return select(job)
end

select(model::Model, X, keep::Integer; options...) = select(X, keep; model, threads = 1, options...)
