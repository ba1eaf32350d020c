"""The docs are a manual of today's product."""

import re
import shlex
from pathlib import Path

import click
import pytest

from main import truthreel
from metrics.plan.model import Plan
from metrics.schema import open_as_manager

ROOT = Path(__file__).parents[1]
PAGES = {
    path.name: path.read_text(encoding="utf-8") for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]
}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGES[page], re.DOTALL | re.MULTILINE)


def test_the_walk_through_runs(run):
    lines = "".join(blocks("commands.md", "sh")).splitlines()
    for line in lines:
        run(*shlex.split(line)[1:])
    assert Path("report/report.pdf").is_file() and list(Path("first-pack").glob("*.truthreel"))


@pytest.mark.parametrize("page", PAGES)
def test_each_command_line_names_real_commands_and_options(page):
    for line in re.findall(r"(?:^|`|uv run )truthreel ([a-z][^`\n]*)", PAGES[page], re.MULTILINE):
        command, words = truthreel, line.split()
        while isinstance(command, click.Group) and words and words[0] in command.commands:
            command = command.commands[words.pop(0)]
        options = {flag for each in command.params for flag in (*each.opts, *each.secondary_opts)}
        assert set(re.findall(r"--[a-z-]+", line)) <= options | {"--help"}, line
        assert command is truthreel or not isinstance(command, click.Group) or not words, line


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    folder = ROOT if page == "README.md" else ROOT / "docs"
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", PAGES[page])
    assert [each for each in targets if not (folder / each).exists()] == []
    assert page == "README.md" or f"(docs/{page})" in PAGES["README.md"]


def test_every_command_is_listed():
    rows = [
        line.split("|")[1]
        for line in PAGES["commands.md"].partition("## All commands")[2].splitlines()
        if "|" in line
    ]
    for name, command in truthreel.commands.items():
        (row,) = (
            [each for each in rows if f"`{name} " in each]
            if isinstance(command, click.Group)
            else [" ".join(rows)]
        )
        for word in getattr(command, "commands", [name]):
            assert f"{word}`" in row, (name, word)


def test_every_table_is_described(run):
    run("new", "s.truthreel", "--tz", "UTC")
    with open_as_manager(Path("s.truthreel")) as study:
        names = {name.removesuffix("_history") for name in study.db.table_names()}
        study.rows(blocks("study-file.md", "sql")[0])
    assert [name for name in sorted(names) if f"`{name}`" not in PAGES["study-file.md"]] == []


def test_the_example_plan_is_valid(tmp_path):
    (tmp_path / "plan.toml").write_text(blocks("pilot.md", "toml")[0])
    assert Plan.read(tmp_path / "plan.toml").sampling.boosts[0].times == 3
