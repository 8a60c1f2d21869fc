"""What PortAudio cannot tell, asked of each operating system: `devices()` and `is_in_a_call()`.

The first is any value that changes when a device comes, goes or becomes the default.
"""
