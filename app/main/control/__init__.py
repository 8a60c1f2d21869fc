"""The socket through which `saywell ctl` and `saywell notify` reach the running app."""
