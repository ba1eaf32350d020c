"""libmpv through its software renderer, with every setting that was found to make it quicker."""

import ctypes
import locale

import mpv
import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QImage

from tests.benchmarks.players.canvas import Canvas
from tests.benchmarks.players.trials import FPS, rest

_SETTINGS = {
    "vo": "libmpv",
    "pause": True,
    "audio": "no",
    "osd_level": 0,
    "keep_open": "yes",
    "untimed": True,
    "framedrop": "no",
    "video_timing_offset": 0,
    "hr_seek_framedrop": "yes",
    "sws_scaler": "bilinear",
    "sws_fast": "yes",
    "sws_allow_zimg": "no",
}
_RUNS = {
    "frame": {},
    "keyframe": {"vd_lavc_skipframe": "nonkey"},
    "half second": {"vd_lavc_skipframe": "nonref", "vf": "lavfi=[fps=2]"},
}
# From libmpv's render.h. python-mpv has no names for the software renderer's.
_NEXT_FRAME, _BLOCK, _SIZE, _FORMAT, _STRIDE, _POINTER = 11, 12, 17, 18, 19, 20
_PRESENT, _REDRAW = 1, 2


class _Parameter(ctypes.Structure):
    _fields_ = (("kind", ctypes.c_int), ("data", ctypes.c_void_p))


class Contender(Canvas):
    _updated = Signal()

    def __init__(self, path, size):
        super().__init__(size)
        locale.setlocale(locale.LC_NUMERIC, "C")
        self._path, self._mpv = path, mpv.MPV(**_SETTINGS)
        self._context = mpv.MpvRenderContext(self._mpv, "sw")
        width, height = size[0], size[1]
        stride = -(-4 * width // 64) * 64
        memory = np.zeros(stride * height + 64, np.uint8)
        self._pixels = memory[-memory.ctypes.data % 64 :][: stride * height]
        self._values = {
            _SIZE: (ctypes.c_int * 2)(width, height),
            _FORMAT: ctypes.create_string_buffer(b"bgr0"),
            _STRIDE: ctypes.c_size_t(stride),
            _BLOCK: ctypes.c_int(0),
        }
        addresses = {kind: ctypes.addressof(value) for kind, value in self._values.items()}
        self._parameters = (_Parameter * 6)(*addresses.items(), (_POINTER, self._pixels.ctypes.data))
        self._target = QImage(self._pixels.data, width, height, stride, QImage.Format.Format_RGB32)
        self._updated.connect(self._render, Qt.ConnectionType.QueuedConnection)
        self._context.update_cb = self._updated.emit
        self._load()

    def _load(self):
        self.after(self._mpv.command_async, "loadfile", self._path)
        rest(0.03)

    def _render(self):
        if self._context and self._context.update():
            flags = (ctypes.c_int64 * 2)()
            asked = mpv.MpvRenderParam("invalid")
            asked.type_id, asked.data = _NEXT_FRAME, ctypes.addressof(flags)
            mpv._mpv_render_context_get_info(self._context.handle, asked)
            parameters = ctypes.cast(self._parameters, ctypes.POINTER(mpv.MpvRenderParam))
            mpv._mpv_render_context_render(self._context.handle, parameters)
            if flags[0] & _PRESENT and not flags[0] & _REDRAW:
                self.draw(self._target)
            self._context.report_swap()

    def seek(self, number):
        self.after(self._mpv.command_async, "seek", str(number / FPS), "absolute+exact")

    def scrub(self, number, gop):
        self.after(self._mpv.command_async, "seek", str(number / FPS), "absolute+keyframes")

    def step_back(self):
        self.after(self._mpv.command_async, "frame-back-step")

    def prepare(self, every):
        for name, value in _RUNS[every].items():
            self._mpv.command_async("set", name.replace("_", "-"), value)
        self._load()
        self.painted = 0

    def run(self):
        self._mpv.command_async("set", "pause", "no")

    def close(self):
        context, self._context = self._context, None
        context.free()
        self._mpv.terminate()
        super().close()
