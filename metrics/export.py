"""Alerts as a command lists them."""

from typing import Any
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd

from labelling.clocks import json_time


def alert_records(alerts: pd.DataFrame, zone: ZoneInfo) -> list[dict[str, Any]]:
    columns = (alerts[name].tolist() for name in ("camera", "type", "start", "end", "score"))
    return [
        {
            "camera": camera,
            "type": type_name,
            "start": json_time(start, zone),
            "end": json_time(end, zone),
            "score": None if np.isnan(score) else score,
        }
        for camera, type_name, start, end, score in zip(*columns, strict=True)
    ]
