# Keywords into option structs, and result structs into named tuples.

const RISK_NOTES = ("EVENLY_RISK", (
    :exact, :bound, :estimate, :upper_estimate, :lower_estimate, :covers_uniform, :covers_sampled,
    :covers_reweighted, :vacuous, :vacuous_limit, :no_loss_seen, :few_rows, :heavy_tail,
    :unbounded_loss, :chance_floor))

"For each field that holds one of several values: the C prefix, and their names from 0."
const CHOICES = Dict{Symbol,Tuple}(
    :status => ("EVENLY", (
        :ok, :bad_argument, :short_buffer, :bad_data, :unknown_label, :bad_file, :newer_version,
        :unsupported, :too_large, :not_ready, :system)),
    :preset => ("EVENLY_PRESET", (:default, :paper)),
    :kernels => ("EVENLY_KERNELS", (:auto, :scalar, :sse2, :avx2, :avx512, :neon)),
    :stage => ("EVENLY_STAGE", (:check, :reduce, :train, :calibrate, :folds, :probe, :done,
                                :select)),
    :reducer => ("EVENLY_REDUCE", (:auto, :none, :pca, :umap)),
    :scaling => ("EVENLY_SCALE", (:robust, :zscore, :max_norm)),
    :units => ("EVENLY_UNITS", (:auto, :shared, :mixed)),
    :label_rule => ("EVENLY_LABELS", (:balanced, :paper, :ratio)),
    :use => ("EVENLY_COLUMN", (:used, :constant, :dependent)),
    :role => ("EVENLY_ROW", (:unused, :training, :held_out, :outlier)),
    :criterion => ("EVENLY_CRITERION", (:balanced, :worst_group)),
    :weighting => ("EVENLY_WEIGHTING", (:none, :classes, :density, :class_density)),
)

"For each field that holds flags: the C prefix, and their names from the lowest bit."
const FLAGS = Dict{Symbol,Tuple}(
    :warnings => ("EVENLY_WARN", (
        :collapsed, :small_class, :constant_columns, :dependent_columns, :outliers, :repeated_rows,
        :all_rows_equal, :few_rows, :sampled, :not_converged)),
    :flags => ("EVENLY_DECISION", (:novel, :flood, :stuck, :drift)),
    :kind => RISK_NOTES, :covers => RISK_NOTES, :cautions => RISK_NOTES,
)

const HIDDEN = (:struct_size, :reserved, :in_place, :class_capacity, :class_shares, :column_names,
                :class_names)

function encode(field::Symbol, value)
    field === :tau && value === :auto && return -1.0
    haskey(CHOICES, field) || return value
    names = CHOICES[field][2]
    place = findfirst(==(value), names)
    isnothing(place) && throw(ArgumentError("$field is $(repr(value)); use one of $names"))
    return place - 1
end

function raised(field, bits)
    return Symbol[name for (i, name) in enumerate(FLAGS[field][2]) if isodd(bits >> (i - 1))]
end

function decode(field::Symbol, value)
    haskey(CHOICES, field) && return get(CHOICES[field][2], value + 1, :unknown)
    field in (:kind, :covers) && return get(raised(field, value), 1, :unknown)
    haskey(FLAGS, field) && return raised(field, value)
    field in (:done, :known, :helps, :fit_pending) && return value != 0
    field in (:winner, :last_drift_row) && return from_one(value)
    field === :name && return value == C_NULL ? nothing : unsafe_string(value)
    return value isa Integer ? Int(value) : value
end

visible_fields(value::CStruct) = filter(!in(HIDDEN), fieldnames(typeof(value)))

function described(value::CStruct)
    fields = visible_fields(value)
    return NamedTuple{fields}(map(field -> decode(field, getfield(value, field)), fields))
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

function defaults(::Type{T}, init, arguments...) where {T<:CStruct}
    options = blank(T)
    init(arguments..., sizeof(T), options)
    return options
end

fit_options(preset) = defaults(evenly_fit_options, evenly_fit_options_init, encode(:preset, preset))

function weight_options(preset)
    return defaults(evenly_weight_options, evenly_weight_options_init, encode(:preset, preset))
end

"Sets each keyword in the first of `structs` that has such a field."
function configure!(keywords, structs::CStruct...)
    # Asking for an effective sample size means nothing while `tau` is fixed.
    haskey(keywords, :ess_fraction) && (keywords = pairs((; tau = :auto, keywords...)))
    for (field, value) in keywords
        owner = findfirst(options -> field in visible_fields(options), structs)
        if isnothing(owner)
            known = join(unique(Iterators.flatmap(visible_fields, structs)), ", ")
            throw(ArgumentError("there is no option $field; the options are $known"))
        end
        setproperty!(structs[owner], field, encode(field, value))
    end
    return first(structs)
end

"""
    explain(flag)

The library's sentence for a symbol in a result's `warnings`. With `risk = true`, for one in its
`kind`, `covers` or `cautions`.
"""
function explain(flag::Symbol; risk::Bool = !(flag in FLAGS[:warnings][2]))
    bit = flag_bit(risk ? :cautions : :warnings, flag)
    risk && return unsafe_string(ccall((:evenly_risk_text, library), Cstring, (UInt32,), bit))
    return unsafe_string(ccall((:evenly_warning_text, library), Cstring, (UInt32,), bit))
end

function flag_bit(field, flag)
    place = findfirst(==(flag), FLAGS[field][2])
    isnothing(place) && throw(ArgumentError("$(repr(flag)) is not a flag of $field"))
    return UInt32(1) << (place - 1)
end
