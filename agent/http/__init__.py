"""HTTP requests and event streams to a model server or a web agent, and what their failures mean."""
