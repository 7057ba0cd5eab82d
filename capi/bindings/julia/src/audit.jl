# The slices of the observations where a model does worst, found in bounded steps.

"""
    Auditor(X, losses; labels, feature_names, options...)

Starts an audit, for [`step!`](@ref) or [`finish!`](@ref) to run; [`audit`](@ref) then gives what it
found. `losses` has the model's loss on each observation, which it was not trained on. It may name a
column of a table, which is then no feature. `labels` are searched as one more category, called
`class`. `options(:audit)` lists the options. It also takes the keywords of a [`Table`](@ref).
"""
struct Auditor
    handle::Handle{evenly_audit}
    count::Int
    threads::Int
end

function Auditor(X, losses::Numbers; labels = nothing, threads::Integer = default_threads(),
                 options...)
    reading, options = split_reading(options)
    settings = job_options(:audit, (; threads, options...)).audit
    features = features_of(X; reading...)
    rows, count = features.data, length(features.data)
    losses = copy(doubles("losses", losses, count))
    classes, numbers = find_classes(labels, count)
    names, class_names = Names(feature_titles(features)), Names(classes.names)
    borrowed = (rows, losses, names, numbers, class_names)
    GC.@preserve borrowed begin
        data = evenly_audit_data(sizeof(evenly_audit_data), classes.count, address(rows),
                                 address(losses), count, address(names), address(numbers),
                                 address(class_names), C_NULL)
        memory = bytes_for(evenly_audit_size, data, settings)
        handle = Handle{evenly_audit}(memory, evenly_audit_init, data, settings; borrowed)
    end
    return Auditor(handle, count, threads)
end

function Auditor(X, column::Union{Symbol,AbstractString}; ignore_columns = nothing, options...)
    keys = column_keys(X)
    place = findfirst(key -> string(key) == string(column), keys)
    isnothing(place) && throw(ArgumentError("there is no column $column of losses"))
    losses = Float64.(coalesce.(getproperty(X, keys[place]), NaN))
    return Auditor(X, losses; ignore_columns = (several(ignore_columns)..., column), options...)
end

"Features without names are called by their numbers among all the columns."
function feature_titles(features::Features)
    isnothing(features.names) || return features.names
    numbers = isnothing(features.table) ? (1:features.data.view.columns) :
              findall(column -> column.kind !== :unused, columns(features.table))
    return ["feature_$number" for number in numbers]
end

Base.show(io::IO, job::Auditor) = print(io, "Evenly.Auditor($(job.count) observations)")

stepper(::Auditor) = evenly_audit_step

function condition_of(job::Auditor, slice, number, examples)
    told = blank(evenly_condition)
    evenly_audit_condition(job.handle, slice, number, told)
    about = described(told)
    text = about.test === :cluster ? "like observations $(join(first(examples, 3), ", "))" : about.text
    levels = [unsafe_string(unsafe_load(told.levels, k)) for k in 1:told.level_count]
    return (; text, about.test, about.name, feature = from_one(told.column), levels, about.low,
            about.high, includes_low = told.includes_low != 0, includes_high = told.includes_high != 0)
end

function slice_of(job::Auditor, number)
    told = blank(evenly_slice)
    evenly_audit_slice(job.handle, number, told)
    examples = [unsafe_load(told.examples, k) + 1 for k in 1:told.example_count]
    conditions = [condition_of(job, number, k - 1, examples) for k in 1:told.conditions]
    members = zeros(Int64, told.rows)
    evenly_audit_rows(job.handle, number, members)
    return (; text = join((condition.text for condition in conditions), " and "), conditions,
            told.rows, told.confirming_rows, told.share, told.loss, told.low, told.high,
            told.observed_loss, told.gamma, told.worst_case, examples, members = members .+ 1)
end

"""
    audit(X, losses; labels, progress, options...) -> (; slices, assigned, finding, message, loss, ...)
    audit(auditor)

The slices where a model does worst, such as `"city = Oslo and age > 45"`, with the keywords of
[`Auditor`](@ref). They are found on some observations and confirmed on the others, so `slices` is
empty when nothing stands out. Each has its `text`, `conditions`, `members` and `share`; its `loss`,
with the confidence interval from `low` to `high`; and the `worst_case` at its `gamma`. `assigned`
has for each observation the number of the first slice that holds it, or 0.
"""
audit(X, losses; progress = identity, options...) = audit(finish!(Auditor(X, losses; options...); progress))

function audit(job::Auditor)
    return lock(job.handle) do
        summary = output(evenly_audit_summary, evenly_audit_describe, job.handle)
        assigned = zeros(Int32, job.count)
        evenly_audit_assign(job.handle, assigned)
        (; summary..., message = from_one(summary.message),
         slices = [slice_of(job, number - 1) for number in 1:summary.slices],
         assigned = assigned .+ 1)
    end
end
