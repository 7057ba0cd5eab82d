"""Timing rivals in turns, so that a change in the machine's speed reaches them all."""

import statistics
import time


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def medians(rivals, turns, least=0.02):
    """Each rival's median seconds a call. A turn is as many calls as fill `least` seconds."""
    counts = {}
    for name, work in rivals.items():
        first = seconds(work)
        counts[name] = 1 if first > 10 * least else 1 + int(least / seconds(work))
    taken = {name: [] for name in rivals}
    for _ in range(turns):
        for name, work in rivals.items():
            start = time.perf_counter()
            for _ in range(counts[name]):
                work()
            taken[name].append((time.perf_counter() - start) / counts[name])
    return {name: statistics.median(times) for name, times in taken.items()}


def print_header(*cells):
    print()
    print_row(*cells)
    print("|" + "---|" * len(cells))


def print_row(*cells):
    print("| " + " | ".join(cells) + " |", flush=True)
