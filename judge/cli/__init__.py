"""The `judge` command: arguments and exit statuses, and nothing else. `app.py` lists the commands."""
