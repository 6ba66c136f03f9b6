"""The sizes that CrowdDesk is built for. Past one of them it refuses at once."""

MAX_IMAGES = 500_000
MAX_ANSWERS = 10_000_000
MAX_CLASSES = 1_000
