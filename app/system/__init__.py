"""What any program needs: errors, files, keys, child processes, the network and downloads."""
