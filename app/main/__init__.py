"""The entry: commands, the control socket, wiring and set-up checks. Only this imports the adapters."""
