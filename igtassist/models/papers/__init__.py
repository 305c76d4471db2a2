"""The published systems, written from their descriptions. docs/engines.md says where they depart."""
