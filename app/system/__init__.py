"""What any program needs: errors, folders, keys, child processes, connections and downloads."""
