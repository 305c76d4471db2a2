"""The object model as JSON, and interlinear text for printing."""
