"""The rest is in setup.cfg, which cannot both find the packages and add a folder from outside them."""

from setuptools import find_packages, setup

setup(
    packages=[*find_packages(include=["igtassist", "igtassist.*"]), "igtassist.app.static", "igtassist.examples"],
    package_dir={"igtassist": "igtassist", "igtassist.examples": "examples"},
)
