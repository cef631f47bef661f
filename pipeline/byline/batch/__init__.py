"""One article for each row of a sheet."""
