"""What the container's image is built from."""

import zipfile

from fenshu.container.image import name_of, recipe_for


def test_the_image_takes_nothing_of_a_bundle_but_its_packages(tmp_path):
    recipes = []
    for number, (reference, pins) in enumerate([("a", "1"), ("b", "1"), ("b", "2")]):
        with zipfile.ZipFile(tmp_path / f"{number}.zip", "w") as bundle:
            bundle.writestr("reference.py", reference)
            bundle.writestr("environment.json", pins)
        recipes.append(recipe_for(tmp_path / f"{number}.zip"))
    assert name_of(recipes[0]) == name_of(recipes[1]) != name_of(recipes[2])
