"""Line icons, in any colour. An icon font's library would take longer to load than Qt does."""

from functools import cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QImage, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

_RING = "M3 12a9 9 0 1 0 18 0a9 9 0 1 0-18 0"
_OUTLINES = {
    "film": "M4 4h16v16H4zM8 4v16M16 4v16M4 9.3h4M4 14.7h4M16 9.3h4M16 14.7h4",
    "book": "M12 7C10 5.3 7 5 3 5v13c4 0 7 .3 9 2c2-1.7 5-2 9-2V5c-4 0-7 .3-9 2v13",
    "clipboard": "M9 5H5v16h14V5h-4M9 3h6v4H9zM9 14l2 2l4-4",
    "eye": "M2 12q4-6.5 10-6.5T22 12q-4 6.5-10 6.5T2 12zM9.5 12a2.5 2.5 0 1 0 5 0a2.5 2.5 0 1 0-5 0",
    "bell": "M4 17.5h16l-2-2.5v-5a6 6 0 0 0-12 0v5zM10.5 21h3M12 2.5V4",
    "chart": "M4 4h16v16H4zM8.5 16v-4M12 16V8M15.5 16v-2.5",
    "tally": "M6.5 5v14M10.2 5v14M13.8 5v14M17.5 5v14M3 16l18-8",
    "page": "M5 3h9l5 5v13H5zM14 3v5h5M9 13h6M9 17h4",
    "clock": f"{_RING}M12 7v5l3.5 2",
    "ring": _RING,
    "ticked": f"{_RING}M8 12.3l2.8 2.7L16 9.5",
}
_SOLIDS = {
    "play": "M8.5 6v12l9.5-6z",
    "pause": "M7.5 6h2v12h-2zM14.5 6h2v12h-2z",
    "back": "M13 6.5v11L5.5 12zM17 6.5h1v11h-1z",
    "forward": "M11 6.5v11l7.5-5.5zM6 6.5h1v11H6z",
}
_PIXELS = 96


def icon(name: str, colour: str, *, selected: str = "", disabled: str = "") -> QIcon:
    made, mode = QIcon(), QIcon.Mode
    for when, its_colour in ((mode.Normal, colour), (mode.Selected, selected), (mode.Disabled, disabled)):
        made.addPixmap(QPixmap.fromImage(_picture(name, its_colour or colour)), when)
    return made


@cache
def _picture(name: str, colour: str) -> QImage:
    style = f'stroke="{colour}" stroke-width="1.7" stroke-linecap="round" stroke-linejoin="round"'
    path = f'<path d="{(_OUTLINES | _SOLIDS)[name]}" fill="{colour if name in _SOLIDS else "none"}" {style}/>'
    picture = QImage(_PIXELS, _PIXELS, QImage.Format.Format_ARGB32_Premultiplied)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        QSvgRenderer(f'<svg viewBox="0 0 24 24">{path}</svg>'.encode()).render(painter)
    return picture
