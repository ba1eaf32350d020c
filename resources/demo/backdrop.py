"""A site's empty picture, by day and by night."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from resources.demo.shapes import FINE, FOCAL, HEIGHT, HORIZON, MAST, WIDTH, Point, View, paint
from resources.demo.sites import Site

Pixels = NDArray[np.float32]

LUMA = np.array([0.299, 0.587, 0.114], dtype=np.float32)
_LARGE = (WIDTH * FINE, HEIGHT * FINE)
_ROWS, _COLUMNS = np.mgrid[:HEIGHT, :WIDTH].astype(np.float32) + 0.5
_FAR = 400.0


@dataclass(frozen=True, eq=False)
class Backdrop:
    site: Site
    night: bool
    picture: Pixels
    depth: Pixels  # Of the nearest thing in each pixel,
    cover: Pixels  # and the share of the pixel that it hides.
    floor: Pixels  # The x and y of the ground, at every fourth pixel.

    def tint(self, x: float, y: float) -> Pixels:
        """The matrix that gives the colours of something standing there."""
        if not self.night:
            return np.eye(3, dtype=np.float32)
        light = np.diag(_lamplight(self.site, np.array([x, y, 0.6], dtype=np.float32)) * 0.8 + 0.27)
        return np.outer(light @ LUMA, np.ones(3, dtype=np.float32)) if self.site.infra_red else light


def backdrops(site: Site) -> tuple[Backdrop, Backdrop]:
    """The site by day, and by night."""
    rays = _rays(site.view)
    things, depth, cover = _things(site, rays)
    ground_depth = np.minimum(_FAR, MAST / np.maximum(-rays[..., 2], 1e-6))
    shadows = _shadows(site)
    ground = _ground(site)

    def compose(sky: Pixels, land: Pixels, light: Pixels | float) -> Pixels:
        haze = np.clip((ground_depth - 30) / 220, 0, 1)[..., None]
        behind = land * (1 - haze) + sky * haze
        return np.asarray(behind * (1 - things[..., 3:] / 255) + things[..., :3] * light, dtype=np.float32)

    def lamplight(distance: Pixels) -> Pixels:
        return _lamplight(site, rays * distance[..., None] + np.array([0, 0, MAST], dtype=np.float32))

    day = compose(
        _sky("#8db7dd", "#e3ebee"), ground * (1 - shadows * np.array([0.36, 0.33, 0.25], np.float32)), 1
    )
    pools = ground * lamplight(ground_depth) * (1 - 0.25 * shadows)
    night = compose(_sky("#0b1226", "#27304a"), pools, lamplight(depth))
    for lamp in site.lamps:
        u, v = site.view.pixel(*lamp)
        reach = np.hypot(_COLUMNS - u, (_ROWS - v) * 1.5) * site.view.depth(*lamp[:2]) / FOCAL
        night += (1.5 / (1 + (reach / 0.2) ** 2))[..., None] * np.array([255, 226, 170], np.float32)
    if site.infra_red:
        night = np.repeat((night @ LUMA)[..., None], 3, axis=2)
    floor = (rays[2::4, 2::4, :2] * ground_depth[2::4, 2::4, None]).transpose(2, 0, 1)
    return (
        Backdrop(site, False, _finish(day, site.camera), depth, cover, floor),
        Backdrop(site, True, _finish(night, site.camera), depth, cover, floor),
    )


def _rays(view: View) -> Pixels:
    """For each pixel, the step in the world for one metre of depth."""
    across, up = (_COLUMNS - WIDTH / 2) / FOCAL, (HORIZON - _ROWS) / FOCAL
    return np.stack([across * view.cos + view.sin, view.cos - across * view.sin, up], axis=-1)


def _lamplight(site: Site, points: Pixels) -> Pixels:
    x, y, z = points[..., 0], points[..., 1], points[..., 2]
    glow = sum(
        (1 + ((x - lx) ** 2 + (y - ly + 1.5) ** 2 + 0.25 * (z - lz) ** 2) / 34) ** -2.4
        for lx, ly, lz in site.lamps
    )
    if site.infra_red:
        glow = 0.5 * glow + 0.45 / (1 + ((x - 5) ** 2 + (y - 12) ** 2) / 40) ** 1.5
    warm, moon = np.array([1.5, 1.2, 0.72], np.float32), np.array([0.22, 0.26, 0.36], np.float32)
    return np.asarray(moon + np.multiply.outer(glow, warm), dtype=np.float32)


def _sky(zenith: str, horizon: str) -> Pixels:
    low = np.clip(_ROWS[:, :1, None] / HORIZON, 0, 1)
    return np.asarray(
        np.array(paint(zenith)[:3]) * (1 - low) + np.array(paint(horizon)[:3]) * low, np.float32
    )


def _ground(site: Site) -> Pixels:
    image = Image.new("RGB", _LARGE, site.tarmac)
    pen = ImageDraw.Draw(image)
    for outline in site.view.outlines(site.ground + site.restricted.markings()):
        outline.draw(pen, outline.colour)
    _letter(image, site.view, "RESTRICTED", "#eadfd2", (*site.restricted.at(0.5, 0.24), 0), 1.05, (0, 1.5, 0))
    wear = Image.fromarray(np.random.default_rng(1).normal(1, 0.012, (10, 8)).astype(np.float32))
    patches = np.asarray(wear.resize((WIDTH, HEIGHT), Image.Resampling.BICUBIC))
    painted = np.array(image.reduce(FINE), np.float32)
    painted *= patches[..., None]
    return painted


def _shadows(site: Site) -> Pixels:
    image = Image.new("L", _LARGE)
    pen = ImageDraw.Draw(image)
    for outline in site.view.outlines(shape.shadow(()) for shape in site.things):
        outline.draw(pen, 255)
    soft = image.reduce(FINE).filter(ImageFilter.GaussianBlur(1.1))
    return np.asarray(soft, dtype=np.float32)[..., None] / np.float32(255)


def _things(site: Site, rays: Pixels) -> tuple[Pixels, Pixels, Pixels]:
    """All that stands on the ground: its premultiplied colours, its depth and its cover."""
    image, numbers = Image.new("RGBA", _LARGE), Image.new("I", _LARGE)
    pen, numberer = ImageDraw.Draw(image), ImageDraw.Draw(numbers)
    planes: list[tuple[float, ...]] = [(0.0, 1.0, 0.0, _FAR)]
    for shape in site.things:
        for outline in site.view.outlines([shape]):
            outline.draw(pen, outline.colour)
            outline.draw(numberer, len(planes))
            normal = shape.normal or (0, 1, 0)
            planes.append((*normal, float(np.dot(normal, np.subtract(shape.points[0], (0, 0, MAST))))))
    for sign in site.signs:
        _letter(image, site.view, *sign, (0, 0, 1))
    fine = np.asarray(numbers)
    samples = np.stack([fine[row::FINE, column::FINE] for row in range(FINE) for column in range(FINE)])
    nearest = samples.max(axis=0)
    plane = np.array(planes, dtype=np.float32)[nearest]
    slope = np.maximum(np.abs((plane[..., :3] * rays).sum(axis=-1)), 1e-6)
    depth = np.minimum(_FAR, np.abs(plane[..., 3]) / slope)
    cover = (samples == nearest).mean(axis=0, dtype=np.float32)
    return np.asarray(image.convert("RGBa").reduce(FINE), dtype=np.float32), depth, cover


def _letter(
    image: Image.Image, view: View, text: str, colour: str, at: Point, height: float, up: Point
) -> None:
    """Paint text in perspective, running along x and rising along `up`."""
    font = ImageFont.load_default(96)
    stencil = Image.new("L", (round(font.getlength(text)) + 12, 96))
    ImageDraw.Draw(stencil).text((stencil.width / 2, 48), text, 255, font, "mm", stroke_width=2)
    step = height / 96
    origin = np.array(at) - np.array([stencil.width / 2 * step, 0, 0]) + np.array(up) * height / 2
    corners = np.array([origin + np.array([step, 0, 0]), origin - np.array(up) * step, origin])
    # Pixels times depth are linear in the world, so three corners fix the homography.
    seen = np.array([np.array([*view.pixel(*p), 1 / FINE]) * view.depth(*p[:2]) for p in corners.tolist()])
    back = np.linalg.inv(np.array([seen[0] - seen[2], seen[1] - seen[2], seen[2]]).T)
    terms = (back / back[2, 2]).ravel()[:8].tolist()
    mask = stencil.transform(_LARGE, Image.Transform.PERSPECTIVE, terms, Image.Resampling.NEAREST)
    image.paste(colour, mask=mask)


def _finish(picture: Pixels, camera: str) -> Pixels:
    """Darken the corners as a lens does, and burn in the caption."""
    off_centre = (_COLUMNS / WIDTH - 0.5) ** 2 + (_ROWS / HEIGHT - 0.5) ** 2
    image = Image.fromarray(np.clip(picture * (1 - 0.36 * off_centre)[..., None], 0, 255).astype(np.uint8))
    pen, font = ImageDraw.Draw(image, "RGBA"), ImageFont.load_default(14)
    caption = f"{camera.upper()}  ·  SYNTHETIC"
    pen.rounded_rectangle((8, 8, 26 + font.getlength(caption), 31), 4, (10, 14, 20, 200))
    pen.text((17, 20), caption, "white", font, "lm")
    return np.asarray(image, dtype=np.float32)
