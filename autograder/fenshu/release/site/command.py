"""`release --site`. The site is made from the handouts' zips, which the release has searched for leaks."""

import json
from pathlib import Path

import click

from fenshu.course.author_errors import AuthorError
from fenshu.course.folder import Course
from fenshu.course.settings import Settings, key_place, read_settings
from fenshu.environment import pytorch
from fenshu.errors import UserError
from fenshu.release.commands import release
from fenshu.release.package.archives import Tree, digests, under
from fenshu.release.package.packages import pins_of
from fenshu.release.package.publish import STAMP, publish
from fenshu.release.site.application import application, jupyterlite_versions, unzipped
from fenshu.release.site.assembly import site_tree
from fenshu.release.site.pyodide import NotForBrowsers
from fenshu.release.versions import keep_versions


def release_with_site(course: Course, name: str, upgrade: bool = False) -> None:
    path = course.sources(name)[0] / "assignment.toml"
    settings = read_settings(path)
    try:
        if pytorch.is_among(settings.wanted):
            raise NotForBrowsers("PyTorch (`torch`) has no build for a browser")
        jupyterlite_versions()
        keep_versions(course, name, upgrade)
        built = application(settings.wanted, pins_of(path.parent, settings).versions("linux"))
    except NotForBrowsers as error:
        raise AuthorError(
            key_place(path, "packages" if settings.packages else "notebook_packages"),
            f"`{name}` cannot be a site: {error}. Release it without --site, or do without that package.",
        ) from None
    except OSError as error:
        raise UserError(f"{name} was not released, because its site could not be built: {error}.") from None
    release(course, name)
    add_site(course.dist(name), name, settings, built)
    click.echo(f"{name}: put dist/{name}/site on a web host with HTTPS, and give students its address.")


def add_site(folder: Path, name: str, settings: Settings, built: Tree) -> None:
    """Takes a release that is up to date, and only the files that it wrote."""
    stamp = json.loads((folder / STAMP).read_bytes())
    files = {file: (folder / file).read_bytes() for file in stamp["files"] if not file.startswith("site/")}
    if not digests(files).items() <= stamp["files"].items():
        raise UserError(f"{name}: a file in dist/{name} changed while the site was made. Release it again.")
    handouts = {language: unzipped(files[f"{name}-{language}.zip"]) for language in settings.languages}
    files |= under("site", site_tree(name, settings, handouts, built))
    is_new = digests(files) != stamp["files"]
    if is_new and (kept := publish(folder, files, stamp["source"], stamp["questions"], stamp["outside"])):
        click.echo(f"{name}: files in dist/{name} had been added, so that folder is kept as {kept.name}.")
    # Without this file, GitHub Pages leaves out every name that begins with an underscore.
    (folder / "site" / ".nojekyll").touch()
