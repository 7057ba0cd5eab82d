# The C ABI's calls, under their C names. The tests have the C compiler check each signature.

const SIGNATURES = Dict{Symbol,Vector{DataType}}()

"""
Declares a call that returns a status. The Julia function leaves out the last argument, the error,
and throws instead. It takes `nothing` for NULL.
"""
macro c_call(call)
    name, types = call.args[1], call.args[2:end]
    arguments = [Symbol(:argument, i) for i in eachindex(types)]
    passed = [:(something($argument, C_NULL)) for argument in arguments]
    return esc(quote
        SIGNATURES[$(QuoteNode(name))] = [$(types...), Ptr{evenly_error}]
        function $name($(arguments...))
            failure = blank(evenly_error)
            status = ccall(($(QuoteNode(name)), library), Int32, ($(types...), Ptr{evenly_error}),
                           $(passed...), failure)
            status == 0 || throw(EvenlyError(failure))
            return nothing
        end
    end)
end

@c_call evenly_pool_size(Int32, Ptr{Csize_t})
@c_call evenly_pool_init(Int32, Ptr{Cvoid}, Csize_t, Ptr{Ptr{evenly_pool}}, Ptr{evenly_parallel})

@c_call evenly_load_options_init(Csize_t, Ptr{evenly_load_options})
@c_call evenly_model_load_size(Ptr{Cvoid}, Csize_t, Ptr{evenly_load_options}, Ptr{Csize_t})
@c_call evenly_model_load(Ptr{Cvoid}, Csize_t, Ptr{evenly_load_options}, Ptr{Cvoid}, Csize_t,
    Ptr{Ptr{evenly_model}})
@c_call evenly_model_save_size(Ptr{evenly_model}, Ptr{Csize_t})
@c_call evenly_model_save(Ptr{evenly_model}, Ptr{Cvoid}, Csize_t)
@c_call evenly_model_describe(Ptr{evenly_model}, Ptr{evenly_model_info})
@c_call evenly_model_describe_column(Ptr{evenly_model}, Int32, Ptr{evenly_column_info})
@c_call evenly_model_describe_class(Ptr{evenly_model}, Int32, Ptr{evenly_class_info})
@c_call evenly_model_scratch_size(Ptr{evenly_model}, Int32, Ptr{Csize_t})
@c_call evenly_model_score(Ptr{evenly_model}, Ptr{evenly_matrix}, Ptr{Int32}, Ptr{evenly_parallel},
    Ptr{Cvoid}, Csize_t, Ptr{Float64})
@c_call evenly_model_weigh(Ptr{evenly_model}, Ptr{evenly_matrix}, Ptr{Int32}, Ptr{evenly_parallel},
    Ptr{Cvoid}, Csize_t, Ptr{Float64}, Ptr{evenly_weight_summary})
@c_call evenly_model_transform(Ptr{evenly_model}, Ptr{evenly_matrix}, Ptr{evenly_parallel},
    Ptr{Cvoid}, Csize_t, Ptr{Float64})
@c_call evenly_model_forward(Ptr{evenly_model}, Ptr{evenly_matrix}, Ptr{Int32}, Ptr{Cvoid}, Csize_t,
    Ptr{Float64}, Ptr{Float64}, Ptr{Float64})
@c_call evenly_model_inverse(Ptr{evenly_model}, Ptr{evenly_matrix}, Ptr{Int32}, Ptr{Cvoid}, Csize_t,
    Ptr{Float64})
@c_call evenly_model_sample(Ptr{evenly_model}, Ptr{Int32}, Int64, UInt64, Ptr{Cvoid}, Csize_t,
    Ptr{Float64})
@c_call evenly_model_import_size(Ptr{evenly_flow_arrays}, Ptr{Csize_t})
@c_call evenly_model_import(Ptr{evenly_flow_arrays}, Ptr{Cvoid}, Csize_t, Ptr{Ptr{evenly_model}})

@c_call evenly_fit_options_init(Int32, Csize_t, Ptr{evenly_fit_options})
@c_call evenly_fit_size(Ptr{evenly_matrix}, Ptr{Int32}, Ptr{evenly_fit_options}, Ptr{Csize_t})
@c_call evenly_fit_init(Ptr{evenly_matrix}, Ptr{Int32}, Ptr{evenly_fit_options},
    Ptr{evenly_weight_options}, Ptr{Cvoid}, Csize_t, Ptr{Ptr{evenly_fit}})
@c_call evenly_calibrate_size(Ptr{evenly_model}, Int64, Int32, Ptr{Csize_t})
@c_call evenly_calibrate_init(Ptr{evenly_model}, Ptr{evenly_matrix}, Ptr{Int32},
    Ptr{evenly_weight_options}, Int32, Ptr{Cvoid}, Csize_t, Ptr{Ptr{evenly_fit}})
@c_call evenly_fit_step(Ptr{evenly_fit}, Ptr{evenly_parallel}, Ptr{evenly_progress})
@c_call evenly_fit_model(Ptr{evenly_fit}, Ptr{Ptr{evenly_model}})
@c_call evenly_fit_weights(Ptr{evenly_fit}, Int32, Ptr{Float64}, Ptr{Float64},
    Ptr{evenly_weight_summary})
@c_call evenly_fit_row_roles(Ptr{evenly_fit}, Ptr{UInt8})
@c_call evenly_fit_describe(Ptr{evenly_fit}, Ptr{evenly_fit_summary})

@c_call evenly_weight_options_init(Int32, Csize_t, Ptr{evenly_weight_options})
@c_call evenly_weigh_size(Int64, Int32, Ptr{Csize_t})
@c_call evenly_weigh(Ptr{Float64}, Ptr{Int32}, Int64, Int32, Ptr{evenly_weight_options}, Ptr{Cvoid},
    Csize_t, Ptr{Float64}, Ptr{evenly_weight_summary})
@c_call evenly_heaviest(Ptr{Float64}, Ptr{Float64}, Int64, Int64, Ptr{Int64})
@c_call evenly_select_fit_options_init(Csize_t, Ptr{evenly_fit_options})
@c_call evenly_select_options_init(Int32, Csize_t, Ptr{evenly_weight_options})
@c_call evenly_select_size(Int64, Int32, Ptr{Csize_t})
@c_call evenly_select(Ptr{Float64}, Ptr{Int32}, Int64, Int32, Int64, UInt64,
    Ptr{evenly_weight_options}, Ptr{Cvoid}, Csize_t, Ptr{Int64}, Ptr{Float64},
    Ptr{evenly_weight_summary})
@c_call evenly_select_weighted_size(Int64, Ptr{Csize_t})
@c_call evenly_select_weighted(Ptr{Float64}, Int64, Int64, UInt64, Ptr{Cvoid}, Csize_t, Ptr{Int64},
    Ptr{Float64})
@c_call evenly_sampler_size(Int64, Ptr{Csize_t})
@c_call evenly_sampler_init(Ptr{Float64}, Int64, Ptr{Cvoid}, Csize_t, Ptr{Ptr{evenly_sampler}})
@c_call evenly_sampler_draw(Ptr{evenly_sampler}, Int64, Int64, UInt64, Ptr{Int64})

@c_call evenly_tune_options_init(Csize_t, Ptr{evenly_tune_options})
@c_call evenly_tune_size(Ptr{evenly_tune_data}, Ptr{evenly_fit_options}, Ptr{evenly_tune_options},
    Ptr{Csize_t})
@c_call evenly_tune_init(Ptr{evenly_tune_data}, Ptr{evenly_fit_options}, Ptr{evenly_tune_options},
    Ptr{Cvoid}, Csize_t, Ptr{Ptr{evenly_tune}})
@c_call evenly_tune_step(Ptr{evenly_tune}, Ptr{evenly_parallel}, Ptr{evenly_progress})
@c_call evenly_tune_describe(Ptr{evenly_tune}, Ptr{evenly_tune_summary})
@c_call evenly_tune_describe_candidate(Ptr{evenly_tune}, Int32, Ptr{evenly_tune_candidate})
@c_call evenly_tune_weights(Ptr{evenly_tune}, Ptr{Float64})

@c_call evenly_collector_options_init(Csize_t, Ptr{evenly_collector_options})
@c_call evenly_collector_size(Ptr{evenly_model}, Ptr{evenly_collector_options}, Ptr{Csize_t})
@c_call evenly_collector_init(Ptr{evenly_model}, Ptr{evenly_collector_options}, Ptr{Cvoid}, Csize_t,
    Ptr{Ptr{evenly_collector}})
@c_call evenly_collector_cold_size(Int32, Ptr{evenly_collector_options}, Ptr{evenly_fit_options},
    Ptr{Csize_t})
@c_call evenly_collector_cold_init(Int32, Ptr{evenly_collector_options}, Ptr{evenly_fit_options},
    Ptr{Cvoid}, Csize_t, Ptr{Ptr{evenly_collector}})
@c_call evenly_collector_offer(Ptr{evenly_collector}, Ptr{evenly_matrix}, Ptr{Int32},
    Ptr{evenly_decision})
@c_call evenly_collector_step(Ptr{evenly_collector}, Ptr{evenly_parallel}, Ptr{evenly_progress})
@c_call evenly_collector_describe(Ptr{evenly_collector}, Ptr{evenly_collector_info})
@c_call evenly_collector_read(Ptr{evenly_collector}, Int64, Ptr{Int64}, Ptr{Float64})
@c_call evenly_collector_model(Ptr{evenly_collector}, Ptr{Ptr{evenly_model}})
@c_call evenly_collector_save_size(Ptr{evenly_collector}, Ptr{Csize_t})
@c_call evenly_collector_save(Ptr{evenly_collector}, Ptr{Cvoid}, Csize_t)
@c_call evenly_collector_load_size(Ptr{evenly_model}, Ptr{Cvoid}, Csize_t, Ptr{Csize_t})
@c_call evenly_collector_load(Ptr{evenly_model}, Ptr{Cvoid}, Csize_t, Ptr{Cvoid}, Csize_t,
    Ptr{Ptr{evenly_collector}})
@c_call evenly_collector_cold_load_size(Ptr{Cvoid}, Csize_t, Ptr{Csize_t})
@c_call evenly_collector_cold_load(Ptr{Cvoid}, Csize_t, Ptr{Cvoid}, Csize_t,
    Ptr{Ptr{evenly_collector}})

@c_call evenly_dd_risk(Float64, Float64, Ptr{evenly_risk_report})
@c_call evenly_risk_options_init(Csize_t, Ptr{evenly_risk_options})
@c_call evenly_assess_size(Int64, Ptr{Csize_t})
@c_call evenly_assess(Ptr{Float64}, Ptr{Float64}, Int64, Float64, Ptr{evenly_risk_options},
    Ptr{Cvoid}, Csize_t, Ptr{Float64}, Ptr{evenly_risk_report})
@c_call evenly_tangent_bound(Float64, Float64, Float64, Ptr{Float64})
@c_call evenly_risk_budget(Float64, Float64, Ptr{Float64})
@c_call evenly_gamma_budget(Float64, Float64, Ptr{Float64})
@c_call evenly_pareto_k(Ptr{Float64}, Int64, Ptr{Cvoid}, Csize_t, Ptr{evenly_estimate})
@c_call evenly_wasserstein_size(Int64, Ptr{Csize_t})
@c_call evenly_wasserstein(Ptr{evenly_matrix}, Ptr{evenly_matrix}, Int64, UInt64, Ptr{Cvoid},
    Csize_t, Ptr{evenly_estimate})
@c_call evenly_estimator_size(Ptr{evenly_model}, Ptr{Csize_t})
@c_call evenly_weight_lipschitz(Ptr{evenly_model}, Ptr{evenly_matrix}, Ptr{Int32}, Ptr{Cvoid},
    Csize_t, Ptr{evenly_estimate})
@c_call evenly_box_distances(Ptr{evenly_model}, Ptr{Float64}, Ptr{Float64}, Int64, Int64, UInt64,
    Ptr{Cvoid}, Csize_t, Ptr{evenly_box_report})
@c_call evenly_shift_bound(Float64, Float64, Int32, Ptr{evenly_bound})
@c_call evenly_rebalancing_bound(Float64, Int64, Float64, Float64, Float64, Float64, Float64,
    Float64, Int32, Ptr{evenly_bound})
@c_call evenly_validation_bound(Float64, Int64, Float64, Float64, Int32, Ptr{evenly_bound})
@c_call evenly_finetuning_bound(Float64, Float64, Int32, Ptr{evenly_bound})
@c_call evenly_movement_add(Ptr{evenly_matrix}, Ptr{evenly_matrix}, Ptr{evenly_matrix},
    Ptr{evenly_matrix}, Ptr{evenly_movement})
@c_call evenly_choose_checkpoint(Ptr{Float64}, Ptr{Float64}, Int64, Float64, Ptr{Int64})
@c_call evenly_entropy_size(Int64, Ptr{Csize_t})
@c_call evenly_entropy(Ptr{evenly_matrix}, Ptr{Float64}, Ptr{Float64}, Int64, Ptr{Cvoid}, Csize_t,
    Ptr{evenly_entropy_report})
@c_call evenly_adversary(Ptr{evenly_matrix}, Ptr{Float64}, Ptr{Float64}, Ptr{Float64}, Int64,
    Float64, Ptr{Cvoid}, Csize_t, Ptr{UInt8}, Ptr{evenly_estimate})
