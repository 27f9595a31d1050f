"""Explorers of networks and their layers."""
