"""Extraction at scale: streaming files, Arrow and Spark."""
