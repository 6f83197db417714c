"""Shows the manual's pages offline."""

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QColor, QTextCursor, QTextDocument, QTextFrameFormat, QTextTable
from PySide6.QtWidgets import QListWidget, QTextBrowser, QWidget

from cacheworth.bundled import bundled
from cacheworth.ui import theme
from cacheworth.ui.controls.layout import row, sized
from cacheworth.ui.dialogs import Dialog

PAGES = {
    "Using the planner": "planner.md",
    "Prompts, traffic and set-ups": "prompts.md",
    "The arithmetic": "arithmetic.md",
    "Rates": "rates.md",
    "Usage logs": "usage-logs.md",
    "Log formats": "log-formats.md",
    "Proposals and exports": "proposals.md",
    "Plans and commands": "plans-and-commands.md",
    "Limits": "limits.md",
}


def _space_out(document: QTextDocument) -> None:
    """Qt's Markdown reader leaves no room between paragraphs, and rules its tables heavily."""
    block = document.begin()
    while block.isValid():
        cursor, form = QTextCursor(block), block.blockFormat()
        if cursor.currentTable() is None and not form.nonBreakableLines():
            form.setTopMargin(20 if form.headingLevel() else 8)
            form.setBottomMargin(8)
            cursor.setBlockFormat(form)
        block = block.next()
    for table in document.rootFrame().childFrames():
        if isinstance(table, QTextTable):
            ruled = table.format()
            ruled.setBorderBrush(QColor(theme.colours.border))
            ruled.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
            table.setFormat(ruled)


def show_manual(window: QWidget) -> None:
    folder = bundled("docs")
    browser = QTextBrowser()
    browser.setAccessibleName("Manual")
    browser.setOpenLinks(False)
    browser.document().setDocumentMargin(16)
    contents = sized(QListWidget(), 190, 520)
    contents.setAccessibleName("Contents")
    contents.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    contents.addItems(list(PAGES))

    def open_page(file_name: str) -> None:
        page = folder / file_name
        if file_name.endswith(".md") and page.is_file():
            # Screenshots are of the window that the reader already has open.
            lines = page.read_text(encoding="utf-8").splitlines()
            browser.setMarkdown("\n".join(line for line in lines if not line.startswith("![")))
            _space_out(browser.document())

    def follow(link: QUrl) -> None:
        if link.fileName() in PAGES.values():
            contents.setCurrentRow(list(PAGES.values()).index(link.fileName()))
        elif link.isRelative():
            open_page(link.fileName())

    contents.currentTextChanged.connect(lambda title: open_page(PAGES[title]))
    browser.anchorClicked.connect(follow)
    contents.setCurrentRow(0)
    Dialog(window, "Manual", row(contents, (browser, 1), gap=12), ["Close"], width=1080).run()
