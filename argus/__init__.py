"""What the parts of ARGUS share: the API's stubs, the client, text handling, the serving kit and the model runtime."""
