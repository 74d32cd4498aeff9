"""Brings each language's catalogue up to date with the English phrases, and compiles it."""

import importlib
import pkgutil
from pathlib import Path

import click
from babel.messages import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

import fenshu
import fenshu_student
from fenshu_student.language import DOMAIN, LANGUAGES, LOCALE, Phrasebook


def phrasebooks() -> list[Phrasebook]:
    modules = (
        importlib.import_module(module.name)
        for package in (fenshu, fenshu_student)
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}.")
        if not module.name.endswith("__main__")
    )
    values = (value for module in modules for value in vars(module).values())
    return list(dict.fromkeys(value for value in values if isinstance(value, Phrasebook)))


def catalogue_file(language: str) -> Path:
    return LOCALE / language.replace("-", "_") / "LC_MESSAGES" / f"{DOMAIN}.po"


def updated(language: str) -> Catalog:
    """A phrase whose English has changed keeps its translation, marked `fuzzy` until someone has read it."""
    path, template = catalogue_file(language), Catalog()
    for book in phrasebooks():
        for key, english in book.phrases.items():
            template.add(english, context=key)
    if path.exists():
        with path.open("rb") as file:
            catalogue = read_po(file)
    else:
        catalogue = Catalog(language.replace("-", "_"), project=DOMAIN, header_comment="", fuzzy=False)
        # Babel would fill these with the name and the address of nobody.
        catalogue.version = catalogue.last_translator = catalogue.language_team = ""
        catalogue.msgid_bugs_address = ""
    catalogue.update(template, update_creation_date=False)
    return catalogue


@click.command(help=__doc__)
@click.argument("new_languages", nargs=-1)
def main(new_languages: tuple[str, ...]) -> None:
    for language in {*LANGUAGES, *new_languages} - {"en"}:
        path, catalogue = catalogue_file(language), updated(language)
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("wb") as source, path.with_suffix(".mo").open("wb") as compiled:
            write_po(source, catalogue, width=0, ignore_obsolete=True)
            write_mo(compiled, catalogue)
        waiting = sum(message.fuzzy or not message.string for message in catalogue if message.id)
        click.echo(f"{path}: {waiting} to translate")


if __name__ == "__main__":
    main()
