"""The paper's variants, the default and `tune` on a pretrained network's embeddings."""

import warnings

import tasks
import tuning
import weighting
from embed import embedded_tasks
from weighting import by_density

import evenly

# The paper's rule, scaling and reducers, on a flow of the default size.
PAPER = {
    f"The paper's rule, {reducer}, {'labels' if labelled else 'no labels'}": by_density(
        labelled, reduce=reducer, scaling="zscore", tau=1, label_rule="paper" if labelled else None
    )
    for reducer in ("pca:256", "umap:64", "umap:8")
    for labelled in (True, False)
}
REDUCERS = {
    f"Labels, `--reduce {reducer}`": by_density(reduce=reducer)
    for reducer in ("pca:8", "pca:16", "umap:8")
}


def main() -> None:
    warnings.simplefilter("ignore", evenly.DataWarning)
    embedded = embedded_tasks()
    judges = {name: tasks.Judge(task) for name, task in embedded.items()}
    weighting.compare(judges, weighting.BASELINES | weighting.DEFAULTS | REDUCERS | PAPER, range(1))
    tuning.compare(embedded, range(1))


if __name__ == "__main__":
    main()
