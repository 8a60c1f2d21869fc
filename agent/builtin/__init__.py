"""The built-in model: llama.cpp in a child process, so that Saywell answers with no set-up."""
