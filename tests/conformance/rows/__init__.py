"""Compares the rows that Neutron and nucleon write to OVN for one estate. rows.sh runs it."""
