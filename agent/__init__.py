"""The Agent port, its adapters, tools, the narrator and the built-in model."""
