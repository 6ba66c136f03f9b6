"""Label jobs: estimators, the planner, and what they say about images and annotators."""
