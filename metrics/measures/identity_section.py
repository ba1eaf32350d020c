"""Telling subjects apart, in words."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import pandas as pd

from labelling.names import counted, listed
from metrics.charts.measures import draw_identity
from metrics.intervals import FEWEST_DAYS
from metrics.measures.identity import Identity, judge_identity
from metrics.measures.section import Given, Grid, Section, amount, area, share, share_headline, with_interval
from metrics.wording import Headline

_SUBJECTS_FOR_EACH_FEATURE = 5
_NEARER = ["false_pairs_nearer", "false_pairs_no_further"]
_METHOD = (
    "A subject's template is the mean of its samples. Each sample is a probe in turn, and is compared with "
    "every template by Mahalanobis distance. It is left out of its own template and of the covariance.",
    "AUROC is the chance that a probe is nearer to its own template than some probe is to another's. Rank 1 "
    "is the share of probes whose nearest template is their own, and it falls as subjects are added. Both "
    "intervals count subjects, not samples.",
    "Expected confusion (Johnson and Bobick) is sqrt(det Σi / det Σp), for the within-subject and the total "
    "covariance: roughly the share of a large population that one measurement cannot rule out.",
    "Transformed, it predicts 1 − AUROC for normal features and exact templates. Templates made of few "
    "samples do worse than that.",
)


def identity_section(rows: pd.DataFrame, columns: Sequence[str]) -> Section:
    """`rows` has the columns row and subject, and `columns` names its features."""
    # A program that saves a table often puts the rows' own numbers beside it.
    counters = [name for name in columns if len(rows) > 4 and (np.diff(rows[name]) == 1).all()]
    identity = judge_identity(rows["subject"], rows[[name for name in columns if name not in counters]])
    return _section(identity, rows, counters)


def identity_section_again(rows: pd.DataFrame, spread: pd.DataFrame, given: Given) -> Section:
    """From a section's own rows, which hold no feature."""
    probes = rows.dropna(subset="rank")
    identity = Identity(
        pd.factorize(rows["subject"])[0],
        probes["distance"].to_numpy(float),
        probes["rank"].to_numpy(np.intp),
        probes[_NEARER].to_numpy(np.intp),
        spread["within_over_total_variance"].to_numpy(float),
    )
    return _section(identity, rows, given.unused)


def _section(identity: Identity, rows: pd.DataFrame, counters: Sequence[str]) -> Section:
    roc, confusion, matched = identity.roc, identity.confusion, identity.cumulative_match
    places = np.column_stack([identity.rank, identity.nearer])
    probes = pd.DataFrame(places, rows.index[identity.probes], ["rank", *_NEARER], dtype="Int64")
    probes.insert(0, "distance", identity.distance)
    ranks = [rank for rank in (1, 2, 3, 5, 10, 20, 50, 100) if rank < identity.subjects]
    return Section(
        "Identity",
        f"{counted(len(rows), 'sample')} of {counted(identity.subjects, 'subject')}, "
        f"each with {counted(confusion.dimensions, 'feature')}.",
        list(_cautions(identity, len(rows), counters)),
        [
            Headline("AUROC", area(roc.area), f"95% interval {' to '.join(map(area, roc.interval))}"),
            share_headline("Rank 1", identity.rank_one),
            Headline(
                "Expected confusion",
                amount(confusion.expected),
                f"mutual information {amount(confusion.mutual_information)} nats",
            ),
            Headline(
                "Predicted 1 − AUROC",
                amount(confusion.transformed) if confusion.holds else "out of range",
                f"transformed expected confusion; measured {amount(1 - roc.area)}",
            ),
        ],
        partial(draw_identity, identity),
        [
            Grid(
                "Cumulative match",
                ("Own template among", "Probes", "By chance"),
                [
                    (f"the nearest {rank}", share(matched[rank - 1]), share(rank / identity.subjects))
                    for rank in ranks
                ],
            )
        ],
        _METHOD,
        rows[["row", "subject"]].join(probes),
        {
            "samples": len(rows),
            "subjects": identity.subjects,
            "features": confusion.dimensions,
            "auroc": roc.area,
            "auroc_interval": roc.interval,
            "roc": roc.to_json(),
            **with_interval("rank_1", identity.rank_one),
            "cumulative_match": matched.tolist(),
            "expected_confusion": confusion.expected,
            "mutual_information": confusion.mutual_information,
            "transformed_expected_confusion": confusion.transformed,
            "approximation_holds": confusion.holds,
        },
        Given(unused=tuple(counters)),
        pd.DataFrame({"within_over_total_variance": identity.ratios}),
    )


def _cautions(identity: Identity, samples: int, counters: Sequence[str]) -> Iterator[str]:
    confusion = identity.confusion
    if counters:
        yield f"Left out {listed(counters)}, which only numbers the rows."
    if not confusion.holds:
        yield (
            "The data is outside the range where the approximation holds: a subject's own samples vary too "
            f"much ({confusion.variance_ratio:.0%} of the total variance). The transformed expected "
            f"confusion, {amount(confusion.transformed)}, does not predict 1 − AUROC. Use the measured AUROC."
        )
    if identity.subjects < (enough := max(FEWEST_DAYS, _SUBJECTS_FOR_EACH_FEATURE * confusion.dimensions)):
        yield (
            f"{identity.subjects:,} subjects say little of how a population varies in "
            f"{counted(confusion.dimensions, 'feature')}. Expected confusion needs some {enough:,} or more."
        )
    if alone := samples - len(identity.probes):
        yield f"{counted(alone, 'subject')} had only one sample, which gives a template but no probe."
