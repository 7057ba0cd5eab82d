# Tables of numbers, categories and times. The Rust crate's tests make the same one.

const MIXED = let i = 0:239
    (id = collect(1000 .+ i),
     delay = [k % 17 == 3 ? missing : (k * 37 % 101) / 4 for k in i],
     load = Float32[(k * 53 % 97) / 8 for k in i],
     seats = [k % 29 == 7 ? missing : Int32(k * 7 % 23) for k in i],
     carrier = [k == 200 ? "rare" : k % 31 == 5 ? missing : ("AA", "UA", "DL")[k * k % 7 % 3 + 1] for k in i],
     late = [k % 5 == 0 for k in i],
     at = [DateTime(2024, 1, 1) + Hour(7k) for k in i],
     crew = [Symbol(:c, k ÷ 6) for k in i])
end

"Like a data frame: its properties are its columns, and are not its fields."
struct Frame
    columns::NamedTuple
end
Base.propertynames(frame::Frame) = collect(keys(getfield(frame, :columns)))
Base.getproperty(frame::Frame, name::Symbol) = getfield(frame, :columns)[name]

kinds(table) = [column.kind for column in Evenly.columns(table)]

@testset "a table's kinds are guessed, or given" begin
    table = Evenly.Table(Frame(MIXED))
    @test kinds(table) == [:unused, :number, :number, :number, :category, :number, :time, :category]
    id, delay, _, seats, carrier = Evenly.columns(table)
    @test (id.note, delay.gaps, seats.gaps, carrier.name, carrier.levels) == (:id, 14, 9, "carrier", 5)
    @test Evenly.warnings(table) == [id.message]
    @test (table[201, 5], table[6, 5], table[2, 2]) === ("rare", missing, "9.25")
    @test Matrix(table)[[1, 2, 3, 5, 6], 2] == [9.25, 6.625, 7, 0, 1704092400]

    given = Evenly.Table(table; numbers = :id, categories = ["LATE", 4], ignore_columns = "8",
                         times = (:load,), missing_values = ["UA", 0])
    @test kinds(given) == [:number, :number, :time, :category, :category, :category, :time, :unused]
    @test Evenly.columns(given)[5].levels == 4
    @test isequal(Matrix(Evenly.Table(reverse(MIXED); like = given)), Matrix(given))
end

@testset "every type of value is converted, and floats are not" begin
    values(column) = vec(Matrix(Evenly.Table((; column))))
    @test isequal(values(Any[1, 2.5, nothing, 1 // 4]), [1, 2.5, NaN, 0.25])
    @test isequal(values([Date(1970, 1, 2), missing, DateTime(1969, 12, 31)]), [86400, NaN, -86400])
    @test values([Time(1), Time(0, 0, 1, 500)]) == [3600, 1.5]
    @test values([Minute(2), Millisecond(250)]) == [120, 0.25]
    @test values(view([1.0, 2, 3, 4], 4:-2:1)) == [4, 2]
    @test values(['a', 'b']) == values([:a, :b]) == values(split("a b"))
    @test Evenly.Table((x = [typemax(UInt64), 0],))[1, 1] == "18446744073709551615"
    @test Evenly.Table((x = ["é"^100],))[1, 1] == "é"^100
    @test Evenly.Table((; MIXED.load)).view.data == pointer(MIXED.load)
end

@testset "a selection keeps its table's columns alive" begin
    columns = deepcopy(MIXED[(:delay, :load, :carrier)])
    expected = Evenly.select(columns, 12; min_per = :carrier => 2)
    job = Evenly.Selector(deepcopy(Evenly.Table(columns)), 12; min_per = :carrier => 2)
    VERSION >= v"1.11" && append!(columns.load, zeros(10_000))
    columns = nothing
    GC.gc()
    foreach(_ -> fill(NaN32, 240), 1:1000)
    @test Evenly.select(Evenly.finish!(job)) == expected
end

@testset "quotas and groups" begin
    kept = @test_logs (:warn, r"'id' looks like an id") Evenly.select(MIXED, 50; min_per = (carrier = 4,),
                                                                     max_per = Dict(6 => 25))
    @test count(ismissing, MIXED.carrier[kept]) >= 4 && 201 in kept
    @test (count(MIXED.late[kept]), kept.summary.short_levels) == (25, 1)

    job = Evenly.finish!(Evenly.Selector(MIXED, 40; group_column = :crew, ignore_columns = :id))
    kept = Evenly.select(job)
    @test kept == findall(in(MIXED.crew[kept]), MIXED.crew)
    @test (length(kept), kept.summary.groups) == (36, 6)
    @test size(Evenly.explain(job; listed = 6).features) == (6, 36)
    @test_throws "cannot list 7 of 6" Evenly.explain(job; listed = 7)

    have = map(column -> column[1:230], MIXED[keys(MIXED)[7:-1:2]])
    @test Evenly.select(MIXED, 10; have, ignore_columns = [:id, :crew], method = :cover) == 231:240
end

@testset "a matrix is a table only when asked" begin
    X = [CLOUD; (1:600)' .% 3]
    kept = Evenly.select(X, 30; max_per = 3 => 10)
    @test count(iszero, X[3, kept]) == 10
    @test_throws "'3'" Evenly.select(X, 31; max_per = 3 => 10)
    @test Evenly.select((x = X[1, :], y = X[2, :]), 5; have = CLOUD[:, 1:595], method = :cover) == 596:600
    @test Evenly.select(CLOUD, 5; have = (x = X[1, 1:595], y = X[2, 1:595]), method = :cover) == 596:600
    X[2, 9] = NaN
    @test_throws "observation 9, feature 2" Evenly.select(X, 30)
    @test_throws "feature 2 has NaN" Evenly.select(X, 30; categories = 3)
    @test 9 in Evenly.select(X, 30; missing_values = NaN, method = :cover)
    @test Evenly.columns(Evenly.Table([1 missing]; missing_values = missing))[1].gaps == 1
    model = Evenly.fit(X; missing_values = -9999, SMALL...)
    @test Evenly.score(model, replace(X, NaN => -9999)) == Evenly.score(model, X)
    X[2, 9] = Inf
    @test_throws "observation 9, feature 2" Evenly.Table(X)
end

@testset "a model of a table finds its features, and rare levels are rare" begin
    model = Evenly.fit(MIXED; ignore_columns = [:id, :crew], missing_values = "?", SMALL...)
    @test [(f.name, f.kind, f.has_gaps) for f in Evenly.features(model)[3:5]] ==
          [("seats", :number, true), ("carrier", :category, true), ("late", :number, false)]
    scores = Evenly.score(model, MIXED)
    @test Evenly.score(model, Frame((; reverse(MIXED)..., title = "not a column"))) == scores
    @test Evenly.score(model, Matrix(Evenly.Table(MIXED; like = model))) == scores
    @test Evenly.score(model, (; MIXED..., carrier = coalesce.(MIXED.carrier, "?"))) == scores
    @test sum(Evenly.score(model, (; MIXED..., carrier = fill("new", 240)))) < sum(scores)
    @test sum(Evenly.weigh(model, MIXED)) ≈ 240
    @test length(Evenly.select(model, MIXED, 20)) == 20
    tuned = Evenly.tune(MIXED, MIXED.late, reverse(MIXED), MIXED.late; ignore_columns = [:id, :late], SMALL...)
    @test sum(tuned) ≈ 240
end

@testset "a cold collector takes a table's kinds" begin
    collector = Evenly.Collector(MIXED; keep = 10, ignore_columns = [:id, :crew], SMALL...)
    GC.gc()
    @test length(Evenly.offer!(collector, MIXED)) == length(Evenly.offer!(collector, reverse(MIXED))) == 240
    restarted = Evenly.load_collector(Evenly.save(Evenly.finish!(collector)))
    model = Evenly.Model(restarted)
    @test Evenly.features(model)[4].kind == :category
    @test_throws "missing 6 columns" Evenly.offer!(restarted, zeros(6, 1); feature_names = 'a':'f')
    scores = Evenly.score(model, MIXED; ignore_columns = [:id, :crew])
    @test Evenly.offer!(restarted, map(column -> column[4], MIXED)).log_density ≈ scores[4]
end

@testset "a wrong table is an error that names the cause" begin
    @test_throws "column b has 1 values; give 2" Evenly.Table((a = [1, 2], b = [1]))
    @test_throws "column a is a Int64" Evenly.Table((a = 1,))
    @test_throws "has no columns" Evenly.weigh([1.0, 2.0])
    @test_throws "observation 2, column a holds a NUL" Evenly.Table((a = ["x", "y\0"],))
    @test_throws "observation 3, column 'a': 'x' is not a number" Evenly.Table((a = [1, 2, "x", 4],))
    @test_throws "no column 'nope'" Evenly.weigh(MIXED; categories = :nope)
    @test_throws "numbered 1 to 8" Evenly.weigh(MIXED; categories = 0)
    @test_throws "no option category" Evenly.Table(MIXED; category = :late)
    @test_throws "max_per has :late => 0" Evenly.select(MIXED, 5; max_per = :late => 0)
    @test_throws "min_per has :late" Evenly.select(MIXED, 5; min_per = :late)
    @test_throws "need the method cover" Evenly.select(Evenly.Table(MIXED), 5; group_column = :crew, method = :sample)
    @test_throws BoundsError Evenly.Table(MIXED)[0, 1]
end
