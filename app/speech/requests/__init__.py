"""Requests for permission, put into words that come from the call itself."""
