"""Footage of a quiet, noisy yard, with small figures planted in it."""

from typing import NamedTuple

import av
import numpy as np

FPS = 10


class Figure(NamedTuple):
    start: float
    end: float
    left: int
    top: int
    shade: int = -40
    """How much lighter than the ground."""
    size: tuple = (4, 9)
    pace: float = 6
    """Pixels a second, to the right."""

    def left_at(self, second):
        return self.left + round((second - self.start) * self.pace)


def make_yard(path, seconds, figures=(), size=(320, 180), black=(0, 0), frozen=(0, 0), storm=(0, 0)):
    """In a storm, the whole picture changes all the time."""
    chance = np.random.default_rng(7)
    width, height = size
    ground = chance.integers(70, 110, (height // 10, width // 10)).repeat(10, 0).repeat(10, 1)
    noise = chance.normal(0, 2, (height + 997, width)).round().astype(int)
    planes = np.full((height * 3 // 2, width), 128, np.uint8)
    with av.open(path, "w") as output:
        options = {"preset": "ultrafast", "g": str(2 * FPS), "qp": "22"}
        stream = output.add_stream("libx264", rate=FPS, options=options)
        stream.cctx.width, stream.cctx.height = size
        for number in range(seconds * FPS):
            second = number / FPS
            luma = ground + noise[number * 31 % 997 :][:height]
            for each in figures:
                if each.start <= second < each.end:
                    left = each.left_at(second)
                    luma[each.top : each.top + each.size[1], left : left + each.size[0]] += each.shade
            if storm[0] <= second < storm[1]:
                luma = np.roll(luma, number * 7, 1) + number * 13 % 60
            if not frozen[0] <= second < frozen[1]:
                planes[:height] = 16 if black[0] <= second < black[1] else luma
            frame = av.VideoFrame.from_ndarray(planes.copy(), format="yuv420p")
            frame.pts = number
            output.mux(stream.encode(frame))
        output.mux(stream.encode())
    return path
