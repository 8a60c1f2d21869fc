"""An OpenAI-compatible speech server."""
