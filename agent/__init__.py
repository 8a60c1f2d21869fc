"""The adapters of the Agent port, their tools, the narrator and the built-in model."""
