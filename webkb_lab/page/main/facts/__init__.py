"""The headline, the author and the date: their clues, and how those are weighed."""
