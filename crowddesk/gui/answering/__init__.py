"""The screens on which annotators answer. They show no results."""
