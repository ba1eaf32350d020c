"""Drawing zones on a camera's picture."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap, QPolygonF
from PySide6.QtWidgets import QComboBox, QLineEdit, QListWidget, QSizePolicy, QWidget

from gui.pilot.edit_form import EditForm
from gui.pilot.page import Pilot
from gui.review.illustrations import ZONE_COLOUR, on_picture, outline_zones, pixmap
from gui.theme import DARK
from gui.widgets import button, column, frame, named, row, say, text
from labelling.cameras import list_cameras
from labelling.illustrations import Corner, Zone, list_zones, picture_at, put_zone, remove_zone

_ARROWS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}
_STEP, _FINE_STEP = 0.025, 0.0025
"""As shares of the picture."""
_ADVICE = (
    "Click each corner on the picture. A right click takes the last one back.\n\n"
    "Or Tab to the picture. Arrows move the cross, finely with Shift. Space puts a corner, and "
    "Backspace takes it back."
)


def _inside(x: float, y: float) -> Corner:
    return round(min(max(x, 0), 1), 4), round(min(max(y, 0), 1), 4)


class Canvas(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._cross: Corner = 0.5, 0.5
        self.picture = QPixmap()
        self.zones: list[Zone] = []
        self.corners: list[Corner] = []

    def picture_box(self) -> QRectF:
        box = QRectF(QPointF(), self.picture.size().scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio))
        box.moveCenter(self.rect().toRectF().center())
        return box

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.RightButton:
            del self.corners[-1:]
        elif not self.picture.isNull():
            box = self.picture_box()
            at = event.position() - box.topLeft()
            self.corners.append(_inside(at.x() / box.width(), at.y() / box.height()))
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in _ARROWS:
            step = _FINE_STEP if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else _STEP
            self._cross = _inside(
                *(at + way * step for at, way in zip(self._cross, _ARROWS[key], strict=True))
            )
        elif key == Qt.Key.Key_Space and self._cross not in self.corners[-1:]:
            self.corners.append(self._cross)
        elif key == Qt.Key.Key_Backspace:
            del self.corners[-1:]
        else:
            super().keyPressEvent(event)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            box = self.picture_box()
            painter.fillRect(self.rect(), QColor(DARK.window))
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawPixmap(box.toRect(), self.picture)
            outline_zones(self.zones, painter, box)
            points, wash = on_picture(self.corners, box), QColor(ZONE_COLOUR)
            wash.setAlpha(70)
            painter.setPen(QColor(ZONE_COLOUR))
            painter.setBrush(wash)
            painter.drawPolygon(QPolygonF(points))
            for point in points:
                painter.drawEllipse(point, 4, 4)
            if self.hasFocus():
                (cross,) = on_picture([self._cross], box)
                for pen in (QPen(QColor("black"), 4), QPen(QColor("white"), 2)):
                    painter.setPen(pen)
                    for arm in (QPointF(12, 0), QPointF(0, 12)):
                        painter.drawLine(cross - arm, cross + arm)


class ZonesForm(EditForm):
    def __init__(self, pilot: Pilot) -> None:
        super().__init__(pilot, "Zones", "Keep this zone", "Close")
        self._picture = b""
        self.camera, self.canvas = named(QComboBox(), "Camera"), named(Canvas(), "The camera's picture")
        for each in list_cameras(pilot.study):
            self.camera.addItem(each.name, each)
        self.camera.currentIndexChanged.connect(self._load_picture)
        self.name, self.zones = (
            named(QLineEdit(placeholderText="Such as: fence"), "Name"),
            named(QListWidget(), "Zones"),
        )
        advice = text(_ADVICE, "muted", wrap=True)
        drawn = text("ITS ZONES", "caption"), self.zones, button("Remove", self._remove)
        side = frame(
            column(
                text("CAMERA", "caption"), self.camera, *drawn, text("NEW ZONE", "caption"), advice, self.name
            )
        )
        side.setFixedWidth(220)
        self.set_body(row(side, self.canvas, spacing=16))
        self.resize(1120, 640)
        self._load_picture()

    def _load_picture(self) -> None:
        self._show_picture(b"")
        if camera := self.camera.currentData():
            self._pilot.work(
                "Reading the picture…",
                lambda study, _: picture_at(study, camera),
                self._show_picture,
                self.refuse,
            )
        else:
            say(self.problem, "Add footage first: a zone is drawn on a camera's picture.")

    def _show_picture(self, picture: bytes) -> None:
        self._picture, self.canvas.picture = picture, pixmap(picture)
        self.confirm.setEnabled(bool(picture))
        self._show_zones()

    def _show_zones(self) -> None:
        self.canvas.zones = [
            each for each in list_zones(self._pilot.study) if each.camera == self.camera.currentData()
        ]
        self.canvas.corners = []
        self.canvas.update()
        self.zones.clear()
        self.zones.addItems([each.name for each in self.canvas.zones])
        say(self.problem, "")

    def submit(self) -> None:
        zone = self.camera.currentData(), self.name.text(), list(self.canvas.corners), self._picture
        self._apply(lambda study: put_zone(study, *zone), self._kept)

    def _kept(self, _: object) -> None:
        self.name.clear()
        self._show_zones()

    def _remove(self) -> None:
        if item := self.zones.currentItem():
            camera, name = self.camera.currentData(), item.text()
            self._pilot.work(
                "Removing…", lambda study, _: remove_zone(study, camera, name), lambda _: self._show_zones()
            )
