"""Trained models: their folders, their export to ONNX, and running them."""

import os

# These libraries report home unless told otherwise before they are imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
