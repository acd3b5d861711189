#!/bin/sh
# Stands in for a C compiler and its archiver in a type check. Build scripts only look for the archive.
for argument; do
  case $argument in *.a) : >"${argument#-out:}" ;; esac
done
