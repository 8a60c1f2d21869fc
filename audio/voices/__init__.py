"""The adapters of the Voice port."""
