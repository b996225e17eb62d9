"""What every other folder uses: errors, files, caches, addresses, tables and templates."""
