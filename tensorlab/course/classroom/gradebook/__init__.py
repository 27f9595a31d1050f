"""The record that lasts a term. Every table and page is derived from it."""
