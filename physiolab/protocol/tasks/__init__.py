"""The six elementary cognitive tasks. Their items are made from a seed, at three levels."""

from collections.abc import Callable, Iterator

from physiolab.protocol.board import Board
from physiolab.protocol.tasks.gestalt import gestalt_completion
from physiolab.protocol.tasks.hidden_pattern import hidden_pattern
from physiolab.protocol.tasks.order import Order
from physiolab.protocol.tasks.pursuit import pursuit
from physiolab.protocol.tasks.scanning import finding_as, number_comparison, scattered_xs

TASKS: dict[str, Callable[[Order], Iterator[Board]]] = {
    "gestalt-completion": gestalt_completion,
    "hidden-pattern": hidden_pattern,
    "finding-as": finding_as,
    "number-comparison": number_comparison,
    "pursuit": pursuit,
    "scattered-xs": scattered_xs,
}
