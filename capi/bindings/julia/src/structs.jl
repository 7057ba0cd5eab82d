# The C ABI's structs, under their C names. The tests have the C compiler check each one.

"A struct that is passed by address. `blank(T)` makes one that is ready for the library."
abstract type CStruct end

function Base.unsafe_convert(::Type{Ptr{T}}, value::T) where {T<:CStruct}
    return Ptr{T}(pointer_from_objref(value))
end

function blank(::Type{T}) where {T<:CStruct}
    value = T(map(zero_of, fieldtypes(T))...)
    hasfield(T, :struct_size) && (value.struct_size = sizeof(T))
    return value
end

zero_of(::Type{T}) where {T} = T(0)
zero_of(::Type{NTuple{N,T}}) where {N,T} = ntuple(_ -> T(0), Val(N))

"Declares a `CStruct` from a tuple of fields."
macro c_struct(name, fields)
    return esc(:(mutable struct $name <: CStruct
        $(fields.args...)
    end))
end

abstract type evenly_pool end
abstract type evenly_model end
abstract type evenly_fit end
abstract type evenly_sampler end
abstract type evenly_tune end
abstract type evenly_collector end

@c_struct evenly_error (
    row::Int64, column::Int64, needed_bytes::UInt64, status::Int32, message::NTuple{356,Cchar},
)

@c_struct evenly_matrix (
    data::Ptr{Cvoid}, type::Int64, rows::Int64, columns::Int64, row_stride::Int64,
    column_stride::Int64,
)

@c_struct evenly_progress (
    struct_size::UInt32, done::Int32, stage::Int32, epoch::Int32, fraction::Float64,
    training_log_likelihood::Float64, held_out_log_likelihood::Float64,
)

@c_struct evenly_parallel (
    run::Ptr{Cvoid}, context::Ptr{Cvoid}, threads::Int64,
)

@c_struct evenly_load_options (
    struct_size::UInt32, kernels::Int32, in_place::Int64,
)

@c_struct evenly_model_info (
    struct_size::UInt32, format_version::Int32, columns::Int32, dimensions::Int32, classes::Int32,
    reducer::Int32, scaling::Int32, layers::Int32, hidden::Int32, kernels::Int32, label_rule::Int32,
    warnings::UInt32, parameters::Int64, calibration_rows::Int64, tau::Float64,
    ess_fraction::Float64, max_weight::Float64, lowest_log_density::Float64,
    held_out_log_likelihood::Float64,
)

@c_struct evenly_column_info (
    struct_size::UInt32, use::Int32, step::Float64, name::Ptr{Cchar},
)

@c_struct evenly_class_info (
    struct_size::UInt32, known::Int32, rows::Int64, name::Ptr{Cchar},
)

@c_struct evenly_flow_arrays (
    struct_size::UInt32, columns::Int32, classes::Int32, layers::Int32, depth::Int64,
    widths::Ptr{Int32}, order::Ptr{Int32}, parameters::Ptr{Float32}, parameter_count::Int64,
    column_names::Ptr{Ptr{Cchar}}, class_names::Ptr{Ptr{Cchar}},
)

@c_struct evenly_fit_options (
    struct_size::UInt32, reducer::Int32, dimensions::Int32, units::Int32, scaling::Int32,
    layers::Int32, hidden::Int32, batch_size::Int32, max_epochs::Int32, patience::Int32,
    folds::Int32, kernels::Int32, threads::Int32, classes::Int32, sample_rows::Int64,
    step_rows::Int64, seed::UInt64, learning_rate::Float64, learning_rate_decay::Float64,
    held_out_fraction::Float64, column_names::Ptr{Ptr{Cchar}}, class_names::Ptr{Ptr{Cchar}},
)

@c_struct evenly_fit_summary (
    struct_size::UInt32, warnings::UInt32, epochs::Int32, best_epoch::Int32, rows::Int64,
    training_rows::Int64, held_out_rows::Int64, outlier_rows::Int64,
    training_log_likelihood::Float64, held_out_log_likelihood::Float64,
    baseline_log_likelihood::Float64,
)

@c_struct evenly_weight_options (
    struct_size::UInt32, label_rule::Int32, tau::Float64, ess_fraction::Float64,
    cap_quantile::Float64, junk_fraction::Float64,
)

@c_struct evenly_weight_summary (
    struct_size::UInt32, warnings::UInt32, tau::Float64, ess_fraction::Float64,
    capped_share::Float64, max_weight::Float64, capped_rows::Int64, classes::Int64,
    class_capacity::Int64, class_shares::Ptr{Float64},
)

@c_struct evenly_tune_data (
    struct_size::UInt32, groups::Int32, rows::Ptr{evenly_matrix}, labels::Ptr{Int32},
    targets::Ptr{Float64}, validation_rows::Ptr{evenly_matrix}, validation_labels::Ptr{Int32},
    validation_targets::Ptr{Float64}, validation_groups::Ptr{Int32},
)

@c_struct evenly_tune_options (
    struct_size::UInt32, probe_dimensions::Int32, probe_rows::Int64, cap_quantile::Float64,
    junk_fraction::Float64,
)

@c_struct evenly_tune_summary (
    struct_size::UInt32, warnings::UInt32, criterion::Int32, candidates::Int32, winner::Int32,
    helps::Int32,
)

@c_struct evenly_tune_candidate (
    struct_size::UInt32, weighting::Int32, reducer::Int32, dimensions::Int32, scaling::Int32,
    label_rule::Int32, tau::Float64, ess_fraction::Float64, risk::Float64, risk_error::Float64,
    gain::Float64, gain_error::Float64, mean_risk::Float64,
)

@c_struct evenly_collector_options (
    struct_size::UInt32, sample_rows::Int32, keep::Int64, rate::Float64, seed::UInt64, tau::Float64,
    cap_quantile::Float64, uniform_share::Float64, novel_share::Float64, repeat_distance::Float64,
    false_alarm_rows::Float64,
)

# Immutable, so that a vector of them is a C array.
struct evenly_decision
    keep::Int32
    flags::UInt32
    slot::Int64
    probability::Float64
    weight::Float64
    log_density::Float64
end

@c_struct evenly_collector_info (
    struct_size::UInt32, columns::Int32, classes::Int32, fit_pending::Int32, slots::Int64,
    rows::Int64, kept::Int64, novel_rows::Int64, flood_rows::Int64, stuck_rows::Int64,
    drift_alarms::Int64, last_drift_row::Int64, fits::Int64, tau::Float64,
)

@c_struct evenly_risk_report (
    struct_size::UInt32, kind::UInt32, covers::UInt32, cautions::UInt32, risk::Float64,
    dd_risk::Float64, zero_one_bound::Float64, additive_bound::Float64, simplified_bound::Float64,
    weighted_risk::Float64, ess::Float64, ess_fraction::Float64, pareto_k::Float64,
    pareto_k_limit::Float64, risk_upper::Float64, dd_risk_upper::Float64, rows_needed::Float64,
)

@c_struct evenly_risk_options (
    struct_size::UInt32, reserved::UInt32, confidence::Float64, max_weight::Float64, width::Float64,
)

@c_struct evenly_estimate (
    struct_size::UInt32, kind::UInt32, cautions::UInt32, reserved::UInt32, rows::Int64,
    value::Float64,
)

@c_struct evenly_box_report (
    struct_size::UInt32, kind::UInt32, distance::Float64, reweighted_distance::Float64, kl::Float64,
    tail_probability::Float64, outside_mass::Float64,
)

@c_struct evenly_bound (
    struct_size::UInt32, kind::UInt32, covers::UInt32, cautions::UInt32, value::Float64,
    confidence::Float64, risk_term::Float64, transport_term::Float64, sampling_term::Float64,
    distance_term::Float64,
)

@c_struct evenly_movement (
    struct_size::UInt32, tensors::UInt32, parameters::Int64, distance::Float64,
    fisher_distance::Float64, kl::Float64,
)

@c_struct evenly_entropy_report (
    struct_size::UInt32, kind::UInt32, cautions::UInt32, reserved::UInt32, entropy::Float64,
    uniform_entropy::Float64, gap::Float64,
)
