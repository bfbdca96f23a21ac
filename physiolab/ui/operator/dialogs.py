"""Dialogs that do not block, so that recording, plots and alarms go on behind them."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QLineEdit,
    QMessageBox,
    QWidget,
)

from physiolab.ui.operator.widgets import Part, button, column


class Dialog(QDialog):
    def __init__(
        self, parent: QWidget, title: str, confirm: str, action: Callable[[], object], *parts: Part
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(480)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.confirm = button(confirm, role="main")
        buttons.addButton(self.confirm, QDialogButtonBox.ButtonRole.AcceptRole)
        self.confirm.setDefault(True)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.accepted.connect(action)
        self.setLayout(layout := column(*parts, buttons, spacing=12))
        layout.setContentsMargins(18, 18, 18, 18)
        self.open()

    def require(self, field: QLineEdit, acceptable: Callable[[str], bool]) -> None:
        """It cannot be confirmed until the field's text is."""
        field.textChanged.connect(lambda text: self.confirm.setEnabled(acceptable(text)))
        self.confirm.setEnabled(acceptable(field.text()))
        field.setFocus()


def message(
    parent: QWidget,
    title: str,
    text: str,
    confirm: str = "",
    action: Callable[[], object] | None = None,
) -> QMessageBox:
    """With `confirm`, asks before `action`."""
    box = QMessageBox(parent)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setWindowTitle(title)
    box.setText(text)
    if action:
        box.addButton(confirm, QMessageBox.ButtonRole.DestructiveRole).clicked.connect(
            lambda: action()
        )
        box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
    box.open()
    return box


def choose_files(
    parent: QWidget,
    title: str,
    action: Callable[[list[Path]], object],
    mode: QFileDialog.FileMode = QFileDialog.FileMode.ExistingFile,
    kinds: str = "",
    start: Path | None = None,
) -> QFileDialog:
    """`AnyFile` asks where to save."""
    dialog = QFileDialog(parent, title, str(start or ""), kinds)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setFileMode(mode)
    if mode == QFileDialog.FileMode.AnyFile:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.accepted.connect(lambda: action([Path(name) for name in dialog.selectedFiles()]))
    dialog.open()
    return dialog


def choose_folder(parent: QWidget, title: str, action: Callable[[Path], object]) -> QFileDialog:
    return choose_files(
        parent, title, lambda paths: action(paths[0]), QFileDialog.FileMode.Directory
    )
