"""Finds what would pass for selection: damaged sequences, wrong trees and recombination."""
