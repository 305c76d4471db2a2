"""Text files of backslash-marked fields: Toolbox's, and the SIGMORPHON shared task's."""
