"""Trained models: their folders, their export to ONNX, and running them."""
