"""The project file: its records, jobs, merging and results."""
