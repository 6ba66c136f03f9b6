"""What an annotator sees when there is no question: the end, a wait for others, or a missing folder."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton

from crowddesk.gui.answering.flow import State
from crowddesk.gui.desk import Desk
from crowddesk.gui.kit.widgets import Message, button
from crowddesk.wording import counted, listed


class Ending(Message):
    leave_wanted = Signal()
    switch_wanted = Signal()
    locate_wanted = Signal()

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self._said: object = None

    def show_planning(self) -> None:
        self._say("", "Finding the next question…", [])

    def show_no_folder(self) -> None:
        self._say(
            "The images cannot be found",
            "Their folder has been moved, or its drive is unplugged. Every answer is safe.",
            [("Locate folder…", self.locate_wanted.emit)],
        )

    def show_end(self, state: State) -> None:
        standing, job, overview = state.standing, state.job, self._desk.overview
        saved = f"Your {counted(standing.answered, 'answer is', 'answers are')} saved."
        switch = ("Switch person", self.switch_wanted.emit)
        later = overview.jobs[overview.jobs.index(job) + 1 :] if job in overview.jobs else []
        if overview.is_hand_out:
            choices = [switch, ("Send back…", self._send_back)]
            if later:
                choices.append(("Next job", lambda: self._desk.answering_wanted.emit(later[0].id)))
            how = (
                "There is another job in this file."
                if later
                else "Send them back to whoever gave you this file."
            )
            self._say(f"All done. Thank you, {state.annotator}!", f"{saved} {how}", choices)
        elif standing.waiting:
            others = listed(standing.waiting_for) or "someone else"
            alone = [] if job.is_study else [("Go on without them", lambda: self._go_on(state))]
            self._say(
                f"Your part is done for now, {state.annotator}",
                f"{saved} The job now waits for answers from {others}.",
                [*alone, ("See the results", self.leave_wanted.emit), switch],
            )
        else:
            more = [] if job.kind == "label" else [("Keep going", lambda: self._keep_going(state))]
            self._say(
                f"All done. Thank you, {state.annotator}!",
                f"{saved} There is nothing more to ask you.",
                [*more, switch, ("See the results", self.leave_wanted.emit)],
            )

    def _say(self, title: str, text: str, choices: Sequence[tuple[str, Callable[[], object]]]) -> None:
        if self._said != (title, text):
            self._said = title, text
            buttons: list[QPushButton] = [button(name, act) for name, act in choices[:-1]]
            buttons += [button(name, act, "primary") for name, act in choices[-1:]]
            self.say(title, text, *buttons)

    def _send_back(self) -> None:
        from crowddesk.gui.team.hand_out import send_back

        send_back(self._desk, self)

    def _go_on(self, state: State) -> None:
        from crowddesk.gui.setup.moving_on import go_on_without_others

        go_on_without_others(self._desk, self, state.job, state.annotator)

    def _keep_going(self, state: State) -> None:
        from crowddesk.gui.setup.moving_on import keep_going

        keep_going(self._desk, self, state.job)
