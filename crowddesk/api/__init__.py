"""The methods as plain Python functions, for use without a project."""
