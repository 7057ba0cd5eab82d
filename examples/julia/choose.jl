# Chooses 4 of 10 flights, from a table with a category, numbers and a gap.
using Evenly

flights = (carrier = ["AA", "AA", "AA", "AA", "AA", "UA", "UA", "UA", "UA", "HA"],
           miles = [200, 210, 230, 1100, 220, 730, 720, 750, 740, 4980],
           delay = [3, 5, 4, 95, 8, 12, missing, 10, 15, 0])
for row in Evenly.select(flights, 4; method = :cover)
    println(row, " ", flights.carrier[row], " ", flights.miles[row])
end
