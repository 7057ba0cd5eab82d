# The saved model gives the results that every language expects.

@testset "conformance" begin
    path(name) = joinpath(ROOT, "tests", "conformance", name)
    lines = split.(eachline(path("expected.txt")))
    expected = Dict(words[1] => parse.(Float64, words[2:end]) for words in lines)
    setting(name) = only(expected[name])
    near(got, value) = abs(got - value) <= setting("tolerance") * max(1, abs(value))
    matches(got, name) = all(near.(reshape(got, length(expected[name])), expected[name]))

    model = Evenly.load(path("model.evenly"))
    X = parse.(Float32, stack(split.(eachline(path("rows.csv")), ',')))
    labels, seed, keep = expected["labels"], Int(setting("seed")), Int(setting("keep"))

    @test matches(Evenly.transform(model, X), "coordinates")
    @test matches(Evenly.score(model, X; labels), "log_density")
    @test matches(Evenly.score(model, X; threads = 2), "log_density_without_labels")
    @test matches(Evenly.weigh(model, X; labels), "weights")
    @test Evenly.select(model, X, keep; labels, seed) == expected["selected"] .+ 1
    @test Evenly.save(model) == read(path("model.evenly"))
    halved = read(joinpath(ROOT, "tests", "abi", "models", "v2-float16.evenly"))
    @test Evenly.save(model; precision = :float16) == halved
    @test Evenly.info(Evenly.load(path("model.evenly"); precision = :float16)).precision == :float16
    @test matches([Evenly.dd_risk(setting("risk"), setting("gamma")).dd_risk], "dd_risk")

    gate = Evenly.Collector(model; rate = setting("rate"), seed)
    decisions = [Evenly.offer!(gate, x; label) for (x, label) in zip(eachcol(X), labels)]
    @test [decision.keep for decision in decisions] == expected["rate_keeps"]
    @test matches([decision.probability for decision in decisions], "rate_probabilities")

    reservoir = Evenly.Collector(model; keep, seed)
    @test first(Evenly.offer!(reservoir, X; labels)).slot == 1
    restarted = Evenly.load_collector(Evenly.save(reservoir), model)
    @test Evenly.held(restarted).observations == expected["reservoir_rows"] .+ 1

    @test first(Evenly.find_classes(labels, 64)).names == model.class_names == ["2", "10", "33"]
    @test Evenly.class_numbers(model, Any["33", 10, 2.0], 3) == [2, 1, 0]
    @test_throws "observation 2: unknown label '0'" Evenly.score(model, X[:, 1:2]; labels = [2, 0])
end

@testset "cover keeps and merges what it does in the other languages" begin
    lines = split.(eachline(joinpath(ROOT, "tests", "conformance", "stream.txt")))
    expected = Dict(line[1] => parse.(Float64, line[2:end]) for line in lines)
    near(values, name) = all(isapprox.(values, expected[name]; atol = only(expected["tolerance"])))
    logger = Evenly.Collector(2; rate = 0.1, before = 2, after = 1, max_gap = 100, seed = 7)
    kept, merged = Evenly.collect!(logger, SAMPLES), Evenly.merge_states(sensor.(0:1), 32; seed = 7)
    @test kept.observations == expected["kept_rows"] .+ 1
    @test near(kept.probabilities, "kept_probabilities")
    @test merged.states == expected["merged_states"] .+ 1
    @test merged.slots == expected["merged_slots"] .+ 1
    @test merged.observations == expected["merged_rows"] .+ 1
    @test near(merged.probabilities, "merged_probabilities")
end
