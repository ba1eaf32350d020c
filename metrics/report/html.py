"""The report as one HTML file that needs no other, and no network."""

from functools import partial
from typing import TYPE_CHECKING

from jinja2 import Environment, FileSystemLoader, StrictUndefined

import resources
from labelling.clocks import show_date, show_duration, show_time
from labelling.names import counted
from metrics import wording
from metrics.report.model import LONGEST_LIST, Report

if TYPE_CHECKING:
    from metrics.charts.style import Chart

SIGNATURE = '<meta name="generator" content="Truthreel">'


def render_html(report: Report) -> str:
    templates = Environment(
        loader=FileSystemLoader(resources.FOLDER / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {
        "time": partial(show_time, zone=report.zone),
        "date": partial(show_date, zone=report.zone),
        "duration": show_duration,
        "number": wording.number,
        "counted": counted,
        "svg": _svg,
        "thousands": "{:,}".format,
    }
    page = templates.get_template("report.html")
    return page.render(report=report, wording=wording, longest_list=LONGEST_LIST, signature=SIGNATURE)


def _svg(chart: "Chart") -> str:
    from metrics.charts.svg import to_svg

    return to_svg(chart)
