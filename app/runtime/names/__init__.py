"""Indexes each project's names in the background, and corrects their spelling in transcripts."""
