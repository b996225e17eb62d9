"""The classifiers that the thesis compares itself with in its Table 5.7."""
