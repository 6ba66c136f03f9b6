"""Building HTML in which every plain string is text, whoever wrote it."""

import html
from collections.abc import Iterable, Sequence


class Html(str):
    """Markup that this program has made."""


def tag(name: str, /, *children: str, **attributes: str) -> Html:
    """`name` may end in a class, as in "td.number"."""
    name, _, style = name.partition(".")
    attributes |= {"class": style} if style else {}
    opening = name + "".join(f' {key}="{html.escape(value)}"' for key, value in attributes.items())
    return Html(f"<{opening}>" if name in ("img", "meta") else f"<{opening}>{joined(children)}</{name}>")


def joined(parts: Iterable[str]) -> Html:
    return Html("".join(part if isinstance(part, Html) else html.escape(part) for part in parts))


def table(headings: Sequence[str], rows: Iterable[Sequence[str]], numbers: Iterable[int] = ()) -> Html:
    """`numbers` are the columns to align right."""
    right = set(numbers)

    def line(cell: str, texts: Sequence[str]) -> Html:
        return tag(
            "tr", *(tag(cell + ".number" * (place in right), text) for place, text in enumerate(texts))
        )

    return tag("table", tag("thead", line("th", headings)), tag("tbody", *(line("td", row) for row in rows)))


def note(text: str) -> Html:
    return tag("p.note", text)
