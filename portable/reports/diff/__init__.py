"""`diff`: where two models part, and whether their results agree."""
