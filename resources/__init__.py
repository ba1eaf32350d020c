"""Templates, starter standards and the maker of the demo's input files."""
