"""The adapters of the AudioBackend port, and the thread that opens their streams and keeps them alive."""
