import pytest

from crowddesk.exchange.matching import Matcher

FILES = {"foo/0.jpg": 1, "bar/0.jpg": 2, "foo/0.png": 3, "deep/er/Café 1.JPG": 4, "0.jpg": 5, "a/twin.jpg": 6}
FILES |= {"b/twin.jpg": 6, "a/Case.jpg": 7, "a/case.jpg": 8, "a/17.png": 9, "a/1.jpg": 10, "b/1.jpg": 11}


@pytest.mark.parametrize(
    ("name", "image"),
    [
        ("foo/0.jpg", 1),
        ("0.jpg", 5),
        (".\\BAR\\0.JPG", 2),
        ("C:\\Users\\Ana\\photos\\foo\\0.jpg", 1),
        ("/home/ana/photos/0.jpg", 5),
        ("cafe\u0301 1.jpg", 4),
        ("elsewhere/0.png", 3),
        ("twin.jpg", 6),
        ("a/case.jpg", 8),
        ("17", 9),
        ("/data/local-files/?d=photos%5Cbar%5C0.jpg", 2),
        ("/data/upload/3/9f8e7d6c-0.png", 3),
        ("https://example.org/x/Caf%C3%A9%201.JPG?size=2", 4),
    ],
)
def test_a_name_finds_its_image(name, image):
    assert Matcher(FILES, "photos").match([name]).images.tolist() == [image]


@pytest.mark.parametrize(
    ("name", "problem"),
    [
        ("1.jpg", "matches several images: a/1.jpg and b/1.jpg"),
        ("baz/0.jpg", "matches several"),
        ("A/CASE.JPG", "matches several"),
        ("17.jpg", "matches no image"),
        ("/", "matches no image"),
    ],
)
def test_nothing_is_guessed(name, problem):
    matches = Matcher(FILES, "photos").match([name])
    assert matches.images.tolist() == [0]
    assert matches.problems[name].startswith(problem)


def test_a_namesake_from_another_folder_does_not_take_an_image_over():
    matches = Matcher(FILES).match(["foo/0.png", "0.png", "gone/0.png"])
    assert matches.images.tolist() == [3, 3, 0]
    assert "only its file name" in matches.problems["gone/0.png"]
