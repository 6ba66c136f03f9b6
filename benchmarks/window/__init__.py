"""The window beside labelme, and on large projects. Run it under a virtual screen; see docs/benchmarks/window.md."""
