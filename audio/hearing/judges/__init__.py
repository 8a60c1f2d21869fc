"""The adapters of the TurnJudge port."""
