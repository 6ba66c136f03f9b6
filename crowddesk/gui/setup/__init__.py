"""Making and changing projects, jobs and classes."""
