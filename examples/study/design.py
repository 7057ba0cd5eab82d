"""The settings that the figures and tables share."""

from trials import Setting

SIZES = (100, 300, 1000, 3000, 10_000)
GAMMAS = (0.1, 0.5, 0.99, 2.0)
SIGMAS = (0.05, 0.1, 0.15, 0.2, 0.3, 0.5)

# Held fixed while something else varies.
ROWS = 500
GAMMA = 0.99
SIGMA = 0.1

REBALANCED_SIZES = (100, ROWS, 2000, 10_000)
SWEPT_SIGMAS = (0.1, 0.15, 0.3)
TAUS = (0.5, 1.0, 1.5)
CAP_QUANTILES = (0.9, 0.99, 1.0)


def rebalanced(rows: int, sigma: float) -> dict[str, Setting]:
    return {
        "no weights": Setting(rows, sigma),
        "flow weights": Setting(rows, sigma, "flow"),
    }
