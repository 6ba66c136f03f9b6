"""What every screen is built from: threads, theme, widgets and pictures."""
