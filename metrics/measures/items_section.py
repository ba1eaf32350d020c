"""Decisions on items, in words."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from labelling.names import counted, listed
from metrics.charts.measures import draw_items
from metrics.measures.items import Items, judge_items
from metrics.measures.section import Given, Grid, Section, area, share, share_headline, with_interval
from metrics.wording import Headline, interval

_WIDEST_MATRIX = 12


def items_section(rows: pd.DataFrame, positive: str | None) -> Section:
    items = judge_items(rows, positive)
    roc, scored = items.roc, items.unscored < len(rows)
    figures = {
        "items": len(rows),
        "labels": items.labels,
        "positive": items.positive and items.positive.label,
        **with_interval("accuracy", items.accuracy),
        "majority_accuracy": items.majority_accuracy,
        **items.figures(),
        "matrix": items.matrix.tolist(),
        "by_class": {each.label: each.figures() for each in items.classes},
    }
    if scored:
        figures |= {
            "auroc": roc and roc.area,
            "auroc_interval": roc and roc.interval,
            "roc": roc and roc.to_json(),
        }
    looked_for = f", with '{items.positive.label}' as the positive one" if items.positive else ""
    return Section(
        "Decisions on items",
        f"{counted(len(rows), 'item')} in {counted(len(items.labels), 'class', 'classes')}{looked_for}.",
        list(_cautions(items)),
        list(_headlines(items)),
        partial(draw_items, items),
        list(_grids(items)),
        list(_method(items)),
        rows[["row", "actual", "predicted", *["score"] * scored]].assign(
            outcome=pd.Categorical.from_codes(items.correct.astype(int), pd.Index(["wrong", "right"]))
        ),
        figures,
        Given(positive),
    )


def _headlines(items: Items) -> Iterator[Headline]:
    yield share_headline("Accuracy", items.accuracy)
    yield Headline(
        "Majority class", share(items.majority_accuracy), f"always answering '{items.majority.label}'"
    )
    figures = items.figures()
    if positive := items.positive:
        yield share_headline("Precision", positive.precision, "no item was called positive")
        yield share_headline("Recall", positive.recall, "no item is positive")
        yield share_headline("Specificity", positive.specificity, "every item is positive")
        yield Headline(
            "F1", share(positive.f1), f"95% interval {' to '.join(map(share, figures['f1_interval']))}"
        )
    else:
        for name in ("precision", "recall", "specificity", "f1"):
            yield Headline(name.capitalize(), share(figures[name]), "mean over the classes")
    if roc := items.roc:
        yield Headline("AUROC", area(roc.area), f"95% interval {' to '.join(map(area, roc.interval))}")


def _cautions(items: Items) -> Iterator[str]:
    answers = [each.label for each in items.classes if each.precision.denominator]
    present = [each.label for each in items.classes if each.recall.denominator]
    if len(present) == 1:
        yield f"Every item is '{present[0]}', so nothing shows how the system treats another class."
    elif len(answers) == 1:
        yield f"The system always gives one answer, '{answers[0]}'. Its accuracy shows no skill."
    elif (items.accuracy.low or 0) <= items.majority_accuracy:
        yield f"Its accuracy is not clearly better than always answering '{items.majority.label}'."
    if len(present) > 1 and (absent := sorted(set(answers) - set(present))):
        yield f"The system answered {listed(absent)}, which no item is. Check the spelling."
    if len(answers) > 1 and (never := sorted(set(present) - set(answers))):
        yield f"The system never answered {listed(never)}."
    if 0 < items.unscored < len(items.correct):
        yield f"There is no ROC curve, as the score is missing for {counted(items.unscored, 'item')}."
    elif not items.unscored and not items.positive:
        yield "There is no ROC curve, as no class was named as the positive one that the scores speak for."
    if not items.scores_follow_decisions:
        yield (
            "High scores do not go with positive answers. If a score is the confidence in whichever answer "
            "was given, or speaks for the other class, the ROC curve and AUROC are wrong."
        )


def _grids(items: Items) -> Iterator[Grid]:
    yield Grid(
        "Class by class",
        ("Class", "Items", "Precision", "95% interval", "Recall", "95% interval", "Specificity", "F1"),
        [
            (
                each.label,
                f"{each.recall.denominator:,.0f}",
                share(each.precision.value),
                interval(each.precision, share),
                share(each.recall.value),
                interval(each.recall, share),
                share(each.specificity.value),
                share(each.f1),
            )
            for each in items.classes
        ],
    )
    if len(items.labels) <= _WIDEST_MATRIX:
        rows = [
            (label, *map("{:,}".format, row)) for label, row in zip(items.labels, items.matrix, strict=True)
        ]
        yield Grid("Confusion matrix", ("Actual", *(f"Called {label}" for label in items.labels)), rows)
        return
    wrong = items.matrix - np.diag(items.matrix.diagonal())
    worst = np.argsort(-wrong, axis=None, kind="stable")[: min(30, np.count_nonzero(wrong))]
    rows = [
        (f"{items.labels[actual]}, called {items.labels[called]}", f"{wrong[actual, called]:,}")
        for actual, called in zip(*np.unravel_index(worst, wrong.shape), strict=True)
    ]
    yield Grid("Commonest confusions", ("Confusion", "Items"), rows)


def _method(items: Items) -> Iterator[str]:
    yield (
        "Precision is the share of a class's answers that were right, recall the share of its items that "
        "were found, and specificity the share of other items that were not given its name."
    )
    if not items.positive:
        yield "A mean weighs the classes alike, and leaves out any whose figure is not measurable."
    yield (
        "Intervals for shares are exact (Clopper–Pearson). They take the items to be independent, which "
        "frames of one video are not."
    )
    if items.roc:
        yield "AUROC is the chance that a positive item outscores another item. Its interval is Newcombe's."
