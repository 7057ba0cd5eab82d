# The whole jobs of tests/conformance/make_jobs.py.

@testset "whole jobs" begin
    path(name) = joinpath(ROOT, "tests", "conformance", name)
    expected = Dict(words[1] => parse.(Float64, words[2:end]) for words in split.(eachline(path("jobs.txt"))))
    matches(got, name) = all(isapprox.(got, expected[name]; rtol = 1e-4, atol = 1e-4))
    cells = stack(split.(readlines(path("table.csv"))[2:end], ','))
    X, flags, labels = parse.(Float64, cells[1:3, :]), cells[4, :] .== "True", strip.(cells[5, :], '"')
    model, settings = Evenly.load(path("table.evenly")), (kernels = :scalar, seed = 5)

    @test last(Evenly.find_classes(labels, 280)) == expected["class_numbers"]
    @test matches(Evenly.weigh_by_density(zeros(280); labels = flags), "boolean_weights")
    @test_throws "label 3 is NaN" Evenly.weigh_by_density(zeros(3); labels = [1, 2, NaN])

    weights = Base.CoreLogging.with_logger(Base.CoreLogging.NullLogger()) do
        Evenly.weigh(X; labels, layers = 1, hidden = 8, max_epochs = 3, folds = 3, settings...)
    end
    @test matches(weights, "fold_weights")

    table = (z = X[3, :], label = labels, x = X[1, :], y = X[2, :])
    @test matches(Evenly.score(model, table; labels), "log_density")
    @test matches(Evenly.score(model, X[[3, 1, 2], :]; labels, feature_names = [:z, :x, :y]), "log_density")
    @test_throws "missing 1 column" Evenly.score(model, (; table.x, table.y))

    again = Evenly.Model(Evenly.finish!(Evenly.Fit(model, X[:, 1:140]; labels = labels[1:140], tau = 0.5)))
    @test matches(Evenly.weigh(again, X; labels), "recalibrated_weights")

    @test Evenly.select(X, 21; labels, method = :cover, settings...) == expected["covered"] .+ 1
    sampled = Evenly.select(X, 21; settings...)
    @test sampled == expected["sampled"] .+ 1
    @test sum(sampled.probabilities) ≈ 21
    rest = Evenly.finish!(Evenly.Selector(X, 10; have = X[:, 1:270]))
    @test Evenly.select(rest) == 271:280
    @test Evenly.explain(rest; listed = 2).stands_for == ones(10)
end

@testset "a mixed table gives the observations that Rust chooses" begin
    lines = split.(eachline(joinpath(ROOT, "capi", "bindings", "rust", "tests", "expected", "tables.txt")))
    expected = Dict(words[1] => parse.(Int, words[2:end]) .+ 1 for words in lines)
    table = Evenly.Table(MIXED; ignore_columns = :crew)
    chosen(; rules...) = Evenly.select(table, 20; method = :cover, kernels = :scalar, seed = 5, rules...)
    @test chosen() == expected["covered"]
    @test chosen(min_per = :carrier => 3, max_per = :late => 12) == expected["quotas"]
    @test chosen(group_column = :crew) == expected["groups"]
end

@testset "the audit of make_audit.py" begin
    path(name) = joinpath(ROOT, "tests", "conformance", name)
    expected = Dict(words[1] => parse.(Float64, words[2:end]) for words in split.(eachline(path("audit.txt"))))
    cells = stack(split.(readlines(path("table.csv"))[2:end], ','))
    found = Evenly.audit(parse.(Float64, cells[1:3, :]), expected["losses"]; seed = 5,
                         labels = strip.(cells[5, :], '"'), feature_names = [:x, :y, :z])
    one, two = found.slices
    @test (one.text, two.text) == ("x > 0 and z > 0", "class = high")
    figures = one[(:rows, :share, :loss, :low, :high, :observed_loss, :gamma, :worst_case)]
    @test collect(figures) ≈ expected["figures"] rtol = 1e-6
    @test (found.assigned, two.members) == (expected["assigned"] .+ 1, expected["second_rows"] .+ 1)
end
