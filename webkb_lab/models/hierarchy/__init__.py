"""Classification in a topic tree."""
