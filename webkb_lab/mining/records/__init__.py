"""Data records by DEPTA (Zhai and Liu, 2006): tag tree, regions, records, alignment."""
