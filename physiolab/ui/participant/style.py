"""The participant's screen looks the same on every desktop, since brightness is a stimulus too."""

BACKGROUND, TEXT = "#2b2d31", "#ececee"


def text_size(height: int) -> int:
    """In pixels, for a window of that height."""
    return max(12, round(height / 36))


def style_sheet(height: int) -> str:
    """Everything scales with the window's height."""
    unit = text_size(height)
    return f"""
    QWidget {{ background: {BACKGROUND}; color: {TEXT}; font-size: {unit}px; }}
    QLabel {{ background: transparent; }}
    QLabel[role="title"] {{ font-size: {round(unit * 1.6)}px; font-weight: 600; }}
    QLabel[role="hint"] {{ color: #7db7f5; font-weight: 600; }}
    QLabel[role="small"] {{ font-size: {round(unit * 0.85)}px; }}
    QScrollArea {{ border: none; }}
    QScrollBar:vertical {{ width: {unit // 2}px; }}
    QScrollBar::handle:vertical {{ background: #8b8f98; border-radius: {unit // 4}px; }}
    QScrollBar::add-page, QScrollBar::sub-page {{ background: #3c3f45; }}
    QScrollBar::add-line, QScrollBar::sub-line {{ height: 0; }}
    QPushButton {{
        background: #3c3f45; border: 2px solid #565a62; border-radius: {unit // 3}px;
        padding: {round(unit * 0.5)}px {round(unit * 1.2)}px; outline: none;
    }}
    QPushButton:hover {{ border-color: #9aa0aa; }}
    QPushButton[role="main"], QPushButton:checked {{
        background: #2f6db3; border-color: #2f6db3; color: white;
    }}
    QPushButton[role="main"]:hover, QPushButton:checked {{ border-color: #b9d5f5; }}
    QPushButton:disabled {{ background: #33353a; border-color: #3c3f45; color: #858991; }}
    QPushButton[role="leave"] {{
        background: transparent; border-color: transparent; color: #b4b8bf;
        font-size: {round(unit * 0.8)}px; padding: {round(unit * 0.5)}px;
        text-decoration: underline;
    }}
    QPushButton[role="leave"]:hover {{ color: white; }}
    QPushButton:focus, QPushButton[role="aimed"] {{ border-color: white; }}
    """
