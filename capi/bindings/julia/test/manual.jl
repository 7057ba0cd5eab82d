# The samples of docs/julia.md.

@testset "the manual" begin
    X, y, losses = CLOUD, SIDES, CLOUD[1, :] .> 1

    weights = Evenly.weigh(X; labels = y)  # one for each column of X, with mean 1
    kept = Evenly.select(X, 100)           # 100 distinct columns: use X[:, kept]

    model = Evenly.fit(X; reducer = :none, layers = 3, ess_fraction = 0.5)
    report = Evenly.assess(losses, 0.5; confidence = 0.95)

    collector = Evenly.Collector(2; rate = 0.1, method = :cover)
    stored = [x for x in eachcol(X) if Evenly.offer!(collector, x).keep]

    batches = [X[:, part] for part in Iterators.partition(1:600, 100)]
    logger = Evenly.Collector(2; rate = 0.1, before = 4, after = 2, max_gap = 100)
    recent, logged = zeros(2, 0), []
    for batch in batches
        recent = [recent[:, max(1, end - logger.lookback + 1):end] batch]
        push!(logged, recent[:, end .- Evenly.collect!(logger, batch).ages])
    end

    devices = [Evenly.Collector(2; keep = 20, device) for device in eachindex(batches)]
    foreach(Evenly.offer!, devices, batches)
    merged = Evenly.merge_states(devices, 50)  # or their saved bytes, or paths
    best = [batches[state][:, i] for (state, i) in zip(merged.states, merged.observations)]

    flights = MIXED[keys(MIXED)[2:end]]
    chosen = Evenly.select(flights, 30; categories = :late, missing_values = -9999,
                           min_per = :carrier => 3)
    crews = Evenly.select(flights, 30; group_column = :crew)

    @test (length(unique(flights.carrier[chosen])), length(unique(flights.crew[crews]))) == (5, 5)
    @test sum(weights) ≈ 600
    @test size(X[:, kept]) == (2, 100)
    @test length(stored) == Evenly.info(collector).kept
    @test (sum(part -> size(part, 2), logged), length(unique(best))) == (Evenly.info(logger).kept, 50)
    @test report.risk < report.dd_risk < report.dd_risk_upper
end
