"""The sample project: drawn landscapes and simulated teammates."""
