"""What the forked commands find already loaded."""

import gc
import importlib
import pkgutil

import app.answers
import app.geometry

_LIBRARIES = """
    alembic.command genai_prices jinja2 openai procrastinate psycopg pydantic_settings rapidfuzz
    rich.progress scipy.cluster.hierarchy scipy.optimize sqlalchemy.dialects.postgresql
    sqlalchemy.orm typer
"""

gc.disable()
for name in _LIBRARIES.split():
    importlib.import_module(name)
for package in (app.answers, app.geometry):
    for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        importlib.import_module(module.name)
gc.freeze()
gc.enable()
