@testset "the audit" begin
    people = (age = [20 + 7k % 50 for k in 1:900], city = [("Oslo", "Rome", "Lima")[k % 3 + 1] for k in 1:900])
    losses = (people.city .== "Rome") .& (people.age .> 45)

    found = Evenly.audit(people, losses)
    worst = found.slices[1]  # there may be none
    figures = (worst.text, worst.loss, worst.low, worst.high, people.age[worst.members])

    @test (figures[1:2], found.finding) == (("city = Rome and age > 45", 1), :slices)
    @test worst.members == findall(losses)
    @test found.assigned == losses
    @test all(losses[worst.examples])
    city, age = worst.conditions
    @test (city.test, city.levels, city.feature) == (:in, ["Rome"], 2)
    @test (age.name, age.low, age.includes_low, age.high) == ("age", 45, false, Inf)

    @test Evenly.audit((; people..., error = losses), :error).assigned == losses
    numbers = [zeros(900) people.age]'
    for reading in ((;), (ignore_columns = 1,))
        @test Evenly.audit(numbers, people.age .> 45; reading...).slices[1].text == "feature_2 > 45"
    end
    @test isempty(Evenly.audit(people, ones(900)).slices)

    clustered = Evenly.audit(CLOUD, CLOUD[1, :] .> 1; slice_by = :clusters).slices[1]
    @test clustered.text == "like observations " * join(clustered.examples[1:3], ", ")
    @test all(CLOUD[1, clustered.examples] .> 1)

    @test_throws "losses has 899 values; give 900" Evenly.audit(people, losses[2:end])
    @test_throws "observation 1" Evenly.audit(people, [NaN; losses[2:end]])
    @test_throws "too few rows to confirm" Evenly.audit(CLOUD[:, 1:20], zeros(20))
    @test_throws "no column error" Evenly.audit(people, :error)
end
