"""Packaging. The facts live in settings.ini, which nbdev reads too."""

from configparser import ConfigParser
from pathlib import Path

from setuptools import find_packages, setup

parser = ConfigParser()
parser.read("settings.ini", encoding="utf-8")
settings = parser["DEFAULT"]
encoders = settings["encoders_requirements"].split()
export = settings["export_requirements"].split()
dev = settings["dev_requirements"].split()

setup(
    name=settings["lib_name"],
    version=settings["version"],
    description=settings["description"],
    long_description=Path("README.md").read_text(encoding="utf-8"),
    long_description_content_type="text/markdown",
    keywords=settings["keywords"],
    author=settings["author"],
    license="Apache-2.0",
    python_requires=f">={settings['min_python']}",
    packages=find_packages(include=["fsgraph", "fsgraph.*"]),
    package_data={"fsgraph": ["assets/*", "py.typed"]},
    install_requires=settings["requirements"].split(),
    extras_require={"encoders": encoders, "export": export, "dev": dev + encoders + export},
    entry_points={"console_scripts": settings["console_scripts"].split()},
)
