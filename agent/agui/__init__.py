"""AG-UI, the Agent-User Interaction Protocol."""
