"""Browser sessions, tabs, dialogs and downloads."""
