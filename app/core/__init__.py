"""The conversation's rules: `step(state, event) -> (state, effects)`, with no clock, thread or I/O.

The small machines (line, queues, notices, approvals, jobs) know nothing of each other. The modules in
`rules/` couple them, and `step.py` says which rule takes which event.
"""
