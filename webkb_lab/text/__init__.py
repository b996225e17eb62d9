"""From HTML to fields, terms and a matrix; ARFF and CSV export."""
