"""OpenAI Realtime as a voice."""
