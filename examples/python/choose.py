"""Chooses 4 of 10 flights, from a table with a category, numbers and a gap."""

import evenly

carrier = ["AA", "AA", "AA", "AA", "AA", "UA", "UA", "UA", "UA", "HA"]
miles = [200, 210, 230, 1100, 220, 730, 720, 750, 740, 4980]
delay = [3, 5, 4, 95, 8, 12, None, 10, 15, 0]
flights = {"carrier": carrier, "miles": miles, "delay": delay}
for row in evenly.select(flights, keep=4):
    print(row, carrier[row], miles[row])
