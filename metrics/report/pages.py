"""The report as one HTML file that needs no other, and as a typeset PDF."""

import base64
import json
import re
import tempfile
from pathlib import Path
from typing import Any

import typst
from jinja2 import Environment, FileSystemLoader, StrictUndefined

import resources
from metrics.charts.svg import to_svg
from metrics.report.blocks import Block, Cards, Picture, Report, Table
from metrics.report.fonts import NOTICE, fonts, unprintable, with_stand_ins

_TEMPLATES = resources.FOLDER / "templates"
_END_OF_RIGHT_TO_LEFT = re.compile(r"[\u0590-\u08ff][ \d]*(?=[:,.] | [·(])")
_INCHES_ACROSS = 7.6
_LONGEST_UNBROKEN = 26


def lay_out(report: Report) -> dict[str, Any]:
    """Plain data for both templates, with each chart drawn once."""
    parts = [{"title": part.title, "blocks": list(map(_plain, part.blocks))} for part in report.parts]
    layout = {name: getattr(report, name) for name in ("title", "subtitle", "footer", "front_page")}
    # Without a left-to-right mark, the figure after an Arabic or Hebrew name would be set before it.
    marked = _END_OF_RIGHT_TO_LEFT.sub(
        "\\g<0>\u200e", json.dumps(layout | {"parts": parts}, ensure_ascii=False)
    )
    return dict(json.loads(marked))


def _plain(block: Block) -> dict[str, Any]:
    if isinstance(block, Picture):
        svg = to_svg(block.chart, (_INCHES_ACROSS, block.inches_high)) if block.chart else ""
        return {
            "kind": "picture",
            "caption": block.caption,
            "svg": re.sub(r"'DejaVu Sans'[^;\"<]*", "'Inter', sans-serif", svg),
            "jpeg": base64.b64encode(block.jpeg).decode(),
        }
    if isinstance(block, Cards):
        cards = [vars(each) | {"detail": each.detail.split("; ")} for each in block.cards]
        return vars(block) | {"cards": cards}
    if isinstance(block, Table):
        # Spare width goes to the columns with long words. With none, it goes to all the columns of words.
        widths = [max(map(len, column)) for column in zip(*block.rows, strict=True)][: block.words]
        long = [width > _LONGEST_UNBROKEN for width in widths]
        return vars(block) | {"wide": long if any(long) else [True] * len(widths)}
    return vars(block)


def render_html(layout: dict[str, Any]) -> str:
    templates = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return templates.get_template("report.html").render(layout)


def render_pdf(layout: dict[str, Any]) -> tuple[bytes, list[str]]:
    """Typst gets the words as data, never as markup, and can read nothing but this report's own files.

    Gives also the letters that no font had.
    """
    lacking = unprintable(json.dumps(layout, ensure_ascii=False))
    data = json.dumps(layout | {"notice": NOTICE if lacking else ""}, ensure_ascii=False)
    with tempfile.TemporaryDirectory() as root:
        for number, part in enumerate(layout["parts"]):
            for place, block in enumerate(part["blocks"]):
                if block.get("jpeg"):
                    Path(root, f"{number}-{place}.jpg").write_bytes(base64.b64decode(block["jpeg"]))
        Path(root, "report.json").write_text(with_stand_ins(data, lacking), encoding="utf-8")
        main = Path(root, "report.typ")
        main.write_bytes((_TEMPLATES / "report.typ").read_bytes())
        return typst.compile(main, root=Path(root), font_paths=fonts()), lacking
