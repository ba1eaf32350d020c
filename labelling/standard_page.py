"""The standard as one HTML page, to print or to send."""

import base64
from collections import defaultdict

from jinja2 import Environment, FileSystemLoader, StrictUndefined

import resources
from labelling.illustrations import list_examples, list_zones
from labelling.standard import standard_at, standard_history, standard_version
from labelling.study import Study


def printable_standard(study: Study, version: int | None = None) -> str:
    templates = Environment(
        loader=FileSystemLoader(resources.FOLDER / "templates"), autoescape=True, undefined=StrictUndefined
    )
    templates.filters["embedded"] = lambda jpeg: f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"
    zones = defaultdict(list)
    for zone in list_zones(study, version):
        zones[zone.camera.name].append(zone)
    return templates.get_template("standard.html").render(
        study=study.name,
        standard=standard_at(study, version),
        version=version or standard_version(study),
        latest=standard_version(study),
        history=standard_history(study),
        examples=list_examples(study, version),
        zones=zones,
    )
