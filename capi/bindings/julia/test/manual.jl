# The samples of docs/julia.md.

@testset "the manual" begin
    X, y, losses = CLOUD, SIDES, CLOUD[1, :] .> 1

    weights = Evenly.weigh(X; labels = y)  # one for each column of X, with mean 1
    kept = Evenly.select(X, 100)           # 100 distinct columns: use X[:, kept]

    model = Evenly.fit(X; reducer = :none, layers = 3, ess_fraction = 0.5)
    collector = Evenly.Collector(model; rate = 0.1)
    stored = [x for x in eachcol(X) if Evenly.offer!(collector, x).keep]
    report = Evenly.assess(losses, 0.5; confidence = 0.95)

    flights = MIXED[keys(MIXED)[2:end]]
    chosen = Evenly.select(flights, 30; categories = :late, missing_values = -9999,
                           min_per = :carrier => 3)
    crews = Evenly.select(flights, 30; group_column = :crew)

    @test (length(unique(flights.carrier[chosen])), length(unique(flights.crew[crews]))) == (5, 5)
    @test sum(weights) ≈ 600
    @test size(X[:, kept]) == (2, 100)
    @test length(stored) == Evenly.info(collector).kept
    @test report.risk < report.dd_risk < report.dd_risk_upper
end
