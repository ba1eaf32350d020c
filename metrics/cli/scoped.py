"""Choosing which of a study's evidence a command scores. Every such command is logged as a look."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import click

from labelling.cli.terminal import Command, warn
from labelling.errors import Refusal
from labelling.names import listed
lazy from metrics.evaluation import Evaluation
lazy from metrics.ground import Ground
lazy from metrics.wording import NOT_WHOLE, TRIED_THRESHOLD


@dataclass(frozen=True)
class Wanted:
    source: str | None
    period: str | None
    blind: bool | None

    def look_at(
        self,
        ground: Ground,
        systems: Sequence[str | None],
        changes: Mapping[str, float],
        *,
        only_one: bool = False,
        whole: bool = False,
    ) -> list[Evaluation]:
        """Refusals come first, since a command that shows nothing is no look."""
        chosen = self.source, self.period, self.blind
        evaluations = [each for name in systems for each in ground.evaluate_all(name, changes, *chosen)]
        if only_one and len(evaluations) > 1:
            titles = listed(each.system.title for each in evaluations)
            raise Refusal(f"The study has {titles}. Name one (--system).")
        if whole and not evaluations[0].is_whole:
            raise Refusal(NOT_WHOLE)
        ground.record_look(click.get_current_context().info_name or "", evaluations)
        if "threshold" in changes:
            warn([TRIED_THRESHOLD])
        return evaluations


def scope_options(command: Command) -> Command:
    """The command gets them as `wanted`."""

    @click.option(
        "--source",
        type=click.Choice(["sweep", "alert-clips", "reported", "staged", "free"]),
        help="In a study. By default, the first of these that has been reviewed.",
    )
    @click.option(
        "--period", type=click.Choice(["shakedown", "test"]), help="By default the test, unless it is sealed."
    )
    @click.option(
        "--blind/--corrected", default=None, help="Leave out, or take in, edits that were not blind."
    )
    @functools.wraps(command)
    def with_wanted(source: str | None, period: str | None, blind: bool | None, **arguments: Any) -> Any:
        return command(wanted=Wanted(source, period, blind), **arguments)

    return with_wanted
