"""The views in which the lead reads and settles results."""
