"""The API client, the watch loop, node patching and leader election."""
