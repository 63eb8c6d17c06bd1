"""Training runs, fine-tuning, thresholds and grids of runs."""
