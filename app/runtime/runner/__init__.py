"""Runs one agent's turns and jobs."""
