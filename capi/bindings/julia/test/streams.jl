# What a logger needs of a collector: cover, runs, windows, integers, names and merging.

"That of tests/conformance/make_collected.py."
const SAMPLES = stack(Int16[i * 37 % 101, 900 * (i % 170 == 169)] for i in 0:1199)

cover(features = 2; options...) = Evenly.Collector(features; method = :cover, options...)
chances(collector, X; options...) = [d.probability for d in Evenly.offer!(collector, X; options...)]

function sensor(device)
    collector = Evenly.Collector(2; keep = 24, window = 4, device)
    Evenly.collect!(collector, SAMPLES)
    return collector
end

@testset "the method is cover, unless a model or an option needs rare" begin
    method(start; options...) = Evenly.info(Evenly.Collector(start; options...)).method
    model = Evenly.fit(CLOUD; layers = 1, hidden = 8)
    @test method(2) == method(2; classes = 3) == method(model; method = :cover) == :cover
    @test method(model) == method(2; tau = 0.5) == method(2; SMALL...) == :rare
    default = Evenly.Collector(2; rate = 0.1)
    @test chances(default, CLOUD) == chances(cover(rate = 0.1), CLOUD)
    @test Evenly.Model(Evenly.finish!(default)).features == 2
    @test_throws "need a rate" cover(keep = 5, before = 2)
end

@testset "single observations and their lookback give those of one batch" begin
    start() = cover(rate = 0.1, before = 2, after = 1, max_gap = 100)
    whole, collector, stored = Evenly.collect!(start(), SAMPLES), start(), []
    for now in axes(SAMPLES, 2)
        recent = SAMPLES[:, max(1, now - collector.lookback):now]
        append!(stored, eachcol(recent[:, end .- Evenly.collect!(collector, recent[:, end]).ages]))
    end
    @test stack(stored) == SAMPLES[:, whole.observations]
    @test maximum(diff(whole.observations)) <= 100
    @test sum(d -> d.keep + d.earlier, whole.decisions) == length(stored)
    @test any(d -> d.forced, whole.decisions) && isnothing(whole.slots)
    @test_logs (:warn, r"collect!") Evenly.offer!(collector, SAMPLES)
end

@testset "a reservoir of windows gives each observation its slot" begin
    collector, slots = cover(keep = 24, window = 4), zeros(Int, 24)
    kept = Evenly.collect!(collector, SAMPLES)
    slots[kept.slots] = kept.observations
    @test slots == Evenly.held(collector).observations
    @test [d.slot for d in kept.decisions if d.keep] == kept.slots[4:4:end]
end

@testset "integers, gaps and times are read as told" begin
    expected = chances(cover(rate = 0.1), Float64.(SAMPLES))
    for X in (SAMPLES, Int32.(SAMPLES), permutedims(SAMPLES)')
        @test Evenly.Observations(X).view.data == pointer(parent(X))
        @test chances(cover(rate = 0.1), X) == expected
    end
    @test chances(cover(3; rate = 0.1, times = 3), [SAMPLES; (1:1200)']) == expected
    @test chances(cover(rate = 0.1, missing_values = 37), SAMPLES) ==
          chances(cover(rate = 0.1, missing_values = NaN), replace(SAMPLES, 37 => missing))
end

@testset "a loaded collector matches features and classes by name" begin
    log = (volts = SAMPLES[1, :], amps = SAMPLES[2, :], mode = [v > 20 ? "on" : "off" for v in SAMPLES[1, :]],
           at = DateTime(2024) .+ Second.(1:1200))
    classes = ["on", "off"]
    for start in (() -> cover(; feature_names = [:volts, :amps], classes, rate = 0.1),
                  () -> cover(log; classes, rate = 0.1))
        loaded = Evenly.load_collector(Evenly.save(start()))
        @test (loaded.feature_names[1:2], loaded.class_names) == (["volts", "amps"], classes)
        @test chances(loaded, reverse(log); labels = log.mode) == chances(start(), log; labels = log.mode)
        @test_throws "amps" Evenly.offer!(loaded, log[(:volts, :mode, :at)]; labels = log.mode)
    end
    @test_throws "distinct" cover(classes = [:on, :on])
end

@testset "an attachment comes back" begin
    stream = IOBuffer()
    Evenly.save(stream, cover(keep = 7); attachment = b"kept\0rows")
    @test Evenly.describe_state(seekstart(stream)) ==
          (needs_model = false, slots = 7, attachment = b"kept\0rows")
    @test isempty(Evenly.describe_state(Evenly.save(cover())).attachment)
    @test_throws EvenlyError Evenly.describe_state(b"junk")
end

@testset "a merge names observations that the reservoirs hold" begin
    sensors = sensor.(0:1)
    merged = Evenly.merge_states([sensors[1], Evenly.save(sensors[2])], 32)
    @test merged.observations == [Evenly.held(sensors[state]).observations[slot]
                                  for (state, slot) in zip(merged.states, merged.slots)]
    @test length.((merged.slots, Evenly.merge_states(sensors, 2^30).slots)) == (32, 48)
    @test_throws "state 2: this state has a rate" Evenly.merge_states([sensors[1], cover()], 8)
    @test_throws "give a vector" Evenly.merge_states(Evenly.save(sensors[1]), 8)
    @test_throws "number of states" Evenly.merge_states([], 8)
end
