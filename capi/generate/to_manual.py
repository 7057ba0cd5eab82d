"""The manual's page of options."""

from collections.abc import Iterator

from table import Table

_INTRODUCTION = """# Options

Options change how a job runs. In `examples/data`, this sets `distance` and `seed`:

```console
$ evenly select letter.csv --ignore-columns label --keep 50 --distance cosine --seed 1 -o rows.csv
...
kind of distance  cosine
...
```

An option has the same name and meaning everywhere. `max_epochs` is `--max-epochs` in the program,
a keyword in Python and Julia, and a field in C, C++ and Rust, which can also set it by name. The
program has only the first of two names. The [glossary](glossary.md) explains the terms."""
# Each section's title, job and topics.
_SECTIONS = (
    ("Fitting a density", "FIT", "PRESET", "DENSITY", "FOLDS"),
    ("Weighing", "FIT", "WEIGHTS"),
    ("Running", "FIT", "RUNNING"),
    ("Loading a model", "LOAD", "RUNNING"),
    ("Selecting", "SELECT", "SELECTING"),
    ("Collecting", "COLLECT", "COLLECTING"),
    ("Tuning", "TUNE", "TUNING"),
    ("Risk", "ASSESS", "RISK"),
    ("Auditing", "AUDIT", "AUDITING"),
    ("Methods of weighing", "WEIGH", "WEIGHING"),
)


def page(table: Table) -> Iterator[str]:
    yield _INTRODUCTION
    usual = {option.name: option for option in table["FIT"]}
    for title, job, *topics in _SECTIONS:
        yield f"\n## {title}\n\n| Option | Default | Takes | Meaning |\n|---|---|---|---|"
        for option in table[job]:
            differs = option.topic != "HOST" and usual.get(option.name, option) != option
            if option.topic in topics or differs:
                names = ", ".join(f"`{name}`" for name in option.names)
                values = option.range.replace("up to the limit of", "to")
                yield f"| {names} | {option.initial} | {values} | {option.help} |"
