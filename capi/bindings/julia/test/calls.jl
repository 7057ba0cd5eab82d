# Each argument reaches the right place, and wrong ones are Julia's usual errors.

"One layer whose network is all zeros: the standard normal in two dimensions."
normal() = Evenly.import_flow([1; 2;;], [3], zeros(25); feature_names = [:x, :y])
log_normal(X) = [-sum(abs2, x) / 2 - log(2π) for x in eachcol(X)]

const CLOUD = Evenly.sample(normal(), 600)
const SIDES = [x > 1 ? "far" : "near" for x in CLOUD[1, :]]
const SMALL = (layers = 1, hidden = 8, max_epochs = 2)

@testset "an imported identity flow is the standard normal" begin
    flow = Evenly.forward(normal(), CLOUD)
    @test flow.log_density ≈ log_normal(CLOUD) rtol = 1e-5
    @test flow.gradient ≈ -CLOUD rtol = 1e-5
    @test Evenly.inverse(normal(), flow.latent) ≈ CLOUD rtol = 1e-5
    @test Evenly.features(normal())[2].name == "y"
end

@testset "any kind of matrix gives the right result" begin
    tall = permutedims(CLOUD)
    views = (view(CLOUD, 2:-1:1, 600:-3:1), view(CLOUD, :, [5, 1]))
    for X in (Float32.(CLOUD), tall', views..., [1 2; 3 4])
        @test Evenly.score(normal(), X) ≈ log_normal(X) rtol = 1e-5
    end
    @test Evenly.score(normal(), zeros(2, 0)) == []
    @test Evenly.Observations(tall').view.data == pointer(tall)
    out = zeros(Float32, 2, 600)
    Evenly.score!(view(out, 2, :), normal(), CLOUD; scratch = Evenly.scratch(normal()))
    @test out[2, :] ≈ log_normal(CLOUD) rtol = 1e-5
end

@testset "a calibrated model weighs, and survives copying and serialising" begin
    model = deepcopy(Evenly.calibrate(normal(), CLOUD; tau = 0.25))
    stream = IOBuffer()
    serialize(stream, model)
    GC.gc()
    out = zeros(600)
    @test Evenly.weigh!(out, model, CLOUD) === out
    @test sum(out) ≈ 600
    weights = Evenly.weigh(deserialize(seekstart(stream)), CLOUD)
    @test (weights, weights.summary.tau) == (out, 0.25)
    @test Evenly.weight_lipschitz(model, CLOUD).kind == :lower_estimate
    half = Evenly.box_distances(model, [0, -9], [9, 9]; samples = 4000)
    @test half.outside_mass ≈ 0.5 atol = 0.05
end

@testset "a fit keeps its inputs alive, and balances its classes" begin
    fit = Evenly.Fit(copy(CLOUD); labels = copy(SIDES), threads = 2, folds = 2, SMALL...)
    @test_throws EvenlyError Evenly.weigh(fit)
    GC.gc()
    @test !Evenly.step!(fit).done
    stages = Symbol[]
    Evenly.finish!(fit; progress = now -> push!(stages, now.stage))
    @test :train in stages
    @test Evenly.classes(Evenly.Model(fit))[1].name == "far"
    @test Evenly.weigh(fit).summary.class_shares ≈ [0.5, 0.5]
    @test Evenly.score(fit) ≈ Evenly.score(Evenly.Model(fit), CLOUD; labels = SIDES)
    @test Evenly.score(fit; out_of_fold = true) != Evenly.score(fit)
    @test count(==(:held_out), Evenly.roles(fit)) == Evenly.info(fit).held_out_rows
end

@testset "the one-line calls log warnings but not routine events, and features count from 1" begin
    X = [CLOUD; ones(1, 600)]
    weights = @test_logs (:warn, r"more epochs") Evenly.weigh(X; SMALL...)
    @test any(contains("feature 3"), Evenly.warnings(Evenly.finish!(Evenly.Fit(X; SMALL...))))
    @test sum(weights) ≈ 600
    kept = @test_logs min_level = Base.CoreLogging.Error Evenly.select(X, 600; tau = 0.5, SMALL...)
    @test (kept, kept.summary.tau) == (1:600, 0.5)
    @test occursin("column", Evenly.explain(:constant_columns))
end

@testset "tuning tries no weights first, and gives weights of mean 1" begin
    for (y, regression) in ((SIDES, false), (CLOUD[1, :], true))
        weights = Evenly.tune(CLOUD, y, CLOUD, y; regression, groups = SIDES, SMALL...)
        @test sum(weights) ≈ 600
        @test weights.summary.criterion == :worst_group
        @test weights.summary.candidates[1].weighting == :none
    end
end

@testset "a cold collector fits a model, and keeps it over a restart" begin
    collector = Evenly.Collector(2; keep = 10, SMALL...)
    Evenly.offer!(collector, CLOUD)
    restarted = Evenly.load_collector(Evenly.save(Evenly.finish!(collector)))
    @test Evenly.info(restarted).rows == 600
    @test Evenly.save(Evenly.Model(restarted)) == Evenly.save(Evenly.Model(collector))
    @test_throws ArgumentError deepcopy(collector)
end

@testset "weights are inverse densities, and observations follow them from 1" begin
    @test Evenly.weigh_by_density([0, log(3)]; tau = 1, cap_quantile = 1) ≈ [1.5, 0.5]
    @test Evenly.heaviest([0, 2, 0, 1], 2) == Evenly.select_by_weight([0, 2, 0, 1], 2) == [2, 4]
    sampler = Evenly.Sampler([0, 2, 0, 1])
    @test sort(unique(Evenly.draw(sampler, 40))) == [2, 4]
    @test Evenly.draw(sampler, 20; first = 21) == Evenly.draw(sampler, 40)[21:end]
end

@testset "the risk calls give their closed forms" begin
    exact = Evenly.dd_risk(0.25, 0.1).dd_risk
    @test Evenly.assess([false, true], 0.1; weights = [3, 1]).worst_case[2] ≈ exact
    @test Evenly.tangent_bound(0.25, 0.1, exact) ≈ exact
    @test Evenly.risk_budget(exact, 0.1) ≈ 0.25
    @test Evenly.gamma_budget(exact, 0.25) ≈ 0.1
    @test Evenly.shift_bound(0.1, 0.2; estimated = false).distance_term ≈ 0.2
    @test Evenly.finetuning_bound(0.1, 0.02; estimated = true).value ≈ 0.5
    @test Evenly.validation_bound(0.1; count = 10, kl = 1, tail_probability = 0,
                                  estimated = false).cautions == [:vacuous]
    bound = Evenly.rebalancing_bound(0.1; count = 100, max_weight = 2, loss_lipschitz = 3,
                                     weight_lipschitz = 5, wasserstein = 0.01, confidence = 0.9,
                                     reweighted_distance = 0.2, estimated = true)
    @test bound.transport_term ≈ 0.11
    points, shifted = [0.25 0.75], [3.25 4.75]
    @test Evenly.wasserstein(points, shifted).value ≈ 3.5
    @test Evenly.entropy(points, [0], [1]; bins = 2).entropy ≈ log(2)
    @test Evenly.adversary(points, [0, 1], [0], [1]; bins = 2, gamma = 1).chosen == [false, true]
    @test isnan(Evenly.pareto_k([0, 1]).value)
    @test Evenly.movement([points, [0.0]], [shifted, [12.0]]).distance ≈ 13
    @test Evenly.choose_checkpoint([0, 2, 1], [0.9, 0.1, 0.2]; max_risk = 0.5) == 3
end

@testset "gamma is estimated from a second set, with or without weights" begin
    coin(period) = (; flat = zeros(400), side = [i % period == 0 ? "heads" : "tails" for i in 1:400])
    found = Evenly.estimate_gamma(coin(10), reverse(coin(2)))
    @test found.gamma ≈ (log(5) + log(5 / 9)) / 2 atol = 0.04
    @test (found.kind, found.feature) == (:lower_estimate, 2)
    weights = [i % 10 == 0 ? 9 : 1 for i in 1:400]
    @test Evenly.estimate_gamma(coin(10), coin(2); weights).gamma < 0.01
    @test Evenly.estimate_gamma(CLOUD, CLOUD .+ 100).cautions == [:no_gamma]
    @test_throws DimensionMismatch Evenly.estimate_gamma(CLOUD, CLOUD; weights = [1])
    @test_throws "no option sed" Evenly.estimate_gamma(CLOUD, CLOUD; sed = 1)
end

@testset "wrong shapes, types and values are errors" begin
    @test_throws DimensionMismatch Evenly.score(normal(), CLOUD')
    @test_throws DimensionMismatch Evenly.score!(zeros(3), normal(), CLOUD)
    @test_throws DimensionMismatch Evenly.weigh(CLOUD; labels = [1, 2])
    @test_throws DimensionMismatch Evenly.assess([0, 1], 0.1; weights = [1])
    @test_throws MethodError Evenly.weigh(["a" "b"])
    @test_throws "no option layer;" Evenly.weigh(CLOUD; layer = 2)
    @test_throws "use one of" Evenly.weigh(CLOUD; reducer = :tsne)
    @test_throws "label 2 is missing" Evenly.weigh([1.0 2.0]; labels = [1, missing])
    @test_throws "observation 2, feature 1" Evenly.score(normal(), [0 missing; 0 0])
    @test_throws EvenlyError Evenly.score(normal(), CLOUD; scratch = UInt8[0])
    @test_throws EvenlyError Evenly.select_by_weight([1.0], typemax(Int))
    @test_throws EvenlyError Evenly.load(codeunits("not a model"))
end
