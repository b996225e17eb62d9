"""From the dated records of pages to a timeline in periods."""
