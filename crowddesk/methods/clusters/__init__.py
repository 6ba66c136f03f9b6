"""Cluster jobs: the groups that people see, and the most typical image of each."""
