"""Runs the core: feeds it events, journals its entries and carries out its effects."""
