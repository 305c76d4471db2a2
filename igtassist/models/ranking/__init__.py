"""The default engine: counts propose analyses, and a network ranks them.

docs/engines.md follows a word through its four stages, and defines the terms that the code uses.
"""
