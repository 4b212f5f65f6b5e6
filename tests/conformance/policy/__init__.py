"""Compares access control with that of the real oslo.policy and of a real Neutron."""
