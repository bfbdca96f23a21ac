"""Render the stimuli into the folder above: python stimuli/scripts/render.py [NAME...]."""

import argparse
import importlib
from pathlib import Path

FILES = {
    "circle": "circle.mp4",
    "cloud": "cloud.jpg",
    "marbles": "marbles.mp4",
    "chase": "chase.mp4",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of: {', '.join(FILES)}")
    names = parser.parse_args().names or list(FILES)
    if unknown := [name for name in names if name not in FILES]:
        parser.error(f"unknown stimulus {unknown[0]!r}; choose from {', '.join(FILES)}")
    for name in names:
        target = Path(__file__).parents[1] / FILES[name]
        # Imported on demand so that the circle renders without numba.
        importlib.import_module(name).render(target)
        print(f"{target.name}: {target.stat().st_size / 1e6:.2f} MB")


if __name__ == "__main__":
    main()
