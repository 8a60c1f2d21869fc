"""From text to the speaker."""
