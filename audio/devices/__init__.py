"""The adapters of the AudioDevice port, and the thread that owns one."""
