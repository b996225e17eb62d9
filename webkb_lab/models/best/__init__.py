"""The parts of the model `best`."""
