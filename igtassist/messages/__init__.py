"""What users are told, as data. Only a remedy names an option or a button, and it has words for each door."""
