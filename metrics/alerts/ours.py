"""A system's alerts under the study's names and clocks."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from labelling.study import Study
from metrics.alerts.mapping import KINDS, Kind, NameMap, in_our_names, name_map
from metrics.alerts.store import load_alerts
from metrics.clocks.checks import corrected
from metrics.systems import System


@dataclass(frozen=True)
class Alerts:
    rows: pd.DataFrame
    aside: NDArray[np.bool_]
    """For each row, whether its name has been set aside."""
    maps: Mapping[Kind, NameMap]


def read_through_seal(study: Study, system: System, *, extras: bool = False) -> Alerts:
    """Whatever is to be shown to anyone comes from `Ground.alerts` instead."""
    maps = {kind: name_map(study, system, kind) for kind in KINDS}
    renamed, aside = in_our_names(load_alerts(study, system, extras=extras), maps.values())
    return Alerts(corrected(study, system, renamed), aside, maps)
