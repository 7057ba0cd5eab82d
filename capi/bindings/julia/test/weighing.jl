# The weighing of tests/conformance/make_weighing.py.

@testset "weighing by any method" begin
    path(name) = joinpath(ROOT, "tests", "conformance", name)
    expected = Dict(words[1] => parse.(Float64, words[2:end]) for words in split.(eachline(path("weighing.txt"))))
    cells = parse.(Float64, stack(split.(readlines(path("shortcut.csv"))[2:end], ',')))
    X, y, targets = cells[1:4, :], Int.(cells[5, :]), cells[6, :]

    @testset "the planted groups are found and evened out" begin
        job = Evenly.finish!(Evenly.Weighing(X; labels = y, method = :shortcut))
        weights, found = Evenly.weigh(job), Evenly.shortcut(job)
        minority = findall(found.looks .!= y)

        @test found.finding == :shortcut
        @test minority == [i for i in 1:480 if i % 20 in (1, 2)]
        @test found.groups == expected["groups"] .+ 1
        @test isapprox(weights, expected["weights"]; rtol = only(expected["tolerance"]))
        @test weights == @test_logs Evenly.weigh(X; labels = y, method = :shortcut)
        @test_throws "no model" Evenly.Model(job)
        @test_throws "two classes" Evenly.weigh(X; labels = fill(1, 480), method = :shortcut)
        @test_throws "label for each" Evenly.weigh(X; method = :shortcut)
        @test_throws "tau has no use" Evenly.weigh(X; labels = y, method = :shortcut, tau = 1)
    end

    @testset "wrong labels are suspects, and no shortcut" begin
        plain, wrong = copy(X), 1:15:480
        plain[1, :] += 8 * ((y .== 7) - expected["looks"])
        labels = [i in wrong ? 10 - y[i] : y[i] for i in 1:480]
        found = Evenly.shortcut(Evenly.finish!(Evenly.Weighing(plain; labels, method = :shortcut)))
        @test length(found.suspects) > 16 && found.suspects ⊆ wrong
        @test found.suspect_looks == y[found.suspects]
        @test_logs (:warn, found.message) Evenly.weigh(plain; labels, method = :shortcut)
    end

    @testset "rare targets weigh more, and later ones alike" begin
        ess = only(expected["ess"])
        job = Evenly.finish!(Evenly.Weighing(targets; regression = true, ess))
        weights = Evenly.weigh(job)
        @test weights.summary.ess_fraction ≈ ess atol = 0.01
        @test weights[Int(only(expected["rare_row"])) + 1] > 1 > weights[Int(only(expected["usual_row"])) + 1]
        @test Evenly.weigh(Evenly.Model(job), targets[1:9]') ≈ weights[1:9] rtol = 1e-4
        @test Evenly.weigh(X; labels = targets, regression = true, ess) == weights
        @test_throws "only the method shortcut" Evenly.shortcut(job)
        @test_throws "observation 3" Evenly.weigh([1, 2, missing]; regression = true)
        @test_throws "must be numbers" Evenly.weigh(["a", "b"]; regression = true)
        @test_throws "give labels" Evenly.weigh(X; regression = true)
        @test_throws DimensionMismatch Evenly.weigh(X; labels = targets[2:end], regression = true)
        @test_logs (:warn, r"regression = true") Evenly.Weighing(X; labels = targets)
        @test_logs Evenly.Weighing(X; labels = targets, regression = false)
    end

    @testset "tuning tries the shortcut, and infers groups" begin
        small = (reducer = :none, scaling = :robust, SMALL...)
        told = Evenly.tune(X, y, X, y; small...).summary
        @test (told.candidates[3].weighting, told.shortcut_found, told.groups_inferred) === (:shortcut, true, false)
        told = Evenly.tune(X, y, X, y; infer_groups = true, small...).summary
        @test (told.criterion, told.groups_inferred) === (:worst_group, true)
        @test_logs (:warn, r"No groups") Evenly.tune(X, y, X[:, 3:20], y[3:20]; infer_groups = true, small...)
    end
end
