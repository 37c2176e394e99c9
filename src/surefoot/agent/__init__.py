"""The loop, the task handle and the limits."""
