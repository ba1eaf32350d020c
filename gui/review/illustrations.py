"""Drawing the standard's stills and zones."""

from collections.abc import Iterable, Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap, QPolygonF
from PySide6.QtWidgets import QLayout

from gui.widgets import column, text
from labelling.illustrations import Corner, Example, Zone

ZONE_COLOUR = "#ffd54a"


def pixmap(picture: bytes) -> QPixmap:
    made = QPixmap()
    made.loadFromData(picture)
    return made


def still(example: Example, width: int) -> QLayout:
    label = text()
    ratio = label.devicePixelRatioF()
    side = round(width * ratio)
    shown = pixmap(example.picture).scaled(
        side, side, Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
    )
    shown.setDevicePixelRatio(ratio)
    label.setPixmap(shown)
    return column(label, text(example.title, "good" if example.counts else "bad", wrap=True), spacing=3)


def on_picture(corners: Iterable[Corner], picture: QRectF) -> list[QPointF]:
    return [picture.topLeft() + QPointF(x * picture.width(), y * picture.height()) for x, y in corners]


def outline_zones(zones: Sequence[Zone], painter: QPainter, picture: QRectF) -> None:
    """Thin and unfilled, so that they hide nothing that the reviewer must see."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for zone in zones:
        corners = on_picture(zone.corners, picture)
        name_at = min(corners, key=lambda corner: corner.x() + corner.y()) + QPointF(6, 16)
        for colour, shift in (("#99000000", QPointF(1, 1)), (ZONE_COLOUR, QPointF())):
            painter.setPen(QPen(QColor(colour), 1))
            painter.drawPolygon(QPolygonF(corners).translated(shift))
            painter.drawText(name_at + shift, zone.name)
