"""Model names and keys to clients, structured requests, usage and cost."""
