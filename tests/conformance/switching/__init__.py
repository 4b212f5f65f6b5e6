"""Switches a real Neutron cloud to nucleon and back, by the commands of docs/switching.md."""
