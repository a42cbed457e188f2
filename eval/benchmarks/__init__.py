"""Speed, memory and accuracy, measured beside the peer."""
