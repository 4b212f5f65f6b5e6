#!/bin/sh
# VDSM runs a hook with no arguments. Each link to this file is in the folder of its point.
exec nucleon hook "$(basename "$(dirname "$0")")"
