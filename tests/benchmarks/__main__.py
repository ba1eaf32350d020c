"""python -m tests.benchmarks [NAME...] [--quick] [--json]"""

import ast
import importlib
import json
import os
from pathlib import Path

import click

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


def homes():
    """Each benchmark's module, found without importing it: one benchmark's peer must not burden another."""
    for path in sorted(Path(__file__).parent.glob("*.py")):
        for statement in ast.parse(path.read_text(encoding="utf-8")).body:
            if isinstance(statement, ast.Assign) and ast.unparse(statement.targets[0]) == "BENCHMARKS":
                yield from ((key.value, f"tests.benchmarks.{path.stem}") for key in statement.value.keys)


HOMES = dict(homes())


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(HOMES)))
@click.option("--quick", is_flag=True, help="Smaller inputs and fewer repeats.")
@click.option("--json", "as_json", is_flag=True)
def main(names, quick, as_json):
    """Measure Truthreel beside its peers. A ratio above 1 means that we are ahead."""
    results = {}
    for name in names or HOMES:
        measured = importlib.import_module(HOMES[name]).BENCHMARKS[name](quick)
        results[name] = measured.to_json()
        for title, each in {name: measured, **{f"  {k}": v for k, v in measured.cases.items()}}.items():
            figures = f"{each.ours:,.4g} {each.unit} against {each.peer:,.4g} ({each.peer_name})"
            click.echo(f"{title:<24}{each.ratio:7.2f}x  {figures}", err=as_json)
    if as_json:
        click.echo(json.dumps(results))


if __name__ == "__main__":
    main()
