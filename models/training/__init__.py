"""Training: recipes, courses, a resumable loop, and calibration."""
