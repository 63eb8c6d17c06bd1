"""Pipelines whose encoder runs on ONNX Runtime."""
