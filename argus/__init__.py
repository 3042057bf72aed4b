"""What the parts share: stubs, client, text handling, serving kit and model runtime."""
