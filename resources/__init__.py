"""Templates, starter standards and the maker of the demo's input files."""

from pathlib import Path

FOLDER = Path(__file__).parent
