"""The adapters of the AudioBackend port, and the thread that owns one."""
