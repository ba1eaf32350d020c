"""Charts of items, counts and identity. Naming one does not load matplotlib; drawing it does."""

from __future__ import annotations

import numpy as np
lazy from matplotlib.axes import Axes
lazy from matplotlib.colors import LinearSegmentedColormap
lazy from matplotlib.figure import Figure

lazy from metrics.charts.style import Ink
lazy from metrics.measures.identity import Identity
lazy from metrics.measures.items import Items
lazy from metrics.measures.roc import Floats, Roc

_MOST_CLASSES = 12
_MOST_POINTS = 2_000
_DOTS_ACROSS = 80


def draw_items(items: Items, figure: Figure, ink: Ink) -> None:
    left, right = figure.subplots(1, 2, gridspec_kw={"wspace": 0.08})
    shown = np.sort(np.argsort(-items.matrix.sum(axis=1), kind="stable")[:_MOST_CLASSES])
    labels = [label if len(label) <= 16 else label[:15] + "…" for label in np.array(items.labels)[shown]]
    _draw_matrix(left, ink, items, shown, labels)
    if items.roc and items.positive:
        _draw_roc(right, ink, items.roc, "False positives (1 − specificity)", "Recall")
        false, found = 1 - (items.positive.specificity.value or 0), items.positive.recall.value or 0
        right.plot(
            false, found, "D", color=ink.colours[1], label="The system's decisions", zorder=4, clip_on=False
        )
        right.legend(loc="lower right")
        return
    for number, name in enumerate(("recall", "precision")):
        ratios = [getattr(items.classes[each], name) for each in shown]
        value, low, high = np.array([(each.value, each.low, each.high) for each in ratios], dtype=float).T
        places, style = np.arange(len(shown)) + 0.24 * number - 0.12, ink.series(number) | {"linestyle": ""}
        right.hlines(places, low, high, color=style["color"], linewidth=1.2)
        right.plot(value, places, markersize=5, label=name.capitalize(), **style)
    right.set_yticks(range(len(labels)), labels)
    right.set(xlim=(-0.02, 1.02), ylim=(len(labels) - 0.5, -0.5))
    right.set_title("Each class, with 95% intervals")
    right.xaxis.set_major_formatter("{x:.0%}")
    right.grid(axis="x")
    right.legend(loc="upper center", bbox_to_anchor=(0.5, -0.08), ncols=2)


def _draw_matrix(axes: Axes, ink: Ink, items: Items, shown: np.ndarray, labels: list[str]) -> None:
    """Shaded by the share of each row, so that a rare class is not lost beside a common one."""
    cells = items.matrix[np.ix_(shown, shown)]
    shares = cells / np.maximum(items.matrix[shown].sum(axis=1, keepdims=True), 1)
    shades = LinearSegmentedColormap.from_list("", [ink.paper, ink.colours[0]])
    axes.pcolormesh(shares, cmap=shades, vmin=-0.06, vmax=1, edgecolors=ink.paper, linewidth=2)
    few = len(labels) <= 4
    for (row, column), count in np.ndenumerate(cells):
        colour = ink.paper if shares[row, column] > 0.65 else ink.text if count else ink.muted
        axes.text(
            column + 0.5,
            row + 0.5,
            f"{count:,}",
            ha="center",
            va="center",
            color=colour,
            size=11 if few else 9 if len(labels) <= 8 else 7,
        )
    middles = np.arange(len(labels)) + 0.5
    axes.set_xticks(middles, labels, rotation=0 if few else 35, ha="center" if few else "right")
    axes.set_yticks(middles, labels)
    axes.set(xlabel="Predicted", ylabel="Actual", ylim=(len(labels), 0))
    axes.set_title(
        "Confusion matrix" + f" of the {len(labels)} largest classes" * (len(labels) < len(items.labels))
    )
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)


def _draw_roc(axes: Axes, ink: Ink, roc: Roc, across: str, up: str) -> None:
    axes.plot(
        *roc.thinned(_MOST_POINTS),
        color=ink.colours[0],
        label="Every threshold",
        clip_on=False,
        zorder=3,
    )
    axes.plot([0, 1], [0, 1], ":", color=ink.muted, linewidth=1, label="Chance")
    axes.set(xlim=(0, 1), ylim=(0, 1), xlabel=across, ylabel=up)
    axes.set_title("ROC curve")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter("{x:.0%}")
    axes.grid()


def draw_counts(actual: Floats, predicted: Floats, figure: Figure, ink: Ink) -> None:
    left, right = figure.subplots(1, 2, gridspec_kw={"wspace": 0.08})
    many = len(actual) > _MOST_POINTS
    points = np.column_stack([actual, predicted])
    if many:
        # One for each cell of a grid that is as fine as the dots.
        cells = ((points - points.min(axis=0)) / (np.ptp(points, axis=0) + 1e-9) * _DOTS_ACROSS).astype(int)
        points = points[np.unique(cells @ [_DOTS_ACROSS + 1, 1], return_index=True)[1]]
    left.scatter(
        points[:, 0], points[:, 1], s=6 if many else 20, color=ink.colours[0], alpha=0.5, linewidths=0
    )
    ends = [min(actual.min(), predicted.min()), max(actual.max(), predicted.max())]
    left.plot(ends, ends, ":", color=ink.muted, linewidth=1, label="No error")
    left.set(xlabel="True count", ylabel="System's count")
    left.set_title("Each count")
    left.legend(loc="upper left")
    left.grid()

    errors = predicted - actual
    # Whole errors get bars of a whole width, so that none holds more values than its neighbour.
    whole = (errors == errors.round()).all() or not np.ptp(errors)
    width = np.ceil((np.ptp(errors) + 1) / 40) if whole else np.ptp(errors) / 30
    bars, heights = np.unique(np.floor(errors / width + 0.5), return_counts=True)
    right.bar(bars * width, heights, 0.9 * width, color=ink.colours[0])
    right.axvline(0, linestyle=":", color=ink.muted, linewidth=1)
    right.axvline(errors.mean(), linestyle="--", color=ink.colours[1], label="Bias")
    right.set(xlabel="System's count less the true one", ylabel="Counts")
    right.set_title("Errors")
    right.margins(y=0.18)
    right.legend(loc="upper right")
    right.grid(axis="y")
    for axes in (left, right):
        axes.locator_params(integer=True, nbins=7)


def draw_identity(identity: Identity, figure: Figure, ink: Ink) -> None:
    left, right = figure.subplots(1, 2, gridspec_kw={"wspace": 0.08})
    _draw_roc(left, ink, identity.roc, "Other subjects accepted", "Own subject accepted")
    left.legend(loc="lower right")
    # Far enough to show nearly every probe matched, and no further.
    last = min(identity.subjects, max(10, int(np.quantile(identity.rank, 0.99)) + 1))
    ranks = np.arange(1, last + 1)
    style = ink.series(0) | {"marker": "o" if last <= 30 else "", "markersize": 4}
    right.plot(ranks, identity.cumulative_match[:last], label="Measured", clip_on=False, zorder=3, **style)
    right.plot(ranks, ranks / identity.subjects, ":", color=ink.muted, linewidth=1, label="Chance")
    right.set(xlim=(1, last), ylim=(0, 1), ylabel="Probes matched")
    right.set_xlabel(f"Rank among {identity.subjects:,} subjects")
    right.set_title("Cumulative match curve")
    right.locator_params(axis="x", integer=True)
    right.yaxis.set_major_formatter("{x:.0%}")
    right.legend(loc="center right")
    right.grid()
