"""The operator's colours, light and dark. Series use Okabe and Ito's colour-blind-safe set."""

from dataclasses import dataclass

from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from physiolab.reporting.figures import PAPER


@dataclass(frozen=True)
class Colours:
    window: str
    card: str
    field: str
    line: str
    text: str
    muted: str
    accent: str
    on_accent: str
    selected: str
    good: str
    warning: str
    warning_fill: str
    bad: str
    series: tuple[str, ...]


LIGHT = Colours(
    window="#f1f3f6",
    card="#ffffff",
    field="#ffffff",
    line="#d3d8e0",
    text="#1b1f27",
    muted="#5b6472",
    accent="#0b66b2",
    on_accent="#ffffff",
    selected="#dcebf9",
    good="#00795a",
    warning="#8f5b00",
    warning_fill="#fdf1d8",
    bad="#b93d00",
    series=PAPER.series,
)
DARK = Colours(
    window="#16181d",
    card="#20232a",
    field="#2a2e37",
    line="#3a3f4b",
    text="#e7e9ee",
    muted="#a0a8b6",
    accent="#5cb0f0",
    on_accent="#0d1520",
    selected="#25405a",
    good="#3ecfa3",
    warning="#f2bb4e",
    warning_fill="#3d3218",
    bad="#ff8f57",
    series=("#56b4e9", "#f07f2e", "#22c39a", "#e08fbd", "#f0e442", "#9aa5ff"),
)


def colours() -> Colours:
    """Whichever the application's palette is now."""
    return DARK if QApplication.palette().window().color().lightness() < 128 else LIGHT


def apply_theme(window: QWidget, c: Colours) -> None:
    role = QPalette.ColorRole
    palette = QPalette(QColor(c.field), QColor(c.window))
    for roles, colour in (
        (
            (role.WindowText, role.Text, role.ButtonText, role.HighlightedText, role.ToolTipText),
            c.text,
        ),
        ((role.Base, role.Button, role.ToolTipBase), c.field),
        ((role.Highlight,), c.selected),
        ((role.Accent, role.Link), c.accent),
        ((role.PlaceholderText,), c.muted),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(c.muted))
    QApplication.setPalette(palette)
    # Not the application's, which would restyle each plot's many hidden menus too.
    window.setStyleSheet(_style_sheet(c))


def _style_sheet(c: Colours) -> str:
    return f"""
    * {{ font-size: 13px; }}
    QFrame[role="card"] {{ background: {c.card}; border: 1px solid {c.line}; border-radius: 8px; }}
    QFrame[role="header"] {{ background: {c.card}; border-bottom: 1px solid {c.line}; }}
    QMenuBar {{ background: {c.card}; }}
    QMenuBar::item:selected {{ background: {c.selected}; }}
    QLabel[role="heading"] {{ font-size: 14px; font-weight: 600; }}
    QLabel[role="title"] {{ font-size: 19px; font-weight: 600; }}
    QLabel[role="figure"] {{ font-size: 28px; font-weight: 600; }}
    QLabel[role="state"] {{ font-size: 46px; font-weight: 600; }}
    QLabel[role="waiting"] {{ font-size: 24px; color: {c.muted}; }}
    QLabel[role="muted"] {{ color: {c.muted}; }}
    QLabel[role="good"] {{ color: {c.good}; }}
    QLabel[role="warning"] {{ color: {c.warning}; }}
    QLabel[role="bad"] {{ color: {c.bad}; }}
    QLabel[role="caveat"] {{
        color: {c.warning}; background: {c.warning_fill}; border-radius: 5px; padding: 5px 10px;
    }}
    QLabel[role="alarm"] {{
        color: white; background: #b3261e; font-size: 15px; font-weight: 600; padding: 10px 16px;
    }}
    QLabel[role="notice"] {{
        color: {c.warning}; background: {c.warning_fill}; font-size: 15px; padding: 10px 16px;
    }}
    QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
    QTabBar {{ qproperty-drawBase: 0; outline: none; }}
    QTabBar::tab {{
        padding: 10px 18px; font-size: 14px; color: {c.muted}; border-bottom: 3px solid transparent;
    }}
    QTabBar::tab:hover {{ color: {c.text}; }}
    QTabBar::tab:selected {{ color: {c.text}; border-bottom-color: {c.accent}; }}
    QTabBar::tab:selected:focus {{ background: {c.selected}; }}
    QPushButton {{
        background: {c.field}; border: 1px solid {c.line}; border-radius: 6px; padding: 6px 12px;
        outline: none;
    }}
    QPushButton:hover, QPushButton:focus {{ border-color: {c.accent}; }}
    QPushButton[role="main"] {{
        background: {c.accent}; border-color: {c.accent}; color: {c.on_accent}; font-weight: 600;
    }}
    QPushButton[role="main"]:focus {{ border-color: {c.text}; }}
    QPushButton[role="danger"] {{ color: {c.bad}; }}
    QPushButton:disabled {{ background: {c.window}; border-color: {c.line}; color: {c.muted}; }}
    QPushButton::menu-indicator {{ subcontrol-position: right center; right: 6px; }}
    QPushButton[role="menu"] {{ padding-right: 24px; }}
    QLineEdit, QPlainTextEdit {{
        background: {c.field}; border: 1px solid {c.line}; border-radius: 4px; padding: 4px 6px;
    }}
    QLineEdit:focus, QPlainTextEdit:focus {{ border-color: {c.accent}; }}
    QCheckBox::indicator:unchecked, QListWidget::indicator:unchecked {{
        width: 12px; height: 12px; background: {c.field}; border: 1px solid {c.muted};
    }}
    QComboBox, QAbstractSpinBox {{ min-height: 22px; }}
    QTreeWidget, QListWidget {{ background: {c.card}; border: none; outline: none; }}
    QTreeWidget::item {{ padding: 4px 4px; }}
    QTreeWidget::item:selected {{ background: {c.selected}; color: {c.text}; }}
    QHeaderView {{ background: transparent; }}
    QHeaderView::section {{
        background: {c.card}; color: {c.muted}; border: none; border-bottom: 1px solid {c.line};
        padding: 4px 7px;
    }}
    QScrollArea, QScrollArea > QWidget > QWidget {{ background: transparent; border: none; }}
    QScrollBar:vertical {{ background: transparent; width: 9px; }}
    QScrollBar:horizontal {{ background: transparent; height: 9px; }}
    QScrollBar::handle {{ background: {c.line}; border-radius: 4px; min-height: 24px; }}
    QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
    QScrollBar::add-page, QScrollBar::sub-page {{ background: transparent; }}
    QProgressBar {{ background: {c.line}; border: none; border-radius: 3px; max-height: 6px; }}
    QProgressBar::chunk {{ background: {c.accent}; border-radius: 3px; }}
    """
