"""Whether the stimuli and tasks worked: ratings, performance and workload."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from physiolab.learning.result_table import ResultTable
from physiolab.store.segments import Segment

_LEVELS = "low medium high"
_MEASURES = {
    "found": "Found (%)",
    "false_alarms": "False alarms",
    "seconds": "Time (s)",
    "d_prime": "d′",
    "mean_reaction": "Reaction (s)",
    "tlx_raw": "Raw TLX",
}


def response_tables(segments: Sequence[Segment]) -> Iterator[ResultTable]:
    yield from _ratings(segments)
    yield from _performance(segments)


def _ratings(segments: Sequence[Segment]) -> Iterator[ResultTable]:
    """A table for each scale, since a 3 on one is not a 3 on another."""
    counts: dict[tuple[str, ...], Counter[tuple[str, int]]] = defaultdict(Counter)
    words: dict[tuple[str, ...], dict[int, str]] = defaultdict(dict)
    for segment in segments:
        if answer := segment.answer:
            counts[segment.scale][segment.name, answer.value] += 1
            words[segment.scale] |= {**dict(enumerate(segment.scale, 1)), answer.value: answer.text}
    for scale, own in counts.items():
        answers = dict(sorted(words[scale].items()))
        first, last = answers[min(answers)], answers[max(answers)]
        which = f": {len(answers)} points, {first} to {last}" if len(counts) > 1 else ""
        yield ResultTable(
            title=f"Ratings by stimulus{which}",
            columns=["Stimulus", *(f"{value} {text}" for value, text in answers.items())],
            rows=[
                [stimulus, *(own[stimulus, value] for value in answers)]
                for stimulus in sorted({stimulus for stimulus, _ in own})
            ],
            chart="bars",
            axis="Answers",
        )


def _performance(segments: Sequence[Segment]) -> Iterator[ResultTable]:
    """Whether the tasks were as hard as they were meant to be."""
    blocks = defaultdict(list)
    for segment in (segment for segment in segments if segment.scores):
        own = segment.scores
        found = {"found": 100 * own["hits"] / own["targets"]} if own.get("targets") else {}
        blocks[segment.name, segment.level or ""].append(own | found)

    def mean(group: list[dict[str, float]], key: str) -> float:
        return float(np.mean([own[key] for own in group if key in own] or [np.nan]))

    if blocks:
        yield ResultTable(
            title="Performance and workload",
            columns=["Task", "Level", "Blocks", *_MEASURES.values()],
            rows=[
                [*block, len(group), *(mean(group, key) for key in _MEASURES)]
                for block, group in sorted(
                    blocks.items(), key=lambda b: (b[0][0], _LEVELS.find(b[0][1]))
                )
            ],
            note="Means over the blocks.",
        )
