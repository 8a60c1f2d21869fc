"""What Saywell needs of an agent, of sound and of the settings file. Adapters implement these."""
