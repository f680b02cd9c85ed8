"""Remembered facts and rules, and notes on conversations."""
