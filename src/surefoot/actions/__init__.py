"""The only code that changes a page: one typed function per action, and the executor."""
