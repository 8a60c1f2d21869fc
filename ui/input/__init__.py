"""The foot of the window: the text box, approvals and playback controls."""
