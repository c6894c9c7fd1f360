"""Afonin (2010), "On Automated Hypernym Hierarchy Construction Using an Internet Search Engine".

docs/papers.md gives the method, and the formulas chosen where the paper leaves them open.
"""
