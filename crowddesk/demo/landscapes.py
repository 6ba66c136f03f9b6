"""The demo's pictures: flat illustrations of four kinds of landscape, drawn from a seed.

A scene is painted from back to front, and each layer's colour lies between the haze at the horizon
and the ground at the viewer's feet. Some scenes borrow from another kind, so people can disagree.
"""

import math
import random
from collections.abc import Callable, Sequence
from typing import NamedTuple

from PIL import Image, ImageColor, ImageDraw

KINDS = ("mountains", "coast", "forest", "desert")
WIDTH, HEIGHT = 480, 360
_FINE = 3  # drawn this much larger, then reduced, for smooth edges

Colour = tuple[int, ...]
Point = tuple[float, float]
Curve = Callable[[float], float]


class _Light(NamedTuple):
    zenith: str
    sky: str
    horizon: str
    sun: str
    shade: str
    tint: str
    dimming: float  # how far the land's own colours give way to the tint
    sun_height: float


_NIGHT = _Light("#0e1638", "#23386e", "#6381b5", "#f5f2dd", "#0b1236", "#1f3a80", 0.62, 0.7)
_LIGHTS = (
    _Light("#4f9fdc", "#92cbec", "#e6f4f3", "#fffbe3", "#1d4160", "#4f9fdc", 0.04, 0.7),  # noon
    _Light("#5bb0bd", "#a9dad0", "#fdf2cf", "#fffdf0", "#1c4a52", "#4fa89b", 0.08, 0.55),  # morning
    _Light("#8298d3", "#e3bccf", "#ffe6c9", "#fffaf0", "#33336e", "#7a6fc0", 0.3, 0.3),  # dawn
    _Light("#ee9f68", "#f9cd88", "#fef0c4", "#fffdf2", "#4d2a35", "#c9773f", 0.16, 0.4),  # afternoon
    _Light("#5d4a8f", "#e5788a", "#ffcb8a", "#fff2cc", "#2c1650", "#833a86", 0.58, 0.2),  # sunset
    _Light("#8fb0c6", "#c5d8df", "#f6f1e6", "#ffffff", "#24425a", "#6f9db5", 0.1, 0.6),  # mist
    _NIGHT,
)


def draw(kind: str, seed: int) -> Image.Image:
    """The same picture for the same kind and seed."""
    scene = _Scene(random.Random(f"{kind} {seed}"))
    {"mountains": _mountains, "coast": _coast, "forest": _forest, "desert": _desert}[kind](scene)
    image = scene.image.reduce(_FINE)
    return image.transpose(Image.Transpose.FLIP_LEFT_RIGHT) if scene.chance(0.5) else image


def _mix(first: str | Colour, second: str | Colour, share: float) -> Colour:
    start, end = (ImageColor.getrgb(c) if isinstance(c, str) else c for c in (first, second))
    return tuple(round(a + (b - a) * share) for a, b in zip(start, end, strict=True))


def _placed(outline: Sequence[Point], x: float, y: float, size: float) -> list[Point]:
    return [(x + across * size, y - up * size) for across, up in outline]


class _Scene:
    """A canvas with its light, which comes from the left, and the shapes that all kinds share."""

    def __init__(self, rng: random.Random) -> None:
        self.rng, self.between = rng, rng.uniform
        self.light = rng.choice(_LIGHTS)
        self.sun_x = rng.uniform(60, 200)
        self.image = Image.new("RGB", (WIDTH * _FINE, HEIGHT * _FINE), self.light.horizon)
        self.pen = ImageDraw.Draw(self.image)

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def tone(self, colour: str | Colour, near: float = 1, shadow: float = 0) -> Colour:
        """How a colour looks in this light, from the horizon (near = 0) to the foreground (1)."""
        lit = _mix(_mix(colour, self.light.tint, self.light.dimming), self.light.shade, shadow)
        return _mix(_mix(self.light.horizon, self.light.sky, 0.45), lit, near)

    def shape(self, points: Sequence[Point], colour: Colour) -> None:
        self.pen.polygon([(x * _FINE, y * _FINE) for x, y in points], colour)

    def disc(self, x: float, y: float, radius: float, colour: Colour, tall: float = 1) -> None:
        box = (x - radius, y - radius * tall, x + radius, y + radius * tall)
        self.pen.ellipse([value * _FINE for value in box], colour)

    def stroke(self, points: Sequence[Point], width: float, colour: Colour) -> None:
        self.pen.line([(x * _FINE, y * _FINE) for x, y in points], colour, round(width * _FINE))
        for x, y in points:
            self.disc(x, y, width / 2 - 0.2, colour)

    def wash(self, top: float, bottom: float, first: str | Colour, last: str | Colour) -> None:
        for y in range(int(top), int(bottom), 2):
            row = (0, y * _FINE, WIDTH * _FINE, (y + 2) * _FINE)
            self.image.paste(_mix(first, last, (y - int(top)) / (bottom - top)), row)

    def wave(self, level: float, height: float, length: float) -> Curve:
        a, b = self.between(0, 7), self.between(0, 7)
        return lambda x: level + height * (math.sin(x / length + a) + 0.3 * math.sin(2.3 * x / length + b))

    def land(self, curve: Curve, colour: Colour) -> None:
        self.shape([*((x, curve(x)) for x in range(0, WIDTH + 1, 6)), (WIDTH, HEIGHT), (0, HEIGHT)], colour)

    def sky(self, horizon: float) -> None:
        light, middle = self.light, int(horizon * 0.55)
        self.wash(0, middle, light.zenith, light.sky)
        self.wash(middle, horizon, light.sky, light.horizon)
        for _ in range(70 if light is _NIGHT else 0):
            star = _mix(light.sky, light.sun, self.between(0.3, 1))
            self.disc(self.between(0, WIDTH), self.between(0, horizon * 0.8), self.between(0.4, 1), star)
        y, radius = horizon * (1 - light.sun_height), self.between(14, 18) * (2 - light.sun_height * 1.3)
        for size, glow in ((2.1, 30), (1.5, 50), (1, 255)):
            ImageDraw.Draw(self.image, "RGBA").circle(
                (self.sun_x * _FINE, y * _FINE), radius * size * _FINE, (*ImageColor.getrgb(light.sun), glow)
            )
        if light is _NIGHT:
            return
        for place in self.rng.sample(range(3), self.rng.randint(0, 3)):
            x = (self.sun_x + 115 + 125 * place + self.between(-15, 15)) % WIDTH
            self._cloud(x, self.between(38, horizon * 0.5), self.between(8, 14))
        wings = [(-1, 0.35), (-0.45, 0.4), (0, 0), (0.45, 0.5), (1, 0.55)]
        for bird in range(self.rng.choice((0, 0, 0, 2, 3))):
            x, y = self.sun_x + 70 + 19 * bird, self.between(35, 60)
            self.stroke(_placed(wings, x, y, self.between(3.5, 5.5)), 1, self.tone(light.shade, 0.7))

    def _cloud(self, x: float, y: float, size: float) -> None:
        colour = _mix(self.light.horizon, "#ffffff", 0.6 - self.light.dimming)
        self.stroke([(x - 3 * size, y), (x + 3.2 * size, y)], size, colour)
        for offset, radius in ((-1.6, 0.9), (-0.1, self.between(1.25, 1.5)), (1.5, self.between(0.85, 1.1))):
            self.disc(x + offset * size, y + size * (0.45 - radius), radius * size, colour)

    def peak(self, x: float, top: float, base: float, rock: str, near: float, snow: float = 0) -> None:
        """A lit and a shaded face; `snow` is the share of the height that is capped."""
        height, steps = base - top, (0, 0.1, 0.2, 0.32, 0.46, 0.62, 0.8, 1)

        def edge(slope: float, rough: float) -> list[Point]:
            bends = [(t * (slope + rough * (-1) ** i * self.rng.random()), -t) for i, t in enumerate(steps)]
            return _placed(bends, x, top, height)

        spine = edge(self.between(-0.1, 0.25), 0.24)
        white = _mix("#ffffff", self.light.horizon, 0.15 + self.light.dimming * 0.6)
        for slope, shadow in ((-self.between(1, 1.4), 0), (self.between(1, 1.4), 0.3)):
            side = edge(slope, 0.14)
            self.shape([*side, *spine[::-1]], self.tone(rock, near, shadow))
            if snow:
                last = steps.index(snow)
                (x0, y), (x1, _) = side[last], spine[last]
                teeth = ((0.3, -0.06), (0.4, 0.05), (0.72, -0.05))
                hem = [(x0 + (x1 - x0) * t, y + height * dy * self.between(0.5, 1.2)) for t, dy in teeth]
                cap = [*side[: last + 1], *hem, *spine[last::-1]]
                self.shape(cap, _mix(white, _mix(self.light.zenith, rock, 0.5), shadow * 1.4))

    def skyline(self, base: float, height: float, rock: str, near: float, snow: float = 0) -> None:
        for x in self.rng.sample(range(0, WIDTH + 1, 120), 5):
            self.peak(x + self.between(-35, 35), base - height * self.between(0.6, 1), base, rock, near, snow)

    def pine(self, x: float, y: float, height: float, lit: Colour, shaded: Colour) -> None:
        self.stroke([(x, y + 3), (x, y - height / 2)], max(1, height / 18), shaded)
        half = [(0, 0.1), (0.27, 0.1), (0.12, 0.35), (0.21, 0.34), (0.08, 0.57), (0.15, 0.56), (0, 0.95)]
        self.shape(_placed([(-across, up) for across, up in half], x, y, height), lit)
        self.shape(_placed(half, x, y, height), shaded)

    def broadleaf(self, x: float, y: float, height: float, lit: Colour, shaded: Colour) -> None:
        self.disc(x, y - height * 0.58, height * 0.26, shaded, 1.4)
        self.disc(x - height * 0.04, y - height * 0.6, height * 0.22, lit, 1.52)
        for limb, thin in (([(0, -0.05), (0, 0.6)], 30), ([(0, 0.34), (0.11, 0.47)], 48)):
            self.stroke(_placed(limb, x, y, height), max(1, height / thin), _mix(shaded, "#33262e", 0.3))

    def grove(self, ground: Curve, places: Sequence[float], height: float, near: float) -> None:
        lit, shaded = self.tone("#2a6657", near, 0.1), self.tone("#2a6657", near, 0.35)
        for x in places:
            self.pine(x, ground(x) + 3, height * self.between(0.65, 1.1), lit, shaded)

    def water(self, horizon: float, far: str | Colour, close: str | Colour) -> None:
        self.wash(horizon, HEIGHT, self.tone(far, 0.8 - self.light.dimming / 2), self.tone(close))
        for _ in range(18):
            x, depth = self.between(0, WIDTH), self.between(0.08, 1)
            y = horizon + depth * (HEIGHT - horizon)
            self.stroke([(x, y), (x + 10 + 30 * depth, y)], 1 + depth, self.tone("#9fdde6", 0.75))


def _mountains(scene: _Scene) -> None:
    between, rock = scene.between, scene.rng.choice(("#6b7fa8", "#7d78a3", "#5f8399", "#8c8194"))
    grass = scene.rng.choice(("#5f9a68", "#7fa35c", "#4c8a78", "#6fae5f"))
    base = between(265, 295)
    scene.sun_x = between(50, 100)  # clear of the snow
    scene.sky(base - 125)
    scene.skyline(base, between(130, 165), rock, 0.35)
    snow, summit = scene.rng.choice((0, 0.32, 0.32, 0.46)), between(230, 360)
    for x, top in ((summit - between(110, 170), 155), (summit + between(100, 160), 125), (summit, 85)):
        scene.peak(x, top + between(-30, 35), base, rock, 0.9 if x == summit else 0.7, snow)
    scene.land(scene.wave(base - 18, 7, 70), scene.tone(grass, 0.7, 0.15))
    if scene.chance(0.4):
        scene.water(base, "#7cc3dc", "#3f86ad")
    else:
        meadow = scene.wave(base + 10, 9, 90)
        scene.land(meadow, scene.tone(grass, 0.88, 0.1))
        scene.grove(meadow, [between(330, 470) for _ in range(7)], 28, 0.8)
    front = scene.wave(342, 9, 110)
    reach, trees = (WIDTH, 20) if scene.chance(0.2) else (110, scene.rng.randint(0, 4))
    scene.grove(front, [between(0, reach) for _ in range(trees)], 85, 1)
    scene.land(front, scene.tone(grass, 1, 0.5))


def _coast(scene: _Scene) -> None:
    between, horizon = scene.between, int(scene.between(165, 215))
    sea = scene.rng.choice(("#1f86b5", "#1899a8", "#2c6fae"))
    scene.sky(horizon)
    if scene.chance(0.2):
        scene.skyline(horizon, between(70, 120), "#6b7fa8", 0.6, scene.rng.choice((0, 0.32)))
    scene.water(horizon, sea, _mix(sea, "#56d6c9", 0.6))
    for row in range(9):  # the sun's path on the water
        x, y, half = scene.sun_x + between(-6, 6), horizon + 4 + row * (5 + row / 2), between(8, 16) + 2 * row
        scene.stroke([(x - half, y), (x + half, y)], 2, _mix(scene.light.sun, scene.tone(sea, 0.6), row / 12))
    if headland := scene.chance(0.55):
        _headland(scene, horizon)
    if scene.chance(0.6):  # a boat
        x, y, size = (scene.sun_x + 50) % 190 + 30, horizon + between(25, 50), between(20, 30)
        for outline, colour in (
            ([(0, 0.2), (0, 1.5), (0.7, 0.2)], "#ffffff"),
            ([(-0.08, 0.2), (-0.08, 1.25), (-0.6, 0.2)], "#ffe2c4"),
            ([(-0.7, 0.12), (0.8, 0.12), (0.55, -0.12), (-0.5, -0.12)], "#9c3d3d"),
        ):
            scene.shape(_placed(outline, x, y, size), _mix(colour, scene.tone(colour), 0.5))
    shore, tilt = scene.wave(between(335, 355), 7, 55), between(0.08, 0.15)
    for offset, colour in ((-22, "#8fe0d8"), (-7, "#ffffff"), (0, "#dcbb8a"), (11, "#f5dcab")):
        ripple = scene.wave(offset, 1.6, 22)
        edge = [(x, shore(x) + ripple(x) - tilt * x) for x in range(0, WIDTH + 1, 6)]
        scene.shape([*edge, (WIDTH, HEIGHT + 30), (0, HEIGHT + 30)], scene.tone(colour))
    if not headland and scene.chance(0.85):
        _palm(scene, between(410, 445), between(170, 220))


def _headland(scene: _Scene, horizon: float) -> None:
    x, top, foot = scene.between(300, 350), horizon - scene.between(25, 55), horizon + scene.between(22, 34)
    cliff = [(x - 22, foot), (x - 10, foot - 22), (x - 3, foot - 26), (x + 6, top + 5), (x + 20, top)]
    scene.stroke([(x - 52, foot), (WIDTH, foot)], 3, scene.tone("#ffffff", 0.8))
    scene.shape([*cliff, (WIDTH, top - 12), (WIDTH, foot)], scene.tone("#c09a80", 0.9))
    scene.shape(_placed([(0, 0), (6, 15), (13, 18), (19, 0)], x - 48, foot, 1), scene.tone("#8a6f69", 0.9))
    for left in range(int(x + 28), WIDTH, 46):
        facet = [(left, top), (left + scene.between(14, 30), foot), (left - 9, foot), (left + 2, foot - 28)]
        scene.shape(facet, scene.tone("#c09a80", 0.9, 0.22))
    turf = [(x + 3, top + 9), (x + 6, top + 2), (x + 20, top - 3), (WIDTH, top - 15), (WIDTH, top + 8)]
    scene.shape(turf, scene.tone("#6aa56b", 0.9))
    if scene.chance(0.65):  # a lighthouse
        for band, colour in enumerate(("#ffffff", "#d9534f") * 2):
            half = 8 - band * 0.8
            storey = _placed([(-half, 0), (half, 0), (half - 0.8, 11), (0.8 - half, 11)], x + 40, top, 1)
            scene.shape([(a, b - 11 * band) for a, b in storey], _mix(colour, scene.tone(colour), 0.6))
        scene.disc(x + 40, top - 48, 4.5, (255, 232, 150))
        scene.shape(_placed([(-7, 51), (7, 51), (0, 58)], x + 40, top, 1), scene.tone("#3d405b"))


def _palm(scene: _Scene, x: float, height: float) -> None:
    lean = scene.between(25, 60)
    trunk = [(x - lean * (t / 10) ** 2, HEIGHT - 18 - height * t / 10) for t in range(11)]
    left, right = ([(a + side * (5.5 - t * 0.3), b) for t, (a, b) in enumerate(trunk)] for side in (-1, 1))
    scene.shape([*left, *right[::-1]], scene.tone("#7a5540", 1, 0.2))
    for number, degrees in enumerate((-18, 200, 20, 162, 48, 132, 72, 108)):
        angle, reach = math.radians(degrees + scene.between(-7, 7)), height * scene.between(0.33, 0.4)
        across, up = math.cos(angle), math.sin(angle)
        rib = [(across * t / 10, up * t / 10 - 0.42 * (t / 10) ** 2) for t in range(11)]
        swell = [math.copysign(0.15, across) * math.sin(math.pi * t / 10) for t in range(11)]
        hem = [(a + s * (up - 0.4), b - s * across) for (a, b), s in zip(rib, swell, strict=True)]
        green = scene.tone("#2b8560", 1, 0.12 + 0.2 * (number // 2 % 2))
        scene.shape(_placed([*rib, *hem[::-1]], *trunk[-1], reach), green)


def _forest(scene: _Scene) -> None:
    between, horizon = scene.between, scene.between(150, 190)
    leaves = scene.rng.choice(
        (("#2f8a5f",), ("#277d75",), ("#3f9a56", "#7fb54f", "#2f8a5f"), ("#d9822b", "#e3ad3c", "#c2512f"))
    )
    scene.sky(horizon - 15)
    if scene.chance(0.22):
        scene.skyline(horizon + 30, between(120, 170), "#6b7fa8", 0.55, 0.32)
    clearing = between(130, 350)
    for layer, (near, height) in enumerate(((0.3, 30), (0.5, 44), (0.74, 66), (0.92, 96), (1, 180))):
        ground = scene.wave(horizon + (352 - horizon) * (layer + 0.4) / 4.4, 13 - 2 * layer, between(70, 120))
        shadow, spacing = 0.025 * layer * (layer - 1), int(height * 0.34)
        places = [x + between(-0.3, 0.3) * spacing for x in range(0, WIDTH + spacing, spacing)]
        for x in scene.rng.sample(places, len(places)):
            if abs(x - clearing) > (0, 0, 0, 60, 140)[layer]:
                leaf = scene.rng.choice(leaves)
                tree = scene.broadleaf if len(leaves) > 1 and scene.chance(0.65) else scene.pine
                lit, shaded = scene.tone(leaf, near, shadow), scene.tone(leaf, near, shadow + 0.2)
                tree(x, ground(x) + 9 - layer, height * between(0.7, 1.15), lit, shaded)
        scene.land(ground, scene.tone(leaves[0], near, shadow + 0.2))


def _desert(scene: _Scene) -> None:
    between, horizon = scene.between, scene.between(190, 230)
    sand = scene.rng.choice(("#f5b963", "#f0a363", "#f7ca85", "#e8925a"))
    scene.sky(horizon - 25)
    if scene.chance(0.15):
        scene.skyline(horizon + 15, between(85, 135), "#a8756f", 0.6)
    elif scene.chance(0.75):
        for near, place in zip((0.4, 0.6, 0.85), (70, *scene.rng.sample((260, 400), 2)), strict=True):
            x = place + between(-30, 30)
            _mesa(scene, x, horizon + 18, between(14, 50), between(100, 150) * near, near)
    for layer in range(4):
        near, level = 0.55 + 0.15 * layer, horizon + (335 - horizon) * layer / 3
        dune = scene.wave(level, 5 + 4 * layer, between(55, 85))
        scene.land(dune, scene.tone(_mix(sand, "#b5503a", 0.34), near, 0.05))
        # The lit face of each dune lies left of a ridge that winds down from its crest.
        start = -12
        for crest in (x for x in range(0, WIDTH + 400, 6) if dune(x - 6) > dune(x) <= dune(x + 6)):
            fall = 34 + 12 * layer
            ridge = [(0.5 * math.sin(t / 2.6) - t / 9, -t / 9) for t in range(19)]
            trough = max(range(start, crest, 6), key=dune)
            face = [(x, dune(x)) for x in range(trough, crest, 6)]
            foot = (trough - 2.5 * fall, dune(crest) + 2 * fall)
            scene.shape([*face, *_placed(ridge, crest, dune(crest), fall), foot], scene.tone(sand, near))
            start = crest
        if layer > 1 and scene.chance(0.65):
            x = between(40, 200) if layer == 2 else between(290, 440)
            _cactus(scene, x, min(348, dune(x) + 12), between(38, 52) * (1, 2.1)[layer - 2], near)


def _mesa(scene: _Scene, x: float, base: float, half: float, height: float, near: float) -> None:
    top, waist = base - height, base - height * 0.45
    steps = ((0, top), (3, top + 4), (5, top + height * 0.2), (9, top + height * 0.23), (12, waist))
    profile = [*steps, (12 + height * 0.75, base)]
    right = [(x + half + out, y) for out, y in profile]
    scene.shape([*((x - half - out, y) for out, y in profile[::-1]), *right], scene.tone("#d0683f", near))
    crease = [(x + half * 0.7 + 12, base), (x + half * 0.3, waist), (x + half * 0.45, top)]
    scene.shape([*right, *crease], scene.tone("#d0683f", near, 0.25))


def _cactus(scene: _Scene, x: float, y: float, height: float, near: float) -> None:
    green, width = scene.tone("#3d7a58", near, 0.2), height / 8
    scene.disc(x + height * 0.2, y + width / 3, height * 0.34, scene.tone("#a8603f", near, 0.1), 0.1)
    scene.stroke([(x, y), (x, y - height)], width, green)
    for side in (-0.22, 0.22):
        arm = [(side * out, up) for out, up in ((0, 0), (0.6, 0), (0.88, 0.03), (1, 0.09), (1, 0.3))]
        scene.stroke(_placed(arm, x, y - height * scene.between(0.3, 0.55), height), width * 0.8, green)
