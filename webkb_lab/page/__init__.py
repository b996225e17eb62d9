"""From HTML to text, fields and terms."""
