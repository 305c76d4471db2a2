"""FieldWorks: FLExText exports, project backups and LIFT lexicons."""
