"""The glossing engines. They know the object model, and no file format."""
