"""The folder and the simplifier: their tables of rules, and what runs them."""
