import pytest

from crowddesk.demo.landscapes import KINDS, draw


@pytest.mark.parametrize("kind", KINDS)
def test_each_seed_gives_its_own_picture_every_time(kind):
    pictures = [draw(kind, seed) for seed in range(12)]
    assert {(picture.mode, picture.size) for picture in pictures} == {("RGB", (480, 360))}
    assert len({picture.tobytes() for picture in pictures}) == 12
    assert draw(kind, 3).tobytes() == pictures[3].tobytes()
