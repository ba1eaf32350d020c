"""The demo's input files: drawn footage of a depot, its labels, and two made-up systems' alerts."""

from resources.demo.files import DemoFiles, DemoSystem, make_demo_files

__all__ = ["DemoFiles", "DemoSystem", "make_demo_files"]
