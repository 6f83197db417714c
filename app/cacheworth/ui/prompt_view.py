"""Shows the open workload's prompt as a picture in which it can be rearranged."""

from cacheworth.engine.edits.parts import move_part, set_breakpoint
from cacheworth.report.prompt import prompt_picture
from cacheworth.ui.controls.feedback import attempt
from cacheworth.ui.controls.layout import column
from cacheworth.ui.controls.parts_bar import PartsBar
from cacheworth.ui.document import Document
from cacheworth.ui.view import View


class PromptView(View):
    """The prompt editor and the lessons both use this. One drag is one undo step."""

    def __init__(self, document: Document, *, editable: bool = True) -> None:
        super().__init__(document)
        self.bar = bar = PartsBar(editable=editable)
        bar.held.connect(document.hold)
        bar.moved.connect(lambda name, place: attempt(bar, lambda: self.move_part(name, place)))
        bar.marked.connect(lambda name, placed: attempt(bar, lambda: self.mark(name, placed)))
        self.setLayout(column(bar))

    def move_part(self, name: str, place: int) -> None:
        document = self.document
        document.apply(move_part(document.plan, document.focus, name, place), "Prompt order")

    def mark(self, name: str, placed: bool) -> None:
        document = self.document
        document.apply(set_breakpoint(document.plan, document.focus, name, placed), "Breakpoint")

    def refresh(self) -> None:
        document = self.document
        self.bar.show_picture(prompt_picture(document.evaluation.resolved, document.formats))
