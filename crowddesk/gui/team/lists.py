"""The small lists of the team's screens."""

from collections.abc import Sequence

from PySide6.QtCore import QDateTime, QLocale

from crowddesk.gui.results.table import Column, Table


def moment(seconds: int) -> str:
    """A date and time in the user's own format. Another computer's clock may say anything."""
    if not 0 < seconds < 2**37:
        return "–"
    return QLocale().toString(QDateTime.fromSecsSinceEpoch(seconds), QLocale.FormatType.ShortFormat)


class Times(Column):
    """Seconds since 1970, which sort as numbers and read as dates."""

    def text(self, row: int) -> str:
        return moment(int(self.values[row]))


def show_rows(table: Table, columns: Sequence[Column], keys: Sequence[int] | None = None) -> None:
    """Fill a table, and keep a row selected, since the buttons beside it act on one."""
    table.show_columns(columns, keys)
    if table.current_row() is None and len(columns[0].values):
        table.select_row(0)
