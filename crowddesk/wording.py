"""Numbers as people read them."""


def counted(number: int, thing: str, things: str = "") -> str:
    """Such as "1 image" or "2,500 images"."""
    return f"{number:,} {thing if number == 1 else things or thing + 's'}"


def duration(seconds: float) -> str:
    """A rough length of time, such as "about 5 minutes"."""
    minutes = round(seconds / 60)
    if minutes < 1:
        return "under a minute"
    if minutes < 100:
        return f"about {counted(minutes, 'minute')}"
    return f"about {counted(round(minutes / 60), 'hour')}"


def listed(names: list[str], most: int = 5) -> str:
    """Such as "Ana, Ben and Cy"."""
    if len(names) > most:
        names = [*names[: most - 1], counted(len(names) - most + 1, "other")]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def marked_name(name: str, simulated: bool, left_out: bool = False) -> str:
    """Such as "Dan (simulated, left out)"."""
    marks = ["simulated"] * (simulated and "simulated" not in name.casefold()) + ["left out"] * left_out
    return f"{name} ({', '.join(marks)})" if marks else name
