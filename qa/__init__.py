"""Short, cited answers from your own documents."""
