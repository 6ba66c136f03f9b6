"""Failures that are not bugs. Each message is one sentence for the user that names the cause."""


class CrowdDeskError(Exception):
    """Base of every failure that the window and the command line show as a plain sentence."""


class InputError(CrowdDeskError, ValueError):
    """A file, a name or a setting that cannot be used as given."""


class StorageError(CrowdDeskError):
    """The project file cannot be read or written: a full disk, a lock, a pulled stick."""


class Cancelled(Exception):
    """The user stopped a long task."""
