"""The thesis's classifiers, which predict as WEKA's do."""
