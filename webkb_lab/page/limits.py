"""The one limit on a page."""

MAX_PAGE_BYTES = 50_000_000
TOO_LARGE = f"it is larger than the limit of {MAX_PAGE_BYTES // 10**6} MB a page"
