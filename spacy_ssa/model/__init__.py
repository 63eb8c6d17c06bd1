"""The Thinc model: its layers, its saved form, and the bundled weights."""
