"""The samples of docs/python.md, which test_manual.py runs."""

import copy

import dask.array as da
import numpy as np
import pandas as pd
import torch
import zuko
from samples import blobs, patients, visits
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import cross_val_score

import evenly

X, y = blobs(2000)
X_valid, y_valid = blobs(500, seed=1)
frame = pd.DataFrame(X, columns=["a", "b", "c"]).assign(species=np.where(y, "lynx", "fox"))
dataset = torch.utils.data.TensorDataset(torch.tensor(X).float(), torch.tensor(y))
records = pd.DataFrame(visits(400)).assign(patient=patients(400)).query("site != 'remote'")
rainfall = np.exp(X[:, 0] / 2)
network = torch.nn.Linear(3, 2)
batches = np.array_split(X, 10)
big_X, big_y = da.from_array(X, chunks=500), da.from_array(y, chunks=500)

weights = evenly.weigh(X, labels=y)  # one for each row, with mean 1
kept = evenly.select(X, keep=100)  # the numbers of 100 distinct rows

model = evenly.fit(frame, labels="species", ess=0.5)
weights, summary = model.weigh(frame, labels="species", return_summary=True)
print(summary.tau, summary.ess_fraction, summary.class_shares)

table = evenly.Table(records, categories=["ward"], ignore_columns=["patient"])
print(table.kinds)  # {'age': 'number', 'dose': 'number', 'site': 'category', 'seen': 'time', ...}
kept = evenly.select(table, keep=60, min_per={"site": 10}, group_column="patient")

weights = evenly.weigh(X, rainfall, regression=True)  # more where the target is rare
weights = evenly.weigh(X, y, method="shortcut")
done = evenly.Weighing(X, y, method="shortcut").run()  # the same, with all that it found
print(done.shortcut.message, done.shortcut.groups, done.shortcut.suspects, done.weights)

first, why = evenly.select(X, keep=50, explain=True)
print(why.stands_for, why.rarity, why.columns, why.summary.far_gap, why.summary.random_far_gap)
chances = LogisticRegression().fit(X[first], y[first]).predict_proba(X)
margin = abs(chances[:, 1] - chances[:, 0])
second = evenly.select(X, keep=50, have=X[first], priority=(1 - margin) ** 2)

rebalancer = evenly.Rebalancer(ess=0.5).fit(X, y)
classifier = LogisticRegression().fit(X, y, sample_weight=rebalancer.weights_)


class EvenRidge(Ridge):
    def fit(self, X, y):
        return super().fit(X, y, sample_weight=evenly.weigh(X, y, regression=True))


scores = cross_val_score(EvenRidge(), X, rainfall, cv=2)

tuning = evenly.tune(X, y, X_valid, y_valid)
print(tuning)  # every candidate, and whether reweighting helps
weights = tuning.weights

collector = evenly.Collector(columns=3, rate=0.05, method="cover")
store = [batch[collector.offer(batch).keep] for batch in batches]

logger = evenly.Collector(columns=3, rate=0.05, before=4, after=2, max_gap=500)
recent, store = np.empty((0, 3)), []
for batch in batches:
    recent = np.concatenate([recent, batch])[-len(batch) - logger.info.lookback :]
    store.append(recent[logger.collect(batch).from_end])

devices = [evenly.Collector(columns=3, keep=50, device=number) for number in range(10)]
for device, batch in zip(devices, batches, strict=True):
    device.offer(batch)
merged = evenly.merge(devices, keep=100)  # or their saved bytes, or paths
rows = [batches[state][row] for state, row in zip(merged.state, merged.row, strict=True)]

losses = classifier.predict(X_valid) != y_valid
report = evenly.risk.assess(
    losses,
    gamma=0.5,
    weights=rebalancer.weigh(X_valid, y_valid),
    confidence=0.95,
    max_weight=rebalancer.model_.info.max_weight,
)
print(report.dd_risk, report.dd_risk_upper, report.cautions)

shift = evenly.risk.estimate_gamma(X_valid, X_valid[X_valid[:, 0] > 0])
if np.isfinite(shift.gamma):
    print(evenly.risk.assess(losses, shift.gamma).dd_risk)

errors = frame.a > 1  # or any model's loss on each row of frame
found = evenly.audit(frame, errors, labels="species")
print(found)  # a table of the slices, or a sentence that says why there are none
for one in found.slices:
    print(one.text, one.loss, one.low, one.high, frame.iloc[one.members].head())

initial = copy.deepcopy(network.state_dict())
optimiser = torch.optim.Adam(network.parameters())
loader = torch.utils.data.DataLoader(dataset, batch_size=64, sampler=evenly.Sampler(weights))
for inputs, targets in loader:
    optimiser.zero_grad()
    torch.nn.functional.cross_entropy(network(inputs), targets).backward()
    optimiser.step()
print(evenly.risk.distance_to_init(initial, network.state_dict()).distance)

flow = zuko.flows.MAF(features=3, context=2)  # train it anywhere; the context is a one-hot label
model = evenly.from_zuko(flow)
scores = model.log_density(X, labels=y)
model.calibrate(X, labels=y).save("flow.evenly")

model = evenly.fit(big_X[::7].compute(), big_y[::7].compute())
weights = evenly.dask.weigh(model, big_X, big_y).compute()
kept = evenly.dask.select(big_X, keep=100).compute()
