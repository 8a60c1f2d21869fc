"""Adapters for parts of Pipecat, which the optional extra `pipecat` installs."""
