from itertools import combinations

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from crowddesk.gui.results.triplets.map_scene import SHAPES, Points, Scene, shape

SIZE, MIDDLE = (400, 300), (200, 150)


def points_of(seed, count):
    positions = np.random.default_rng(seed).random((count, 2))
    return Points.of(positions, np.array_split(np.arange(count), min(count, 3)))


@given(st.integers(0, 99), st.integers(1, 4000), st.floats(10, 5000))
def test_pictures_never_overlap_and_a_click_finds_each(seed, count, scale):
    points = points_of(seed, count)
    scene = Scene.of(points, scale, MIDDLE, SIZE, 40)
    assert bool(scene.pictured) == bool(len(scene.rows))
    for one, other in combinations(scene.pictured, 2):
        assert max(abs(scene.x[one] - scene.x[other]), abs(scene.y[one] - scene.y[other])) >= 40
    assert all(scene.at(scene.x[spot] + 19, scene.y[spot], 5) == scene.rows[spot] for spot in scene.pictured)
    assert scene.dots(points.places, np.array([1, 2, 3], np.uint32), SIZE, 2).shape == (600, 800)


def test_centroids_get_pictures_first_and_one_cluster_can_have_them_all():
    points = points_of(0, 300)
    assert sorted(points.items[:3]) == [0, 100, 200]
    scene = Scene.of(points, 250, MIDDLE, SIZE, 40, only=1)
    assert set(points.places[scene.rows[scene.pictured]]) == {1}


def test_each_dot_lies_at_its_point_in_its_clusters_colour():
    points = Points.of(np.array([[0.0, 0.0], [1.0, 0.5]]), [np.array([0]), np.array([1])])
    scene = Scene.of(points, 100, MIDDLE, SIZE, 40)
    layer = scene.dots(points.places, np.array([7, 9], np.uint32), SIZE, 1)
    assert (layer[125, 150], layer[175, 250], layer[150, 200]) == (7, 9, 0)
    assert scene.at(200, 150, 10) is None


def test_the_shapes_differ_even_when_small():
    assert len({shape(place, 3).tobytes() for place in range(SHAPES)}) == SHAPES
