"""The suite that runs the services around Neutron."""
