"""The rules that only coding agents need."""
