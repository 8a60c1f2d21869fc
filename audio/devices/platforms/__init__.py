"""What PortAudio cannot tell, asked of each operating system: `devices()` and `recorders()`.

The first is any value that changes when a device comes, goes or becomes the default. The second names the
other programs that record.
"""
