"""What the formats for people have in common: the summary, the matrix, grouped findings and the closing sections."""
