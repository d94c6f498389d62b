"""`check --against`: would a caller of the earlier model still work?"""
