"""A page's main text, headline, author and date."""
