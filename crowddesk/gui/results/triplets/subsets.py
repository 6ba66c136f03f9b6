"""A choice among the marked subsets of the images in a grid."""

from PySide6.QtWidgets import QComboBox

from crowddesk.methods.problem import Bools, Ints


class Subsets(QComboBox):
    """Offers all the items, and each subset that has any of them. `activated` tells of a new choice."""

    def __init__(self) -> None:
        super().__init__()
        self._items: dict[str, Ints] = {}
        self.setAccessibleName("Which images to show")
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)

    def offer(self, items: Ints, subsets: dict[str, Bools]) -> None:
        """The choice is kept for as long as its subset has members."""
        chosen = self.currentData()
        found = {name: items[marked[items]] for name, marked in subsets.items()}
        self._items = {"All": items} | {name: part for name, part in found.items() if len(part)}
        self.clear()
        for name, part in self._items.items():
            self.addItem(f"{name} ({len(part):,})", name)
        self.setCurrentIndex(max(self.findData(chosen), 0))
        self.setVisible(self.count() > 1)

    def items(self) -> Ints:
        return self._items[self.currentData()]
