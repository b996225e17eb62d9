"""Tables to publish: columns named by their role, with numbers and dates as values."""
