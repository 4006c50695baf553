"""One reader for each format. All but ERASER's hand on a Table, which ``tables.py`` reads."""
