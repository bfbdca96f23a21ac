"""The windows. Nothing outside this package imports Qt, pyqtgraph or VLC."""
